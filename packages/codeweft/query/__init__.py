"""One module for each request. They return records, and format nothing."""
