"""Keeping the graph current: workspace, then extraction and resolution, then servers."""
