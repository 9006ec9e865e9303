"""Comparisons of lineages by their topology and timing."""
