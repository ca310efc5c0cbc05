"""The settings of the visibility-graph paper, which are the book's defaults and ranges."""

LPC_ORDER = 13
LPC_ORDERS = tuple(range(10, 21))
THRESHOLD = 0.9
THRESHOLDS = tuple(percent / 100 for percent in range(50, 100, 5))
#: Splits of the segments, for each setting.
RUNS = 10
#: Feature vectors for each speaker, in each part of a split.
COMBINATIONS = 1000
#: The grid that is searched for the forest.
DEPTHS = tuple(range(5, 16))
TREE_COUNTS = tuple(range(5, 51, 5))
#: The four graph metrics, in the order that they keep everywhere.
METRICS = ("density", "aspl", "clustering", "modularity")
PARTS = ("train", "validation", "test")
#: The level of the rank-sum tests.
ALPHA = 0.05

# The paper gives no silence level. Ours is in dB below a recording's own speech.
SILENCE_DB = 30
SILENCE_RANGE = (10, 60)
#: The paper's method, our best from visibility graphs alone, and cepstra.
SYSTEMS = ("paper", "graph", "baseline")

#: For the OLS test, silence is what lies this many dB below the loudest frame, at either end.
TRIM_DEPTH = 30
#: The most of a recording that it uses, about as long as its paper's.
OLS_SECONDS = 4
