"""Per-language code that describes the repository's projects to its servers.

A server is given the project layout wherever discovering it would run the build.
"""
