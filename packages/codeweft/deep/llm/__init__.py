"""The client for a language model."""
