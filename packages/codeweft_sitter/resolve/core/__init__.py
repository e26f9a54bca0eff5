"""Values, memoization, and the tracked reads that invalidation relies on."""
