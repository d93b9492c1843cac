"""Menus: convex sets of profiles that a learner offers the optimizer (Sections 3 and 4)."""
