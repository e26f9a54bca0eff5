"""Notes as files, and collections of them."""
