"""Turning notes into search terms and embedding vectors."""
