"""Add entries to other programs' config files, and remove them. Nothing here knows a host."""
