"""Visibility graphs, their metrics and their communities."""
