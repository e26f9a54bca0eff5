"""The requests on notes, which combine them with the code graph."""
