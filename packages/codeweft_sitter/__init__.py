"""The static layer: facts from one file by tree-sitter, and edges from many by one resolver."""
