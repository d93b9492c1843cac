"""Proofs of statements for all real inputs of stated sizes. See `proving`."""
