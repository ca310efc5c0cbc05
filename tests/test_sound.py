import numpy as np
import pytest
from scipy import signal

from helpers import InputError, lpc_coefficients, lpc_spectra
from helpers.audio.synthesis import VOWELS, Voice, random_voice, synthesise
from helpers.spectra.lpc import FREQUENCIES, peak_frequencies

DENOMINATOR = [1, -1.2, 0.9, -0.3, 0.2]


def test_lpc_recovers_a_known_filter_at_any_level():
    sound = signal.lfilter([1], DENOMINATOR, np.random.default_rng(0).normal(size=50_000))
    for gain in (1, 1e-4):
        np.testing.assert_allclose(lpc_coefficients(gain * sound, order=4), DENOMINATOR, atol=0.02)


@pytest.mark.parametrize("order", [1, 13, 20])
def test_lpc_is_librosas_which_the_paper_used(order, librosa):
    takes = np.array([synthesise(Voice(), vowel).samples for vowel in VOWELS])
    theirs = librosa.lpc(takes, order=order)
    np.testing.assert_allclose(lpc_coefficients(takes, order=order), theirs, atol=1e-8)


def test_the_spectrum_is_the_papers_freqz():
    frequencies, response = signal.freqz(1, DENOMINATOR, worN=512, fs=11025)
    np.testing.assert_allclose(
        lpc_spectra(DENOMINATOR), np.log10(np.abs(response) ** 2), atol=1e-13
    )
    np.testing.assert_allclose(FREQUENCIES, frequencies)


@pytest.mark.parametrize(
    ("samples", "message"), [([1.0] * 13, "below the 13 samples"), ([np.nan] * 99, "NaN")]
)
def test_lpc_refuses_what_it_cannot_fit(samples, message):
    with pytest.raises(InputError, match=message):
        lpc_coefficients(samples)


@pytest.mark.parametrize(("coefficients", "message"), [([], "got 0"), ([1, np.nan], "NaN")])
def test_a_spectrum_needs_a_filter(coefficients, message):
    with pytest.raises(InputError, match=message):
        lpc_spectra(coefficients)


@pytest.mark.parametrize("vowel", VOWELS)
def test_the_stated_formants_are_in_the_sound(vowel):
    take = synthesise(Voice(pitch=80), vowel, seed=1)
    peaks = peak_frequencies(lpc_spectra(lpc_coefficients(np.diff(take.samples), order=16)))
    for formant in take.formants[:3]:
        assert np.abs(peaks - formant).min() < 0.1 * formant


@pytest.mark.parametrize("sr", [8000, 11025, 48000, 192_000])
def test_the_sound_is_the_source_through_the_stated_filter_at_any_rate(sr):
    take = synthesise(Voice(pitch=200, tract_length=14), "e", sr=sr, duration=1, variation=0)
    assert len(take.samples) == sr
    assert np.abs(take.samples).max() == pytest.approx(0.5)
    np.testing.assert_allclose(take.formants[:3], np.multiply(VOWELS["e"], 17.5 / 14))
    source, sound = (np.abs(np.fft.rfft(x))[:3400] for x in (take.source, take.samples))
    assert source.argmax() == pytest.approx(200, abs=3)
    harmonics = signal.find_peaks(source, distance=150, height=0.01 * source.max())[0]
    gains = 20 * np.log10(sound[harmonics] / source[harmonics])
    np.testing.assert_allclose(gains, take.filter_gain(harmonics.astype(float)), atol=0.5)


def test_takes_vary_speakers_vary_more_and_a_seed_repeats_them():
    voices = [random_voice(np.random.default_rng(speaker)) for speaker in range(8)]
    f3 = np.array(
        [[synthesise(v, "a", seed=take).formants[2] for take in range(8)] for v in voices]
    )
    assert 10 < f3.std(axis=1).mean() < f3.mean(axis=1).std()
    np.testing.assert_array_equal(*(synthesise(voices[0], "o", seed=5).samples for _ in range(2)))


@pytest.mark.parametrize("bad", [{"vowel": "y"}, {"sr": 100}, {"duration": 0}])
def test_the_synthesiser_names_a_bad_argument(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
        synthesise(Voice(), **{"vowel": "a"} | bad)
