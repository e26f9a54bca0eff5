"""A file's scopes, and the names that are bound in them."""
