"""The servers that we know, and finding and choosing among them."""
