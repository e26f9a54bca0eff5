"""The graph's tables: their schema, the writer and the readers."""
