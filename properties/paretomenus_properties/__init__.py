"""The property suite: each statement of `spec/`, checked on drawn games."""
