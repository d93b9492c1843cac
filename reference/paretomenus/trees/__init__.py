"""Tree-form decision problems, decision DAGs, the sequence form, and CFR."""
