"""Parse a file, recover from its errors, and run a language's queries on it."""
