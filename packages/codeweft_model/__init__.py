"""The records that all layers share. This package imports no other of ours."""
