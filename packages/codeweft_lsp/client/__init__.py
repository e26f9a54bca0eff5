"""The language server protocol, from the client's side."""
