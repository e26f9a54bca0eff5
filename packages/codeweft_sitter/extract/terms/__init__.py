"""The terms of a file: what its code passes, stores and returns."""
