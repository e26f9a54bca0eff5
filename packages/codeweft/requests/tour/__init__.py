"""The `tour` request: the flows of calls behind a question."""
