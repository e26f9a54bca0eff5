"""What all requests share: the context, records, handles, search and graph algorithms."""
