"""Make recordings, and save them as people's devices do."""

import av
import numpy as np
from scipy.io import wavfile

from helpers.audio.examples import join_sounds
from helpers.audio.synthesis import Voice, synthesise

#: Voices far enough apart that a test of plumbing does not hang on a close call.
VOICES = [
    Voice(pitch=100, tract_length=18.5),
    Voice(pitch=210, tract_length=14.5),
    Voice(pitch=135, tract_length=16.3, formant_factors=(1.1, 0.92, 1.05)),
    Voice(pitch=280, tract_length=12.5),
]


def vowels(voice, vowel, count, sr=16000, seed=0):
    rng = np.random.default_rng(seed)
    return [
        synthesise(
            voice, vowel, sr=sr, duration=rng.uniform(0.25, 0.4), variation=0.01, seed=rng
        ).samples
        for _ in range(count)
    ]


def recording(voice=VOICES[0], vowel="a", count=4, sr=16000, seed=0, snr=40):
    return join_sounds(vowels(voice, vowel, count, sr, seed), sr, snr, seed=seed)[0]


def save_wav(path, samples, sr=16000):
    """Write 16 bits, with a column a channel."""
    path.parent.mkdir(parents=True, exist_ok=True)
    wavfile.write(path, sr, np.round(np.asarray(samples) * 32768).astype(np.int16))
    return path


def encode(path, codec, *tracks, sr=16000, rate=None, **options):
    """Write mono tracks with one of FFmpeg's encoders, in the container that the name implies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=options) as container:
        streams = [container.add_stream(codec, rate=rate or sr, layout="mono") for _ in tracks]
        for stream, samples in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
            frame.sample_rate, frame.pts = sr, 0
            container.mux(stream.encode(frame) + stream.encode(None))
    return path


def likeness(one, other):
    """The peak of the normalised cross-correlation, which forgives a codec's delay."""
    size = len(one) + len(other)
    products = np.fft.irfft(np.fft.rfft(one, size) * np.fft.rfft(other, size).conj())
    return products.max() / (np.linalg.norm(one) * np.linalg.norm(other))
