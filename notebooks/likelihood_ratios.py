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
# # Likelihood ratios
#
# **What can an expert honestly tell a court about two voices?** Not that they are the same: that
# depends on all the other evidence too, and is for the court to decide. But an expert can say how
# much the recordings should *move* the court's belief. This chapter builds that number, tests it,
# and asks what the two papers' features add to it.

# %% tags=["parameters"]
corpus = "auto"
lpc_order = 20  # of the spectra behind the visibility degrees
seed = 0  # of the added noise

# %% tags=["hide-input"]
import helpers
from helpers import figures
from helpers.publishing import (
    chapter_runner,
    check_parameters,
    explore,
    open_sentences,
    say,
    tabulate,
)
from helpers.publishing.verdicts import performance_table
from helpers.verification.evaluation import (
    Damage,
    acted_design,
    by_default,
    headline_outcomes,
    read_design,
)
from helpers.verification.rivals import RIVALS, side_by_side

check_parameters(lpc_order=lpc_order, seed=seed)
sentences, runner = open_sentences(corpus), chapter_runner()
books = read_design(sentences)
say(sentences.source)

# %% [markdown]
# ## What is a likelihood ratio?
#
# There are two hypotheses. Under $H_1$ the known speaker made the questioned recording. Under $H_2$
# someone else did, from a **population** that we must name. Given evidence $E$, Bayes' rule says
#
# $$
# \text{odds after} = \text{odds before} \times \mathrm{LR}, \tag{1}
# $$
#
# $$
# \mathrm{LR} = \frac{p(E \mid H_1)}{p(E \mid H_2)}. \tag{2}
# $$
#
# The odds belong to the court, and the **likelihood ratio** to the expert. A ratio of 1 says
# nothing. The OLS test never had a denominator: it did not ask how often strangers agree as well.
#
# Our $E$ is one score, made in three steps.
#
# 1. **Describe.** A mixture of 32 Gaussians, fitted to the cepstra of many speakers, has roughly a
#    component for each kind of sound. A recording is described by how it shifts their means.
# 2. **Discount the occasion.** Some shifts come with the words, the room or the day. Linear
#    discriminant analysis, on speakers that we put through simulated rooms, keeps the 200
#    directions in which speakers differ more than occasions do. We do this with and without the
#    recording's mean spectrum, which a microphone can change.
# 3. **Ask how typical it is.** The score is the cosine between two recordings, in standard
#    deviations above each one's cosines with the background voices that are most like it.
#
# ## How do we test a ratio?
#
# One ratio cannot be right or wrong, but many can. Take pairs whose answer we know, and charge each
# for how far it leans the wrong way:
#
# $$
# C_1 = \operatorname{mean}_{H_1} \log_2 (1 + 1/\mathrm{LR}), \tag{3}
# $$
#
# $$
# C_2 = \operatorname{mean}_{H_2} \log_2 (1 + \mathrm{LR}). \tag{4}
# $$
#
# Their average is the **log-likelihood-ratio cost**, Cllr. Always answering 1 costs exactly 1, so a
# system above that is worse than none. Here are pairs of 4 s readings, in which no reader is paired
# with their own chapter.

# %%
found = by_default(books, runner)
log10_lrs, same = found.log10_lrs, found.same
print(f"Equal error rate: {helpers.eer(log10_lrs, same):.1%}")
print(f"Cllr: {helpers.cllr(log10_lrs, same):.2f}")

# %% [markdown]
# A **Tippett plot** shows every ratio. The solid curve should lie to the right of 0 and the dashed
# one to the left. Whatever crosses over is misleading evidence.
#
# Now make the system bolder, by multiplying every log ratio. The order of the pairs does not
# change, so neither does the equal error rate. Watch what happens to Cllr.


# %% tags=["hide-input"]
def emboldened(boldness):
    claimed = boldness * log10_lrs
    title = f"EER {helpers.eer(claimed, same):.1%}, Cllr {helpers.cllr(claimed, same):.2f}"
    return figures.tippett(claimed[same], claimed[~same], reach=10, title=title)


explore(
    emboldened,
    boldness=[0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5],
    start={"boldness": 1},
    caption="Tippett plot: the share of one speaker's pairs at or below each ratio, and of two "
    "speakers' pairs at or above it, after every log ratio is multiplied by the boldness.",
)

# %% tags=["remove-input"]
say(
    f"""Five times bolder, it costs {helpers.cllr(5 * log10_lrs, same):.2f}, and ten times shyer
    {helpers.cllr(log10_lrs / 10, same):.2f}. The best that any relabelling of these very scores
    could do, called **Cllr-min**, is {helpers.cllr_min(log10_lrs, same):.2f}. Turning scores into
    ratios of the right size is **calibration**, and it must be learnt from other speakers."""
)

# %% [markdown]
# A court that decides by the ratio needs a threshold. Move it, and trade one error for the other.


# %% tags=["hide-input"]
def decided(threshold):
    accepted = log10_lrs >= threshold
    title = f"Misses {1 - accepted[same].mean():.0%}, false accepts {accepted[~same].mean():.1%}"
    kinds = log10_lrs[same], log10_lrs[~same]
    return figures.tippett(*kinds, mark=threshold, label="Threshold", reach=2.5, title=title)


explore(
    decided,
    threshold=[quarters / 4 for quarters in range(-6, 7)],
    start={"threshold": 0},
    caption="The same pairs, with a threshold on the log ratio. Each curve meets it at one error "
    "rate.",
)

# %% [markdown]
# The curves stop short because the ratios are **bounded**. With a few hundred speakers we cannot
# show that anything happens only once in a million, so we do not claim it. The bounds are where our
# trials stop showing that the ratio helps, once one utterly misleading pair is added to them.
#
# ## What happens as the evidence gets poorer?
#
# The same score means less from one noisy second than from four clean ones. So each recording's
# speech, noise and bandwidth are measured, and both the calibration and the bounds follow them.
# Shorten or spoil the questioned recording, and look for both bands closing in on 0.

# %% tags=["hide-input"]
lengths = [1, 2, 4]
harms = {"none": {}, "telephone": {"telephone": True}, "noise, 10 dB": {"snr": 10}}
poorer = {
    name: [by_default(books, runner, Damage(seconds, **harm), seed=seed) for seconds in lengths]
    for name, harm in harms.items()
}
explore(
    lambda damage: figures.shrinking(lengths, [(o.log10_lrs, o.same) for o in poorer[damage]]),
    damage=harms,
    caption="The median log ratio of each kind of pair, and its middle 80%. The known recording is "
    "clean and 4 s long. The noise is pink.",
)

# %% tags=["remove-input"]
worst = poorer["noise, 10 dB"][0]
say(
    f"""With one second in noise, {worst.refused / len(books.first):.0%} of the pairs get no ratio
    at all: too little speech stands above the noise, and `compare` refuses."""
)

# %% [markdown]
# ## What do the papers' features add?
#
# Here are four scores on the same pairs. **OLS** is the mean R² of the second paper's regressions,
# with its moving average. **Formants** are the means and spreads of F1 to F4, with their
# bandwidths. **Degrees** are the first paper's visibility degrees, averaged over the frames. Each
# of those two is scored by a Gaussian model of how speakers and their recordings vary. **Default**
# is the system above.
#
# Every score is calibrated by logistic regression on one half of the speakers and tested on the
# other. The last two systems give that regression two scores to weigh. A **DET plot** draws both
# errors at every threshold, so lower and further left is better.

# %% tags=["hide-input"]
designs = {"across chapters": books, "same sentence": acted_design(sentences, same_text=True)}
rivals = {name: side_by_side(sentences, d, runner, order=lpc_order) for name, d in designs.items()}
explore(
    lambda pairs, system: figures.det_curves(
        {name: (each.log10_lrs, each.same) for name, each in rivals[pairs].items()}, system
    ),
    pairs=designs,
    system=RIVALS,
    start={"system": "Default"},
    caption="Misses against false accepts, with the chosen system in bold. A curve meets the "
    "diagonal at its equal error rate, and one with almost no errors runs off the plot.",
)

# %% tags=["remove-input"]
measured = {
    pairs: {name: each.performance() for name, each in own.items()} for pairs, own in rivals.items()
}
for pairs, own in measured.items():
    tabulate(performance_table(own)[["EER (%)", "Cllr"]].rename_axis(pairs.capitalize()))
hard = {name: each.eer for name, each in measured["across chapters"].items()}
fused = min(hard["Default + formants"], hard["Default + degrees"], key=lambda rate: rate.mean)
say(
    f"""The brackets are 95% intervals from resampling the speakers. Across chapters, the equal
    error rate is {hard["OLS"].mean:.0%} for OLS, where a coin gives 50%. It is
    {hard["Formants"].mean:.0%} for formants, {hard["Degrees"].mean:.0%} for degrees and
    {hard["Default"].mean:.0%} for the default. The better of the two fusions gives
    {fused.mean:.0%}, which is
    {"a clear gain" if fused.mean < hard["Default"].low else "no clear gain"}."""
)

# %% [markdown]
# ## Does the calibration travel?
#
# The default was fitted to read books and single words. The acted sentences are new to it in the
# most dangerous way: everyone says the same words into the same microphone, so strangers sound
# alike. To prepare for that, a share of its impostors were given one simulated microphone. That
# makes it slow to claim a match, and costs it some Cllr across chapters, where every reader has
# their own.

# %% tags=["remove-input"]
outcomes = {name: each.performance() for name, each in headline_outcomes(sentences, runner).items()}
table = performance_table(outcomes)
tabulate(table[["EER (%)", "Cllr", "Two speakers, LR ≥ 10 (%)"]])
unseen, fitted = outcomes["Unseen corpus"], outcomes["Same sentence, recalibrated"]
say(
    f"""On the unseen corpus, {unseen.misleading[10].mean:.1%} of the impostor pairs reach a ratio
    of 10. With true ratios, at most 10% can. Its Cllr is {unseen.cllr.mean:.2f}. With the other
    half of the actors as the population, and only pairs of the same sentence, it is
    {fitted.cllr.mean:.2f}."""
)

# %% [markdown]
# ## What did we find?
#
# A ratio needs a population, a calibration that fits the recordings, and a bound. All three come
# from test pairs, so a ratio is only as good as those are like the case. Ours are clean readings
# with simulated rooms, not a frightened caller and an interview a year later.
# [Validate](validate.ipynb) on recordings like the case's before you [compare](compare.ipynb).
#
# ## Exercises
#
# 1. A town has 10,000 men who could have made a call, and nothing else points at the suspect. The
#    ratio is 100. How probable is it that he made it?
#
# <details class="solution"><summary>Solution</summary>
#
# The odds go from about 1 to 10,000 to about 1 to 100, so about 1%. Reading the ratio as "100 to 1
# that it was him" is the prosecutor's fallacy.
#
# </details>
#
# 2. Show that at most 1 impostor pair in $k$ can have a true ratio of $k$ or more.
#
# <details class="solution"><summary>Solution</summary>
#
# Wherever the ratio is at least $k$, $p(E \mid H_2) \le p(E \mid H_1) / k$. Sum over all such $E$:
# the right side is at most $1/k$. A system that breaks this limit claims too much.
#
# </details>
