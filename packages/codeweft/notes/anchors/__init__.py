"""Tracking the code that a note is about."""
