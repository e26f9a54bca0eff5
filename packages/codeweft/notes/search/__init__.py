"""Ranking notes, grading the best one, and finding duplicates."""
