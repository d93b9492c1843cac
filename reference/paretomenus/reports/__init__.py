"""Figures, self-contained pages, and what a notebook shows."""
