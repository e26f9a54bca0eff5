"""The text layout of each request's result."""
