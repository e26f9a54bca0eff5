"""Ranking symbols and passages for a query."""
