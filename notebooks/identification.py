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
# # Identification
#
# **Given five vowels from one of seven known speakers, can we say which?** We train a classifier on
# the graph metrics of some takes, and test it on others. Then we ask how much the score owes to
# the luck of which takes fell where.

# %% tags=["parameters"]
corpus = "auto"
lpc_order = 13
threshold = 0.9
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers import figures
from helpers.identification.forest import best_cell, refit, score_grid
from helpers.identification.reproduction import published_scores
from helpers.identification.scores import estimate, macro
from helpers.identification.splits import combine, split_segments
from helpers.identification.study import HEADLINE_RUNS
from helpers.publishing import check_parameters, explore, open_study, say, show, tabulate
from helpers.settings import LPC_ORDER, THRESHOLD

check_parameters(lpc_order=lpc_order, threshold=threshold, seed=seed)
study = open_study(corpus)
vowels = study.vowels

# %% [markdown]
# ## What does the classifier see?
#
# First we **split** each speaker's representative takes of each vowel: 40% to train on, 30% to
# test on, both rounded down, and the rest to choose settings on, which is called validation.
#
# Then we **combine**. One take of each vowel, all from the same speaker and the same part, gives a
# vector of twenty numbers. We draw 1000 such vectors for each speaker in each part. No take appears
# in two parts. We begin with one split, as a demonstration.

# %%
table = study.table(lpc_order)  # each segment's labels and metrics
kept = study.kept(lpc_order, threshold)
split = split_segments(table, kept, seed=seed)
train, validation, test = combine(table, split, seed=seed)
print(test.X.shape)  # vectors by features

# %% tags=["remove-input"]
tested = table[split == "test"].value_counts(["speaker", "unit"])
say(
    f"""Those {len(test.y):,} test vectors are less evidence than they seem. They recombine only
    **{tested.sum()} takes**, from {tested.min()} to {tested.max()} for a speaker and vowel, and one
    odd take spoils many vectors at once. So every interval in this book
    comes from repeated splits, never from counting vectors."""
)

# %% [markdown]
# ## How is the forest chosen?
#
# A **decision tree** names a speaker by asking a chain of questions, such as "is the density of /e/
# above 0.25?". Its **depth** is the longest chain allowed. A **random forest** averages many trees,
# each grown on a resample of the training vectors.
#
# The paper tries 5 to 50 trees and depths of 5 to 15, and takes the pair with the best validation
# accuracy. It then refits that forest on the training and validation vectors together, and tests it
# once. Here is that procedure on our demonstration split.

# %%
grid = score_grid(train, validation, seed=seed)
forest = refit(grid, train, validation, seed=seed)
print(f"{forest.n_estimators} trees of depth {forest.max_depth}")
print(f"Test accuracy on this split: {forest.score(*test):.3f}")

# %% [markdown]
# We need not fit a forest for each cell. The largest one contains all the others, if we read only
# its first trees and stop part of the way down. That gives forests of the same kind as separate
# fits would, though not the same random draws.
#
# The paper repeats all of this on ten splits.

# %%
authors = study.authors_splits(lpc_order, threshold)  # may be empty
splits = authors or study.fresh_splits(lpc_order, threshold, seed=seed)
runs = study.run(lpc_order, splits, seed=seed)

# %% tags=["remove-input"]
which = "the authors' ten splits" if authors else "ten fresh splits"
depths, trees = np.transpose([best_cell(run.grid) for run in runs])
say(
    f"""We use **{which}**"""
    + (
        ", which they published."
        if authors
        else f""", because the published ones belong to the paper's own data at order {LPC_ORDER}
        and threshold {THRESHOLD}."""
    )
    + f""" The chosen depth ranges from {depths.min()} to {depths.max()}, and the number of trees
    from {trees.min()} to {trees.max()}. Step through the runs, and compare how much the scores
    change within one grid and from one split to the next."""
)

# %% tags=["hide-input"]
explore(
    lambda run: figures.grid_scores(runs[run - 1].grid),
    run=range(1, len(runs) + 1),
    caption="Validation accuracy in percent for each forest. The chosen one is outlined. Each run "
    "has its own colour scale.",
)

# %% [markdown]
# ## How often is it right?
#
# For one speaker, **precision** $P$ is the share of the vectors given his name that were his.
# **Recall** $R$ is the share of his vectors that were given his name. **F1**, which is no relation
# of the first formant, is high only if both are:
#
# $$
# F_1 = \frac{2PR}{P + R}. \tag{1}
# $$
#
# A **macro** score is the mean over the speakers. As a control, we shuffle the speakers' names
# among the training and validation vectors and run everything again. With nothing to learn, the
# score should fall to chance. This shows the floor; it cannot reveal a phone or a recording that
# training and test have in common.

# %%
scores = study.scores(runs)
shuffled = study.run(lpc_order, splits, seed=seed, permute=True)
control = study.scores(shuffled)

# %% tags=["hide-input"]
controls = {"with control": control, "close up": None}
explore(
    lambda view: figures.speaker_scores(scores, controls[view]),
    view=controls,
    caption=f"Test scores on {which}, as in the paper's Figure 4a. Bars reach one standard "
    "deviation over the runs on each side of the mean.",
)

# %% [markdown]
# The mistakes are not spread evenly. Step through the runs, and see how most of a run's errors
# fall in a few cells.

# %% tags=["hide-input"]
confusions = {number: run.confusion for number, run in enumerate(runs, start=1)}
confusions = {"all": sum(confusions.values())} | confusions
explore(
    lambda run: figures.confusion_matrix(confusions[run], vowels.speakers),
    run=confusions,
    caption="Where each speaker's test vectors went, in percent. Each row adds up to 100.",
)

# %% [markdown]
# ## How much is luck?
#
# Ten splits are a small sample of all the possible ones, so we draw more. If $N$ splits give
# scores with standard deviation $s$, then the 95% interval for their long-run mean is as follows,
# where the factor $t$ comes from Student's distribution and is a little over 2:
#
# $$
# \bar{F_1} \pm t_{0.975,\,N-1}\,\frac{s}{\sqrt{N}}. \tag{2}
# $$

# %%
count = HEADLINE_RUNS
fresh = study.fresh_splits(lpc_order, threshold, seed=seed, count=count)
fresh_f1 = macro(study.scores(study.run(lpc_order, fresh, seed=seed)))["f1"]

# %% tags=["hide-input"]
f1 = {"Fresh splits, our run": fresh_f1}
if authors:
    f1 = {
        "Their splits, their run": macro(published_scores(study, vowels.published))["f1"],
        "Their splits, our run": macro(scores)["f1"],
    } | f1
show(figures.run_scores(f1), caption="Macro F1 on each split, and its mean.")
summary = pd.DataFrame([estimate(values) for values in f1.values()], pd.Index(f1, name="Macro F1"))
tabulate(summary.set_axis(["Mean", "s.d.", "95% from", "to", "Splits"], axis=1))

# %% [markdown]
# ## What did we find?

# %% tags=["remove-input"]
if authors:
    theirs, ours = (estimate(values) for values in list(f1.values())[:2])
    say(
        f"""The authors' published predictions score a macro F1 of {theirs.mean:.3f}. On their
        splits, with our own graphs, combinations and forests, we get **{ours}**."""
    )
    gap = ours.mean - fresh_f1.mean()
by_speaker = scores["f1"].groupby("speaker").mean()
say(
    f"""On {len(fresh)} fresh splits the macro F1 is **{estimate(fresh_f1)}**, and single splits
    range from {fresh_f1.min():.2f} to {fresh_f1.max():.2f}. That mean is our best estimate for this
    protocol on these recordings."""
    + (
        f""" The authors' ten splits score {abs(gap):.3f} {"above" if gap > 0 else "below"} it in
        our run, and a mean of only ten splits is itself uncertain by
        {ours.high - ours.mean:.3f}."""
        if authors
        else ""
    ),
    f"""On {which}, the hardest speaker is {by_speaker.idxmin()}, at {by_speaker.min():.2f}. With
    shuffled labels the macro F1 falls to {macro(control)["f1"].mean():.3f}, where chance is
    {1 / len(vowels.speakers):.3f}.""",
)

# %% [markdown]
# The interval covers the luck of the split and nothing else, and the task is a kind one. There are
# only seven speakers, and the answer is always one of them. Test takes had to pass the selection,
# which knew their true label. In the paper's corpus, a speaker's training and test takes of a vowel
# also come from the same phone and, it appears, the same recording. None of these scores is an
# error rate for casework.
#
# Nor do they show that the graph helps. [Beyond the paper](beyond_the_paper.ipynb) measures what
# the selection adds to the score, and tries the spectra with no graph.
#
# ## Exercises
#
# **1.** Suppose that we combined first, and then split the vectors at random. Why would the score
# be close to perfect?
#
# <details class="solution"><summary>Solution</summary>
#
# Each take would appear in both training and test vectors, with exactly the same four numbers. The
# forest could recognise the take and learn nothing about the voice.
#
# </details>
#
# **2.** Treat 7000 test vectors as independent trials with an accuracy of 0.92. What standard error
# do you get, and how does it compare with the spread between splits above?
#
# <details class="solution"><summary>Solution</summary>
#
# $\sqrt{0.92 \times 0.08 / 7000} \approx 0.003$. Set that beside the s.d. column of the table. The
# vectors share their takes, so the formula claims far more certainty than one split can give.
#
# </details>
#
# *Source: [Bocaccio et al.](../book/bibliography.md), sections 2.5, 2.6 and 3.3.*
