"""The result of `rename`. It stands apart, since the request is slow to import."""

from codeweft.query.records import Possible, Result, Site, Symbol, Unmatched


class Rename(Result, frozen=True, tag="rename"):
    symbol: Symbol | None = None
    patch: str = ""
    sites: list[Site] = []
    possible: list[Possible] = []  # not in the patch
    unmatched: list[Unmatched] = []
