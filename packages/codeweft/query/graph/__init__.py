"""Graph algorithms that several requests share."""
