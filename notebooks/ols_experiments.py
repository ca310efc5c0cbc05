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
# # The paper's experiments
#
# **The paper's test found the right speaker every time. How often does it find a wrong one?**
# Machado and colleagues try it on changed words, codecs, speeds, noise and a telephone, and report
# 100% success. Two of those trials are line-ups, and the rest pair one speaker with himself.
# We repeat them on every speaker
# of a corpus, and put impostors through each as well.

# %% tags=["parameters"]
corpus = "auto"
lpc_order = None  # None for the paper's rule
seed = 0

# %% tags=["hide-input"]
import pandas as pd

from helpers import figures
from helpers.publishing import (
    chapter_runner,
    check_parameters,
    explore,
    open_sentences,
    say,
    tabulate,
)
from helpers.publishing.verification_tables import rate_table
from helpers.spectra.formants import PaperSettings
from helpers.verification.experiments import EXPERIMENTS, READINGS, run_experiments
from helpers.verification.rules import RULES, accepts

check_parameters(seed=seed)
sentences = open_sentences(corpus)
settings, runner = PaperSettings(order=lpc_order), chapter_runner()

# %% [markdown]
# ## What are the trials?
#
# Each actor says *Kids are talking by the door* and *Dogs are sitting by the door* twice.
# First takes are questioned and second takes are references, with the silence trimmed from their
# ends. A rule then has two rates, its **hits** $H$ and its **false accepts** $A$:
#
# $$
# H = P(\text{accept} \mid \text{one speaker}), \tag{1}
# $$
#
# $$
# A = P(\text{accept} \mid \text{two speakers}). \tag{2}
# $$
#
# The first means nothing alone: a rule that accepts everyone has 100% hits. Each degradation is
# applied to the questioned recording, and the codecs are FFmpeg's real ones.
#
# | Experiment | In the paper | What we do |
# |---|---|---|
# | Same sentence | Table 2 | Nothing |
# | Silence left in | | No trimming, as the paper mentions none |
# | Other sentence | Table 3 | The suspects say the other sentence |
# | AAC | Table 6 | Up to 256, 128 or 64 kbps, against 128 kbps |
# | Slow and fast | Table 7 | Its three changes of length, at the same pitch |
# | Noise | Table 8 | Brown, pink and white at its 50%, 5% and 1%, read as shares of amplitude |
# | Telephone | Table 9 | 300 to 3400 Hz and µ-law, with both sides at 8 kHz |
# | Voice note | Table 9 | Opus at 16 kbps |
# | Read books | Table 10, with about 11 s | 4 s from each of two chapters of LibriSpeech |

# %%
results = run_experiments(sentences, EXPERIMENTS, runner, settings, seed=seed)

# %% tags=["remove-input"]
acted, read = results["Same sentence"].trials, results["Read books"].trials
suspects = acted.used[0].sum()
say(
    f"""{sentences.source} The {suspects} speakers give {acted.same.sum()} one-speaker pairs and
    {acted.different.sum():,} impostor pairs in each experiment. The read books give
    {read.same.sum()} and {read.different.sum()}. A speaker is in many pairs, so each 95% interval
    comes from resampling speakers, and is never narrower than the number of pairs allows."""
)

# %% [markdown]
# ## Who stands out in a line-up?
#
# Here is the paper's kind of table: the first questioned recording against every suspect. A tick
# marks each suspect whom the rule accepts, and the top panel gives its rates over all the pairs.
#
# Cover the names, and try to find the true speaker from the stars. Then switch the average off, and
# try again.

# %% tags=["hide-input"]
explore(
    lambda experiment, average, rule: figures.line_up(results[experiment], average, rule),
    experiment=results,
    average=READINGS,
    rule=RULES,
    start={"average": "50 ms", "rule": "loose"},
    caption="Hits and false accepts over all pairs, and under them one line-up's stars. A blank "
    "formant was too rare to test. A tick is the rule's verdict, not a finding about the voices.",
)

# %% [markdown]
# ## How do the rates compare?
#
# A useful test would put the circles on the right and the diamonds on the left. Move the sliders,
# and the two travel together.

# %% tags=["hide-input"]
explore(
    lambda average, rule: figures.error_rates(results, average, rule),
    average=READINGS,
    rule=RULES,
    start={"average": "50 ms", "rule": "loose"},
    caption="Hits and false accepts in every experiment, with 95% intervals.",
)

# %% [markdown]
# These are the percentages with the 50 ms average, under which the hits come nearest to the
# paper's:

# %% tags=["hide-input"]
tabulate(rate_table(results, "50 ms"))

# %% [markdown]
# And these are without it, which is nearer to the paper's text:

# %% tags=["hide-input"]
tabulate(rate_table(results, "none"))

# %% [markdown]
# ## What did we find?

# %% tags=["remove-input"]
means = pd.DataFrame(
    [
        {kind: rate.mean for kind, rate in result.trials.error_rates(grid.p, rule).items()}
        for result in results.values()
        for grid in result.grids.values()
        for rule in RULES
    ]
)
high = means[means["hits"].round(2) >= 0.9]
accepted = accepts(results["Same sentence"].grids["50 ms"].p, RULES["loose"]) & acted.used
alone = (accepted & acted.same).any(axis=1) & (accepted.sum(axis=1) == 1)
say(
    f"""We ran {len(results)} experiments, each with two averages and two rules. """
    + (
        f"""In {len(high)} of those {len(means)} cases the hits reach 90%, and every one of them
        accepts **at least {high["false accepts"].min():.0%} of the impostors**."""
        if len(high)
        else f"""In none of those {len(means)} cases do the hits reach 90%."""
    ),
    f"""With the same sentence, the average and the loose rule, a line-up of {suspects} has
    {accepted.sum(axis=1).mean():.1f} accepted suspects on average. The true speaker is the only one
    in {alone.sum()} of {len(alone)} line-ups.""",
)

# %% [markdown]
# The paper calls its results preliminary, and its hits are believable: we can get them too. But
# they say little about the voice, because so many impostors pass too.
#
# The paper does try impostors, in two line-ups of 26 and 20, and its true speaker stands out in
# both. In the second, which has only F0 to F4, no impostor passes even the loose rule. That is
# unlike our tables with the average, so its authors may well not have used one. Without it we
# seldom accept an impostor on trimmed speech, but seldom the true speaker either.
#
# **Our data cannot stand in for all of the paper's.** Its speakers used Brazilian Portuguese, and
# it suggests that the method suits English less well; our real speech is English. It has recordings
# made 30 days apart, in a street, a home, a restaurant and an office, and on several devices. Our
# actors recorded both takes in one studio, which should make the test easier, and only the book
# chapters are likely to be from different days. We change speed by signal processing, where its
# speaker may have talked faster. Its recordings and program are not ours to run, so another reading
# of its text might do better than these.
#
# ## Exercises
#
# **1.** A rule has 90% hits and 75% false accepts. Before the test, you think a suspect as likely
# as not to be the speaker. What should you think after he is accepted?
#
# <details class="solution"><summary>Solution</summary>
#
# The odds go from 1 to $0.90 / 0.75 = 1.2$, so the probability rises from 50% to 55%. That ratio of
# the two rates is the **likelihood ratio** of the verdict.
#
# </details>
#
# **2.** Why might a telephone channel raise both rates under the strict rule?
#
# <details class="solution"><summary>Solution</summary>
#
# It leaves only a few formants. The rule fails if any one is NS, so fewer tests mean fewer chances
# to fail. The poorer the recording, the likelier a match.
#
# </details>
#
# *Source: [Machado et al.](../book/bibliography.md), section 4.2.*
