"""Divide a tree of paths into its most important parts, and order parts into layers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate

ROOT = "./"
_SIBLING_EXPONENT = -0.4  # one of many siblings says less, and siblings come before their children
_FILE_DISCOUNT = 0.5


def partition(
    weights: Mapping[str, float], limit: int, roots: Collection[str] = ()
) -> dict[str, list[str]]:
    """At most `limit` folders or files, each with the paths that no deeper part holds.

    A folder ends with `/`. Depth counts afresh in each of `roots`.
    """
    totals: dict[str, float] = defaultdict(float)
    sizes = Counter[str]()
    parents: dict[str, str] = {}
    for path, weight in weights.items():
        parent = ROOT
        for node in _ancestry(path):
            totals[node] += weight
            sizes[node] += 1
            parents[node], parent = parent, node
    siblings = Counter(parents.values())
    discounts = {ROOT: 1.0}
    for node, parent in parents.items():  # a parent comes before its children
        step = 1 if parent == ROOT else siblings[parent] ** _SIBLING_EXPONENT
        discounts[node] = 1 if node in roots else discounts[parent] * step

    def priority(node: str) -> tuple[float, int, str]:
        is_file = not node.endswith("/")
        return -totals[node] * discounts[node] * _FILE_DISCOUNT**is_file, len(node), node

    left = Counter({ROOT: len(weights)})  # how many paths each chosen part still holds

    def holder_of(node: str) -> str:
        return next(each for each in (*reversed([*_ancestry(node)]), ROOT) if each in left)

    # A folder stands for its only file.
    nodes = (n for n, up in parents.items() if n.endswith("/") or siblings[up] > 1 or up == ROOT)
    for node in sorted(nodes, key=priority):
        holder = holder_of(node)
        inner = (count for part, count in left.items() if part.startswith(node))
        taken = sizes[node] - sum(inner) * node.endswith("/")
        if 0 < taken < left[holder] and len(+left) == limit:
            break
        left[holder] -= taken
        left[node] = taken
    parts: dict[str, list[str]] = defaultdict(list)
    for path in weights:
        parts[holder_of(path)].append(path)
    return parts


def _ancestry(path: str) -> Iterator[str]:
    """The folders above a path, outermost first, and then the path."""
    yield from accumulate(f"{name}/" for name in path.split("/")[:-1])
    yield path


def lowest_first(imports: Mapping[str, Counter[str]]) -> list[str]:
    """Order parts so that few imports point upward. Real code has cycles, so some will."""
    left, order = sorted(imports), []

    def upward_share(part: str) -> float:
        out = sum(imports[part][other] for other in left)
        return out / (out + sum(imports[other][part] for other in left) or 1)

    while left:
        order.append(min(left, key=upward_share))
        left.remove(order[-1])
    return order
