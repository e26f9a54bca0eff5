"""Lower syntax to the language-neutral expressions that the resolver evaluates."""
