"""Members that are declared outside their type: extensions, traits and conformances."""
