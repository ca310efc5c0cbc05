"""Speaker verification by OLS on formant tracks, after Machado et al."""
