"""Which files count, what they hold, and whether they have changed."""
