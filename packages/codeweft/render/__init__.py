"""Replies as compact text, within a budget."""
