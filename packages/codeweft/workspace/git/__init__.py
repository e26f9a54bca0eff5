"""Running git: the files of a checkout, its history, and remote repositories."""
