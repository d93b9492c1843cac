"""Exact numbers, linear programs and polytopes. Nothing here knows what a game is."""
