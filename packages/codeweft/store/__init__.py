"""The cache, in SQLite. This is the only place with SQL."""
