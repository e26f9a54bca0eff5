"""Output about the whole index: counts, health and exports."""
