"""Language servers: the registry, selecting a server, and requesting definitions.

Only `client` imports pygls, which is slow to load.
"""
