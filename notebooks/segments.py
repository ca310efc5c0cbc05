# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Recordings to segments
#
# **How do we get from half a minute of phone recording to one clean take after another?** The
# paper's speakers each repeated a vowel into a phone. Its authors reduced the noise, split the
# recordings at the silences, and threw out by hand whatever was not a vowel. This chapter does the
# same with no hand, and measures how often that goes right.

# %% tags=["parameters"]
corpus = "auto"
silence_db = 30
lpc_order = 13
seed = 0

# %% tags=["hide-input"]
import noisereduce
import numpy as np
import pandas as pd

from helpers import figures, load_audio, lpc_coefficients, lpc_spectra, segment_recording
from helpers.audio.degrade import add_noise
from helpers.audio.examples import join_sounds, with_artefacts
from helpers.audio.segments import denoise
from helpers.audio.sorting import REASONS
from helpers.audio.synthesis import Voice, synthesise
from helpers.corpora.joined import segmenter_counts
from helpers.publishing import (
    chapter_runner,
    check_parameters,
    explore,
    open_words,
    say,
    tabulate,
)
from helpers.publishing.system_tables import SEGMENTER_SNRS, segmenter_table

check_parameters(silence_db=silence_db, lpc_order=lpc_order, seed=seed)
words = open_words(corpus)

# %% [markdown]
# ## What is in a recording?
#
# The paper published no audio, so we make a recording of its kind. We take the first five files of
# our corpus, in which one speaker says one thing. `load_audio` reads each as mono at the paper's
# 11025 Hz, which keeps the frequencies below about 5500 Hz. Then we join them with pauses, and add
# a click, a breath, a clipped take and a hiss 20 dB below the speech.

# %%
sr = 11025
takes = [load_audio(file.path, sr)[0] for file in words.files[:5]]
sounds = with_artefacts(takes, sr, seed=seed)
recording, _ = join_sounds(sounds, sr, snr=20, seed=seed)

# %% tags=["remove-input"]
say(f"{words.source} Ours is {len(recording) / sr:.1f} s long.")

# %% [markdown]
# ## How is the noise removed?
#
# **Spectral gating** works on the spectrogram $X(t, f)$. In the pauses we measure the mean
# $\mu(f)$ and standard deviation $\sigma(f)$ of the level in dB at each frequency. A cell that does
# not stand out from that noise is turned down, and the rest are left alone:
#
# $$
# G(t, f) = 1 \text{ if } X(t, f) > \mu(f) + 1.5\,\sigma(f), \text{ else } 0.1. \tag{1}
# $$
#
# The gain $G$ is smoothed a little over time, and the sound is rebuilt. Move the slider and listen:
# the hiss between the takes fades, and a faint twitter is left where specks of noise passed the
# gate.

# %%
found = segment_recording(recording, sr, silence_db=silence_db)

# %% tags=["hide-input"]
stages = {"before": recording, "after": found.samples}
peak = max(np.abs(samples).max() for samples in stages.values())
explore(
    lambda gating: figures.sound_views(stages[gating], sr, peak),
    sound=lambda gating: (0.9 * stages[gating] / peak, sr),
    gating=stages,
    caption="The recording's waveform and spectrogram, before and after gating.",
)

# %% [markdown]
# ## Does the gate eat the vowel?
#
# It can. A held vowel is as steady as a hiss, so a gate that learns its noise from the whole
# recording takes the vowel for noise. We test on a synthetic /a/ held for three seconds, where we
# have the clean sound to compare with. The `noisereduce` library does the gating in all three rows.

# %%
vowel = synthesise(Voice(), "a", duration=3, seed=seed).samples
held = slice(sr // 2, sr // 2 + len(vowel))


def noisy(snr):
    return add_noise(np.pad(vowel, sr // 2), sr, snr, seed=seed)


gates = {
    "The pauses (ours)": denoise(noisy(20), sr),
    "The whole recording": noisereduce.reduce_noise(noisy(20), sr, True),
    "A running mean (the default)": noisereduce.reduce_noise(noisy(20), sr),
}

# %% tags=["hide-input"]
changes = pd.DataFrame(
    {
        name: [
            20 * np.log10(gated[part].std() / before[part].std())
            for part, before in ((held, np.pad(vowel, sr // 2)), (slice(sr // 3), noisy(20)))
        ]
        for name, gated in gates.items()
    },
    ["Vowel (dB)", "Pause (dB)"],
).T.rename_axis("Noise learnt from")
tabulate(changes, "+.1f")

# %% [markdown]
# The table gives the change in level. But the method needs the vowel's *spectrum*, and no gate can
# bring back what the noise has buried. Lower the signal-to-noise ratio (SNR) and watch the upper
# formants. Noise fills the valleys first. The gate digs them out again, but it can dig too deep.


# %% tags=["hide-input"]
def spectra(snr):
    versions = {"Clean": vowel, "Noisy": noisy(snr)[held], "Gated": denoise(noisy(snr), sr)[held]}
    fitted = {k: lpc_spectra(lpc_coefficients(x, order=lpc_order)) for k, x in versions.items()}
    return {name: spectrum - spectrum.max() for name, spectrum in fitted.items()}


explore(
    lambda snr: figures.gated_spectra(spectra(snr)),
    snr=range(10, 41, 5),
    start={"snr": 20},
    caption=f"LPC spectra of the held vowel at order {lpc_order}, each relative to its own peak.",
)

# %% [markdown]
# ## Where does a take begin and end?
#
# We measure the gated level every 10 ms. A fixed threshold would fail on the next phone, so ours
# follows the recording. With $L_\text{speech}$ the level of its loud frames and $L_\text{noise}$
# that of its pauses, silence is whatever lies below
#
# $$
# L = \max(L_\text{speech} - D,\; L_\text{noise} + 4\text{ dB}). \tag{2}
# $$
#
# The depth $D$ is the parameter `silence_db`. A gap of less than half the recording's usual pause
# does not end a take, since a word may hold one, as *tattoo* does. A long sound with deep
# dips, as hum or an echo makes of several takes, is split again at its own floor.
#
# Make the depth small, and the takes lose their quiet edges. Make it large, and the line comes to
# rest on the noise.

# %% tags=["hide-input"]
explore(
    lambda silence: figures.split_recording(segment_recording(recording, sr, silence_db=silence)),
    silence=range(10, 51, 5),
    start={"silence": silence_db},
    caption="The gated recording's level, relative to its speech. Each sound above the dashed line "
    "is kept as a take or dropped for the reason given.",
)

# %% [markdown]
# ## What is not a take?
#
# A few rules stand in for the authors' ears. None of them knows who is speaking, and each dropped
# sound is listed with its reason, so you can check it.

# %% tags=["hide-input"]
tabulate(pd.DataFrame({"What it means": REASONS}).rename_axis("Reason"))

# %% [markdown]
# Nothing here depends on the recording's gain. Turned down by 30 dB, it should give the same table.

# %%
quiet = recording * 10 ** (-30 / 20)
again = segment_recording(quiet, sr, silence_db=silence_db)
print("Same segments:", again.table.equals(found.table))

# %% [markdown]
# ## How often is it right?
#
# One recording proves little. So we join each speaker's takes of each unit in the whole corpus,
# with pauses of 0.25 to 0.8 s and white noise, and split them at the default depth. A take counts
# as found if a segment covers half of it and touches no other. Any other segment is extra.

# %%
runner = chapter_runner()
counts = segmenter_counts(words, SEGMENTER_SNRS, runner, seed=seed)
tabulate(segmenter_table(counts))

# %% [markdown]
# ## What did we find?

# %% tags=["remove-input"]
takes_in_all, hits, extra = counts.loc[20]
ours, *others = changes["Vowel (dB)"]
say(
    f"""At an SNR of 20 dB the segmenter finds **{hits / takes_in_all:.1%}** of {takes_in_all:,}
    takes, with {extra} extra segments. Learning the noise from the pauses changes a held vowel's
    level by **{ours:+.1f} dB**, where the other two ways change it by {others[0]:+.1f} and
    {others[1]:+.1f} dB."""
)

# %% [markdown]
# These tests are kind in two ways: the noise is steady, and nobody else talks. A second voice, a
# beep or a voiced cough can pass as a take, and so can mild clipping. `speakerbook study --out`
# writes a Praat TextGrid for each of your recordings, and it is worth opening a few.
#
# ## Exercises
#
# **1.** A recording holds one vowel from its first sample to its last. What should the gate do?
#
# <details class="solution"><summary>Solution</summary>
#
# Nothing. With no pause there is no measure of the noise, and using the vowel as one would remove
# the vowel. Ours gates only if it finds 0.1 s of pause, so leave a second of silence at each end
# when you record.
#
# </details>
#
# **2.** A speaker's takes are all clipped. Why not keep them, if the classifier does well on them?
#
# <details class="solution"><summary>Solution</summary>
#
# Clipping adds energy at frequencies that the voice did not have. The classifier could learn "the
# distorted one", and would fail on the day that the speaker holds the phone farther away.
#
# </details>
#
# *Source: [Bocaccio et al.](../book/bibliography.md), section 2.1. They give no settings, so the
# thresholds and the rules are ours.*
