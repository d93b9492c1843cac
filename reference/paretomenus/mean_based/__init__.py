"""What an optimizer can make of a mean-based learner (Section 5)."""
