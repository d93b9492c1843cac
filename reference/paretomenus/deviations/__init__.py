"""Sets of deviations on trees: the regret that each measures, and the learner that each gives."""
