"""`lookup`, and `source` with a query: the code that a question is about."""
