"""Cluster files that use each other and are close together in the folder tree."""

import heapq
import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

_MAX_GROUPS = 36
_OVERGROWN = 4  # times the mean size
_APART = 0.25  # the factor on a weight for each step between two folders
_ADJACENT = 0.3  # the weight between files that are adjacent by name

Dependencies = dict[tuple[str, str], int]


def groups_of(
    sizes: dict[str, int], dependencies: Dependencies, earlier: Iterable[Collection[str]] = ()
) -> list[list[str]]:
    """Merge the smallest group into its most strongly connected one, until few enough are left.

    `earlier` groups are kept, so that an edit does not reshuffle every page. Each group lists its
    most important files first: those that are large and widely used.
    """
    wanted = min(_MAX_GROUPS, round(1.5 * math.sqrt(len(sizes))), math.ceil(len(sizes) / 2))
    members = {path: [path] for path in sizes}  # by the path that stands for the group
    weights = {path: math.sqrt(size) for path, size in sizes.items()}
    total = sum(weights.values())
    affinities = _affinities(sizes, dependencies)
    kept_groups: set[str] = set()

    def join(kept: str, gone: str) -> None:
        members[kept] += members.pop(gone)
        weights[kept] += weights.pop(gone)
        for other, affinity in affinities.pop(gone).items():
            del affinities[other][gone]
            if other != kept:
                affinities[kept][other] = affinities[other][kept] = (
                    affinities[kept].get(other, 0) + affinity
                )

    for group in earlier:
        own = [path for path in sorted(group) if path in members and path not in kept_groups]
        if own and sum(weights[path] for path in own) <= _OVERGROWN * total / wanted:
            kept_groups.add(own[0])
            for path in own[1:]:
                join(own[0], path)
    smallest = sorted((weights[path], path) for path in members.keys() - kept_groups)
    while smallest and len(members) > wanted:
        weight, path = heapq.heappop(smallest)
        if weight < weights[path]:
            heapq.heappush(smallest, (weights[path], path))
        else:
            pulls = (
                (affinity / math.sqrt(weights[other]), other)
                for other, affinity in affinities[path].items()
            )
            join(max(pulls)[1], path)
    users = Counter(used for _, used in dependencies)
    return [
        sorted(members[group], key=lambda path: (-sizes[path] * math.sqrt(1 + users[path]), path))
        for group in sorted(members)
    ]


def _affinities(paths: Collection[str], dependencies: Dependencies) -> dict[str, dict[str, float]]:
    """The weight between each pair of files. Use of a widely used file weighs less."""
    used = {(a, b): n for (a, b), n in dependencies.items() if a in paths and b in paths}
    users = Counter(b for _, b in used)
    weights = [(a, b, math.sqrt(count / users[b])) for (a, b), count in used.items()]
    by_folder = sorted(paths, key=lambda path: (path.split("/")[:-1], path))
    weights += ((a, b, _ADJACENT) for a, b in pairwise(by_folder))
    affinities: dict[str, dict[str, float]] = defaultdict(dict)
    for a, b, weight in weights:
        affinities[a][b] = affinities[b][a] = affinities[a].get(b, 0) + weight * _APART ** _steps(
            a, b
        )
    return affinities


def _steps(a: str, b: str) -> int:
    shared = posixpath.commonprefix([a, b]).count("/")
    return a.count("/") + b.count("/") - 2 * shared
