"""The part of the server table that takes code: each language's projects, as its servers need them.

A server is told of a project's layout, wherever finding that out for itself would run the build.
"""
