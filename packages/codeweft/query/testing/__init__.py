"""The commands that run a set of tests."""
