"""Asking language servers about the graph's references, and applying their results."""
