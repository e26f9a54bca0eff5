"""`init` and `uninstall`: adding codeweft to each coding agent's config, and removing it."""
