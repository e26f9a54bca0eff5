"""A refresh: extracting the files that changed, and resolving what depends on them."""
