"""Which files count, and whether they have changed."""
