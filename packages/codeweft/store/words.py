"""Text as the full-text index wants it. Its tokenizer splits at `_`, but not in `camelCase`."""

import re

# Starting with the capital lets the scan skip all other characters quickly.
_INNER_CAPITAL = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")


def split_identifiers(text: str) -> str:
    return _INNER_CAPITAL.sub(lambda capital: " " + capital[0], text)


def name_words(name: str) -> str:
    """`QuerySet` is also found by `queryset`."""
    split = split_identifiers(name)
    return split if split == name else f"{split} {name}"
