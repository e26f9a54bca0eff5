"""Lines that spell a name but are no known reference: the safety net under the graph."""
