"""Link each send on a channel to the functions that receive from it."""

from collections import defaultdict

from msgspec import msgpack

from codeweft.index.join.resources import Resources
from codeweft.store.graph.endpoints import EndpointRow
from codeweft_model.endpoints import Passed

_PASSED = msgpack.Decoder(Passed)


def join_channels(found: Resources, ends: list[EndpointRow], passed: list[EndpointRow]) -> None:
    """Two ends meet if one channel reaches both, directly or as it is passed on."""
    given: dict[str, set[str]] = defaultdict(set)
    for row in passed:
        given[_PASSED.decode(row.detail).holder].add(row.key)

    def origins(key: str) -> list[str]:
        keys = [key]
        for each in keys:
            keys += sorted(given[each].difference(keys))
        return keys

    receivers: dict[str, set[int]] = defaultdict(set)
    for row in (row for row in ends if row.role == "provides"):
        for key in origins(row.key):
            receivers[key].add(row.symbol)
    for row in (row for row in ends if row.role == "uses"):
        for target in {each for key in origins(row.key) for each in receivers[key]} - {row.symbol}:
            found.link(row, "triggers", target)
