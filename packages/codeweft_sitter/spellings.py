"""The forms of a name that frameworks derive from each other."""

import re
from collections.abc import Callable

_SINGULAR = (
    ("ies$", "y"),
    ("([lr])ves$", r"\1f"),
    ("(ss|sh|ch|x|tus|ias)es$", r"\1"),
    ("people$", "person"),
    ("(?<!s)s$", ""),
)
_PLURAL = (
    ("(?<![aeiou])y$", "ies"),
    ("([lr])f$", r"\1ves"),
    ("(s|sh|ch|x)$", r"\1es"),
    ("person$", "people"),
    ("$", "s"),
)


def singular(name: str) -> str:
    return _inflected(name, _SINGULAR)


def plural(name: str) -> str:
    if re.search("(?<![su])s$", name):
        return name
    return _inflected(name, _PLURAL)


def _inflected(name: str, endings: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(end, new, name) for end, new in endings if re.search(end, name)), name)


def snake(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def underscored(name: str) -> str:
    """Snake case in which an acronym is a word: `HTTPPort` gives `http_port`."""
    return snake(re.sub("(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name))


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def spelled(template: str, name: str) -> str:
    """Fill in a template such as `set{^}`. docs/adding-a-language.md lists the forms."""
    return re.sub(r"\{(\W?|\w+)\}", lambda form: _FORMS[form[1]](name), template)


_FORMS: dict[str, Callable[[str], str]] = {
    "": str,
    "^": lambda name: name[:1].upper() + name[1:],
    "snake": snake,
    "Pascal": pascal,
    "Singular": lambda name: pascal(singular(name)),
}
