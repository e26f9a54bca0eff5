"""A lazily loaded call graph, read from the store in batches."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from codeweft.query.context import QueryContext
from codeweft.query.graph.traversal import HIERARCHY, MODULES, Walk
from codeweft.store.graph.records import Link, Node
from codeweft.store.graph.schema import TEXT
from codeweft_model.graph import TYPE_KINDS, EdgeKind

_HUB = 24  # a function with more callers than this is a hub, and they are not followed
_DEPTH = 2
_DECAY = 0.7
_SHARING = 0.7  # a function's work is divided by its caller count to this power
_MUCH_WORK, _WORK = 400, 0.7  # a weight is the lines that run, up to this many, to this power
_UNPROVEN_WEIGHT = 0.6
_MIN_GROUP = 8
_INDIRECT: list[EdgeKind] = ["dispatches", "references"]

_Neighbours = dict[int, dict[int, list[Link]]]


def confidence(links: list[Link]) -> float:
    """The weight of a call: below 1 if it is only a guess, or a function passed as a value."""
    return (
        1 if any(e.basis != "guess" and e.kind != "references" for e in links) else _UNPROVEN_WEIGHT
    )


class CallGraph:
    """Calls between node numbers, including dispatch, guesses and functions passed as values."""

    def __init__(self, context: QueryContext, roles: set[str | None]) -> None:
        self._context = context
        self._roles = roles
        self._down = Walk(context, True, "execution")
        self._up = Walk(context, False, "execution")
        self._callees: _Neighbours = {}
        self._callers: _Neighbours = {}
        self._users: dict[int, int] = {}
        self._using_files: dict[int, int] = {}
        self._weights: dict[int, float] = {}
        self._guessed_users: dict[int, set[int]] = defaultdict(set)

    def callees(self, numbers: Iterable[int]) -> _Neighbours:
        numbers = list(numbers)
        if new := {n for n in numbers if n not in self._callees}:
            self._callees |= {number: {} for number in new}
            for link in self._filtered(self._down.links(new)):
                self._callees[link.source].setdefault(link.target, []).append(link)
        return {number: self._callees[number] for number in numbers}

    def next_from(self, number: int, arrival: Collection[Link] = ()) -> dict[int, list[Link]]:
        """A function's callees, without the overrides and callbacks that `arrival` rules out."""
        [callees] = self.callees([number]).values()
        return {
            n: links for n, links in callees.items() if self._down.can_follow(arrival, links[0])
        }

    def callers(self, numbers: Iterable[int]) -> _Neighbours:
        """The callers of each function. A hub gets none."""
        users = self.users(numbers)
        if new := {n for n in users if n not in self._callers}:
            self._callers |= {number: {} for number in new}
            few = self._context.nodes(number for number in new if users[number] <= _HUB)
            sites = self._context.graph.guessable_sites((node.name for node in few), self._roles)
            links = self._up.links([node.number for node in few])
            links += self._down.guesser.links(sites)
            # Skip dispatch from an interface method that nothing in the repository calls.
            bases = self.users(link.source for link in links if link.kind == "dispatches")
            links = [e for e in links if e.kind != "dispatches" or bases[e.source]]
            for link in self._filtered([link for link in links if link.target in new]):
                self._callers[link.target].setdefault(link.source, []).append(link)
        users = self.users(users)
        return {n: self._callers[n] if count <= _HUB else {} for n, count in users.items()}

    def users(self, numbers: Iterable[int]) -> dict[int, int]:
        """How many symbols outside the tests use each, with the guesses seen so far."""
        numbers = list(numbers)
        if new := {n: 0 for n in numbers if n not in self._users}:
            self._users |= new | self._context.graph.dependants(new, HIERARCHY | MODULES)
        return {n: self._users[n] + len(self._guessed_users.get(n, ())) for n in numbers}

    def has_hub(self, numbers: Iterable[int]) -> bool:
        return any(count > _HUB for count in self.users(numbers).values())

    def dispatch_groups(self, numbers: Iterable[int]) -> dict[int, int]:
        """Map each function that is one of many overrides or handlers to its base or table."""
        links = self._context.graph.links_to(numbers, _INDIRECT)
        links = [link for link in links if self.may_run(self._context.node(link.source))]
        sizes = {
            number: sum(each[0].kind in _INDIRECT for each in callees.values())
            for number, callees in self.callees({link.source for link in links}).items()
        }
        links.sort(key=lambda link: sizes[link.source])
        return {link.target: link.source for link in links if sizes[link.source] >= _MIN_GROUP}

    def using_files(self, numbers: Iterable[int]) -> dict[int, int]:
        """How many other files refer to each, tests and examples included."""
        numbers = list(numbers)
        if new := {n: 0 for n in numbers if n not in self._using_files}:
            self._using_files |= new | self._context.graph.users(new)
        return {number: self._using_files[number] for number in numbers}

    def weights(self, numbers: Iterable[int]) -> dict[int, float]:
        """How much each function matters by the code that it runs."""
        numbers = list(numbers)
        if new := [number for number in numbers if number not in self._weights]:
            work = self._work(new)
            self._weights |= {n: min(lines, _MUCH_WORK) ** _WORK for n, lines in work.items()}
        return {number: self._weights[number] for number in numbers}

    def _work(self, numbers: Iterable[int]) -> dict[int, float]:
        """The lines of code that each function runs. A shared callee is split among its callers."""
        levels = [set(numbers)]
        for _ in range(_DEPTH):
            below = {callee for each in self.callees(levels[-1]).values() for callee in each}
            levels.append({n for n, count in self.users(below).items() if count <= _HUB})
        shares: dict[int, float] = {}
        for level in reversed(levels):
            work = {
                node.number: node.lines
                + _DECAY * sum(shares.get(n, 0) for n in self._callees.get(node.number, ()))
                for node in self._context.nodes(level)
            }
            shares = {
                n: work[n] / max(1, count) ** _SHARING for n, count in self.users(level).items()
            }
        return work

    def _filtered(self, links: list[Link]) -> list[Link]:
        links = [link for link in links if link.source != link.target]
        links = [link for link in links if link.manner != "compare"]
        endpoints = self._context.nodes(
            {end for link in links for end in (link.source, link.target)}
        )
        wanted = {node.number for node in endpoints if self.may_run(node)}
        links = [link for link in links if link.source in wanted and link.target in wanted]
        # A getter and its setter are one node, so reading a property may not run all its accesses.
        accessors = {node.number for node in endpoints if node.kind == "property"}
        trivial = {node.number for node in endpoints if node.kind == "property" and node.lines == 1}
        links = [
            link
            for link in links
            if link.kind != "accesses" or not (link.source in accessors or link.target in trivial)
        ]
        # A handler is entered by its route, and not from the function that registers it.
        passed = {link.target for link in links if link.kind == "references"}
        routed = {link.target for link in self._context.graph.links_to(passed, ["handles"])}
        links = [link for link in links if link.kind != "references" or link.target not in routed]
        for link in links:
            if link.basis == "guess":
                self._guessed_users[link.target].add(link.source)
        return links

    def may_run(self, node: Node) -> bool:
        """Tests may stand in a source file, and so may a namespace of them."""
        is_code = node.kind not in TYPE_KINDS and node.kind != "namespace"
        is_ours = node.role in self._roles or (node.role == "generated" and self._is_client(node))
        is_ours |= node.kind == "table" and node.role == TEXT  # a schema is plain text
        return is_code and is_ours and not node.is_test

    def _is_client(self, node: Node) -> bool:
        """A generated function that sends a request joins a front end to its back end."""
        return bool(self._context.graph.links_from([node.number], ["requests"]))
