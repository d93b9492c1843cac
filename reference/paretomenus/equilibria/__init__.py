"""Equilibria: learnt in self-play, found by CFR in constant-sum games, or solved exactly."""
