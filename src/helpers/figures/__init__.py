"""Plotly figures. Each function takes finished results and returns a figure; none shows it."""

from helpers.figures.formants import all_tracks, frame_roots, phonetic_tracks, spectrogram
from helpers.figures.graphs import force_graph, metric_violins, sight_lines
from helpers.figures.importance import importance_bars, importance_wheel
from helpers.figures.ratios import calibration_plot, det_curves, shrinking, tippett
from helpers.figures.recording import gated_spectra, sound_views, split_recording
from helpers.figures.regression import (
    aligned_tracks,
    distance_threshold,
    error_rates,
    line_and_residuals,
    line_up,
    p_values,
    unrelated_series,
)
from helpers.figures.scores import confusion_matrix, grid_scores, run_scores, speaker_scores, sweep
from helpers.figures.selection import kept_share, selection
from helpers.figures.sound import segment_views, source_and_filter
from helpers.figures.spectra import all_spectra, mean_spectra, segment_counts, spread, takes
from helpers.figures.systems import (
    EVIDENCE,
    sided_profile,
    speaker_spectra,
    stranger_scores,
    system_accuracy,
    system_curves,
    system_scores,
)

__all__ = [
    "EVIDENCE",
    "aligned_tracks",
    "all_spectra",
    "all_tracks",
    "calibration_plot",
    "confusion_matrix",
    "det_curves",
    "distance_threshold",
    "error_rates",
    "force_graph",
    "frame_roots",
    "gated_spectra",
    "grid_scores",
    "importance_bars",
    "importance_wheel",
    "kept_share",
    "line_and_residuals",
    "line_up",
    "mean_spectra",
    "metric_violins",
    "p_values",
    "phonetic_tracks",
    "run_scores",
    "segment_counts",
    "segment_views",
    "selection",
    "shrinking",
    "sided_profile",
    "sight_lines",
    "sound_views",
    "source_and_filter",
    "speaker_scores",
    "speaker_spectra",
    "spectrogram",
    "split_recording",
    "spread",
    "stranger_scores",
    "sweep",
    "system_accuracy",
    "system_curves",
    "system_scores",
    "takes",
    "tippett",
    "unrelated_series",
]
