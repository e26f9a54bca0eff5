"""Notes in the light of the graph: what each is about now, and the requests on them."""
