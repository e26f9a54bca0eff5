"""Access control: who may ask, from where, and how much."""
