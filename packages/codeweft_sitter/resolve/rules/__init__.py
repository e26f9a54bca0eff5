"""Apply the rules of frameworks to a file whose names are resolved."""
