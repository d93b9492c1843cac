"""Hypothesis strategies. They construct what they promise, and discard nothing."""
