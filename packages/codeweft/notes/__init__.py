"""Notes: their files, their index, search, and tracking the code that they are about."""
