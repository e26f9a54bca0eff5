"""What a language server added to the graph."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

_Sites = Mapping[tuple[int, int], Mapping[int, str]]  # the basis of each target, by position


class ServerGain(Struct):
    """What became of the sites that one server was asked about."""

    server: str
    settled: int = 0  # they had no sure target
    changed: int = 0  # they had another
    confirmed: int = 0
    open: int = 0  # the server had no answer that could be used
    failed: int = 0  # the request failed, and is sent again by the next run
    error: str = ""  # the server's words, if any request failed


def count(
    gain: ServerGain, sites: Iterable[tuple[int, int]], before: _Sites, after: _Sites
) -> None:
    def ours(targets: Mapping[int, str]) -> set[int]:
        return {node for node in targets if node >= 0}

    for site in sites:
        old, new = before.get(site, {}), after.get(site, {})
        if "lsp" not in new.values():
            gain.open += 1
        elif not old:
            gain.settled += 1
        elif ours(old) != ours(new):
            gain.changed += 1
        else:
            gain.confirmed += 1
