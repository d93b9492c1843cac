"""One typed function for each statement of the two works, in the order of `spec/`.

A function returns the object that its statement promises (a decomposition, a payoff matrix, a
dominating menu, a bound): its witness. The statement's property checks that witness by other means.
"""
