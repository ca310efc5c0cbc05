"""`load_audio` gives all of one talker's sound, or says why not."""

import re

import av
import numpy as np
import parselmouth
import pytest
from scipy import signal
from scipy.io import wavfile
from sounds import VOICES, encode, likeness, recording, save_wav

from helpers import InputError, load_audio
from helpers.audio import decode
from helpers.audio.synthesis import synthesise
from helpers.corpora.store import Store

SPEECH = np.round(recording() * 32768) / 32768
OTHER = np.resize(recording(VOICES[1], "o", seed=5), len(SPEECH))
HISS = np.random.default_rng(0).normal(0, 0.002, len(SPEECH))
SILENCE = 0 * SPEECH
CODECS = {
    "a.wav": ("pcm_s24le", {}),
    "rf64.wav": ("pcm_s16le", {"rf64": "always"}),
    "a.aiff": ("pcm_s16be", {}),
    "a.flac": ("flac", {}),
    "a.mp3": ("libmp3lame", {}),
    "bare.mp3": ("libmp3lame", {"write_xing": "0"}),
    "a.avi": ("pcm_s16le", {}),
    "a.m4a": ("aac", {}),
    "fast.m4a": ("aac", {"movflags": "faststart"}),
    "a.aac": ("aac", {}),
    "a.opus": ("libopus", {"rate": 48000}),
    "live.webm": ("libopus", {"rate": 48000, "live": "1"}),
}


def saved(folder, name):
    codec, options = CODECS[name]
    return encode(folder / name, codec, SPEECH, **options)


def refusal(path, **options):
    with pytest.raises(InputError, match=re.escape(str(path))) as caught:
        load_audio(path, **options)
    return str(caught.value).removeprefix(str(path))


def test_samples_are_those_that_praat_reads(tmp_path):
    path = save_wav(tmp_path / "a.wav", SPEECH)
    samples, sr = load_audio(str(path))
    assert (sr, samples.dtype) == (16000, np.float64)
    np.testing.assert_array_equal(samples, parselmouth.Sound(str(path)).values[0])


@pytest.mark.parametrize("name", CODECS)
def test_a_format_is_read_whole_under_any_name(tmp_path, name):
    path = saved(tmp_path, name)
    samples, _ = load_audio(path, 16000)
    assert len(samples) / 16000 == pytest.approx(len(SPEECH) / 16000, abs=0.15)
    assert likeness(samples, SPEECH) > 0.95
    for other in ("É b.WAV", "b.mp3", "100%d.txt", "none"):
        path = path.rename(tmp_path / other)
        np.testing.assert_array_equal(load_audio(path, 16000)[0], samples)


@pytest.mark.parametrize("name", CODECS)
def test_a_file_that_is_cut_short_is_refused_every_time(tmp_path, name):
    path = saved(tmp_path, name)
    whole = path.read_bytes()
    for share in (0.37, 0.61, 0.61, 0.83):
        # Each cut is inside a frame. One between two cannot be seen in a bare MP3.
        path.write_bytes(whole[: int(share * len(whole)) + 9])
        assert re.search("cut short|damaged", refusal(path))


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.opus", "live.webm"])
def test_a_hole_in_the_middle_is_refused(tmp_path, name):
    path = saved(tmp_path, name)
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 2000] = bytes(2000)
    path.write_bytes(content)
    assert re.search("cut short|damaged", refusal(path))


def test_a_wav_header_may_leave_its_size_open_but_not_understate_it(tmp_path):
    path = save_wav(tmp_path / "a.wav", SPEECH)
    whole = path.read_bytes()
    for size in (b"\0" * 4, b"\xff" * 4):
        path.write_bytes(whole[:4] + size + whole[8:40] + size + whole[44:])
        np.testing.assert_array_equal(load_audio(path)[0], SPEECH)
    path.write_bytes(save_wav(path, SPEECH[:16000]).read_bytes()[:44] + whole[44:])
    assert "would be lost" in refusal(path)


def test_tags_and_padding_after_the_sound_are_no_damage(tmp_path):
    for name, tail in (
        ("a.flac", b"TAG" + bytes(125)),
        ("a.wav", bytes(9000)),
        ("a.mp3", bytes(999)),
    ):
        path = saved(tmp_path, name)
        length = len(load_audio(path)[0])
        path.write_bytes(path.read_bytes() + tail)
        assert len(load_audio(path)[0]) == pytest.approx(length, abs=576)


def test_a_recording_saved_in_many_ways_is_always_the_same_three_seconds(tmp_path):
    # Where it is there, this folder adds codecs that FFmpeg cannot write, such as AMR and GSM.
    paths = sorted((Store.from_environment().folder / "formats").glob("*"))
    original = (
        paths[0].with_name("float32.wav") if paths else save_wav(tmp_path / "x.wav", SPEECH[:48000])
    )
    speech, reference = (load_audio(original, sr)[0] for sr in (16000, 8000))
    for codec in ("pcm_alaw", "pcm_mulaw", "adpcm_ima_wav", "pcm_f32le"):
        paths.append(encode(tmp_path / f"{codec}.wav", codec, speech))
    for path in paths:
        samples, _ = load_audio(path, 8000)
        assert len(samples) / 8000 == pytest.approx(3, abs=0.07), path.name
        assert likeness(samples, reference) > 0.85, path.name


@pytest.mark.parametrize("sr", [8000, 11025, 44100, 192_000])
def test_resampling_keeps_the_band_and_lets_nothing_alias_into_it(tmp_path, sr):
    def tone(hertz, rate):
        return 0.4 * np.sin(2 * np.pi * hertz * np.arange(2 * rate) / rate)

    wavfile.write(tmp_path / "a.wav", sr, tone(1000, sr) + (sr > 16000) * tone(7000, sr))
    samples, rate = load_audio(tmp_path / "a.wav", sr=11025)
    assert (rate, len(samples)) == (11025, 22050)
    np.testing.assert_allclose(samples[500:-500], tone(1000, 11025)[500:-500], atol=1e-4)


@pytest.mark.parametrize(
    "channels",
    [
        (SPEECH, SPEECH),
        (SPEECH, -SPEECH),
        (SPEECH, SILENCE),
        (SILENCE, SPEECH),
        (HISS, SPEECH),
        (HISS * (np.arange(len(HISS)) > 8000), SPEECH),
        (0.05 * SPEECH, SPEECH),
        (SILENCE, SILENCE, SPEECH, HISS, SILENCE, SILENCE),
        (SPEECH, signal.lfilter(np.r_[np.zeros(9), 0.8, np.zeros(60), 0.3], 1, SPEECH)),
    ],
    ids=[
        "copies",
        "opposite",
        "left",
        "right",
        "hiss",
        "late hiss",
        "bleed",
        "5.1",
        "second microphone",
    ],
)
def test_one_talker_on_several_channels_is_the_mono_recording(tmp_path, channels):
    samples, _ = load_audio(save_wav(tmp_path / "a.wav", np.transpose(channels)))
    np.testing.assert_array_equal(samples, SPEECH)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (SPEECH, OTHER),
        (SPEECH, 0.03 * OTHER),
        (np.r_[SPEECH, HISS], np.r_[HISS, OTHER]),
        (np.r_[SPEECH, 0.2 * OTHER], np.r_[0.2 * SPEECH, OTHER]),
        (np.r_[SPEECH, 0.03 * OTHER], np.r_[0.03 * SPEECH, OTHER]),
        (np.r_[SPEECH, SPEECH, 0 * OTHER], np.r_[0.2 * SPEECH, 0.2 * SPEECH, OTHER]),
        (SPEECH, OTHER * (np.abs(SPEECH) > 0.01)),
    ],
    ids=[
        "at once",
        "one far quieter",
        "in turn",
        "crosstalk",
        "faint crosstalk",
        "echo",
        "in step",
    ],
)
def test_two_talkers_are_mixed_only_when_asked(tmp_path, left, right):
    path = save_wav(tmp_path / "call.wav", np.c_[left, right])
    assert "--channel" in refusal(path)
    for channel, expected in ((0, left), ("Right", right), ("mix", (left + right) / 2)):
        np.testing.assert_allclose(load_audio(path, channel=channel)[0], expected, atol=2e-5)
    assert "no channel 2" in refusal(path, channel=2)


def test_a_vowel_with_no_pause_is_not_taken_for_the_unused_channel(tmp_path):
    held = np.round(synthesise(VOICES[0], "a", sr=16000, duration=2).samples * 32768) / 32768
    samples, _ = load_audio(save_wav(tmp_path / "a.wav", np.c_[HISS[:32000], held]))
    np.testing.assert_array_equal(samples, held)


def test_a_second_sound_track_is_a_second_channel(tmp_path):
    path = encode(tmp_path / "call.mka", "flac", SPEECH, OTHER)
    assert "--channel" in refusal(path)
    np.testing.assert_allclose(load_audio(path, channel=1)[0], OTHER, atol=1e-4)


def test_a_file_with_no_sound_is_refused_with_the_cause(tmp_path):
    path = tmp_path / "a.wav"
    assert "no such file" in refusal(path)
    assert "not a file" in refusal(tmp_path)
    for content, cause in ((b"", "empty"), (b"Some notes\n" * 50, "not audio")):
        path.write_bytes(content)
        assert cause in refusal(path)
    dither = np.random.default_rng(0).integers(-1, 2, 16000) / 32768
    for samples, cause in (
        ([], "empty"),
        (SILENCE, "silent"),
        (SILENCE + 0.1, "silent"),
        (dither, "silent"),
    ):
        assert cause in refusal(save_wav(path, samples), sr=11025)
    assert "silent with channel" in refusal(save_wav(path, np.c_[SPEECH, SILENCE]), channel=1)
    wavfile.write(path, 16000, np.r_[SPEECH, np.nan])
    assert "NaN" in refusal(path)


def test_a_very_quiet_recording_is_not_silent(tmp_path):
    wavfile.write(tmp_path / "a.wav", 16000, 1e-4 * SPEECH)
    np.testing.assert_allclose(load_audio(tmp_path / "a.wav")[0], 1e-4 * SPEECH, rtol=1e-6)


def test_a_playlist_does_not_lead_to_another_file(tmp_path):
    save_wav(tmp_path / "other.wav", SPEECH)
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    assert "not audio" in refusal(tmp_path / "list.wav")


def test_a_file_past_a_limit_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    assert "4,000 Hz" in refusal(save_wav(tmp_path / "a.wav", SPEECH, 4000))
    path = saved(tmp_path, "a.flac")
    content = bytearray(path.read_bytes())
    content[22:26] = (7 * 3600 * 16000).to_bytes(4, "big")  # STREAMINFO's count of samples
    path.write_bytes(content)
    monkeypatch.setattr(decode, "_blocks", None)
    assert "over 6 hours" in refusal(path)


def test_a_file_that_states_no_length_meets_the_limit_as_it_is_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "MAX_SAMPLES", 10_000)
    assert "10,000 samples" in refusal(saved(tmp_path, "live.webm"))


@pytest.mark.parametrize("bad", [{"sr": 100}, {"sr": 16000.5}, {"channel": -1}, {"channel": "up"}])
def test_a_bad_argument_is_named(tmp_path, bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
        load_audio(tmp_path / "a.wav", **bad)


def test_ffmpegs_log_settings_are_put_back(tmp_path):
    before = av.logging.get_level(), av.logging.get_skip_repeated()
    load_audio(saved(tmp_path, "a.mp3"))
    assert (av.logging.get_level(), av.logging.get_skip_repeated()) == before == (None, True)
