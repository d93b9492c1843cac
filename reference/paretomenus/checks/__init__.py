"""Check a stranger's learner: its protocol, its guarantees, and its menu on a game."""
