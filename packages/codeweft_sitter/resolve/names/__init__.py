"""Name resolution: scopes, imports, namespaces and forward declarations."""
