"""Starting server processes, holding them to their limits, and ending them."""
