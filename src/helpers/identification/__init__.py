"""Speaker identification from visibility graphs, after Bocaccio et al."""
