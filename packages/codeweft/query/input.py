"""Sanitizing the text arguments of a request."""

from collections.abc import Sequence

from codeweft_model.errors import UsageError


def clean_text(text: str) -> str:
    """Replace what SQLite rejects: NUL characters and lone surrogates."""
    return text.encode("utf-8", "replace").decode("utf-8").replace("\0", " ")


def clean_texts(texts: str | Sequence[str]) -> list[str]:
    return [clean_text(each) for each in ([texts] if isinstance(texts, str) else texts)]


def clean_handle(text: str) -> str:
    if not text.strip():
        raise UsageError("a handle cannot be empty: give a symbol, a file or a folder")
    return clean_text(text)
