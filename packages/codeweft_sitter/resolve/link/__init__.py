"""Turn a file's references into edges."""
