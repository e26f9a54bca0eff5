"""Language servers: which ones we know, finding them, and asking them where names are declared.

Only `harvest` and `connection` import pygls, which is slow to load.
"""
