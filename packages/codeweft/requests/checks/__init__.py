"""Checks of the whole repository, and refactorings."""
