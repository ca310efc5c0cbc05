"""The public corpora, and the synthetic one that stands in for them."""
