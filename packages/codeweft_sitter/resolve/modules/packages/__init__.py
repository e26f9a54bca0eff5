"""Import strategies for package systems, one module each."""
