"""Declarations as symbols: their kinds, ids, signatures and doc comments."""
