"""Import strategies for languages that import files by path or by declared name."""
