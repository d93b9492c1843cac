"""Learners that know their game: built from `(game, horizon)`, they observe the optimizer's x."""
