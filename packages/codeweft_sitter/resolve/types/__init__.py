"""Type inference: evaluating expressions, and finding members and bases."""
