"""Visibility graphs, their metrics and their communities.

Numba notices a change only in the file that defines a cached kernel. A kernel therefore never
calls a kernel of another file: plain Python joins them.
"""
