"""One module or folder for each request. They return records, and format nothing."""
