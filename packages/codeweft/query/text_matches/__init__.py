"""Lines that contain a name but are not known references: a fallback for the graph."""
