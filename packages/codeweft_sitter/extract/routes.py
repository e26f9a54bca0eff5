"""The routes of a web application, as nodes such as `GET /books`, and the handler of each."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import Reference
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.scopes.scope_tree import Scopes, SymbolDraft
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.syntax.captures import Captures, Match

_VERB = re.compile("get|post|put|patch|delete|head|options", re.IGNORECASE)
_QUOTES = re.compile(r"""^(?:[A-Za-z@]{0,2}["'`]|:)|["'`]$""")
_SEPARATOR = re.compile(r"[/\\]")
_MAX_MOUNTS = 8
_MAX_NAME = 200


class Routes:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self._captures = captures
        self._scopes = scopes
        self._mounts = captures.in_order("note.mount")
        self._routes = [(match, self._draft(match)) for match in captures.in_order("note.route")]
        self.drafts = [draft for _, draft in self._routes]

    def sites(self, lowering: Lowering, builder: SymbolBuilder) -> Iterator[Reference]:
        for match, draft in self._routes:
            if handler := self._handler(match, lowering):
                name = self._captures.last_name(match.part("action") or handler[1])
                text = self._text(name)
                yield Reference(
                    "handles", handler[0], draft.key, text, "member", *builder.position(name)
                )

    def _draft(self, match: Match) -> SymbolDraft:
        """Create the route's symbol. It includes an anonymous handler, and so owns its calls."""
        where = match.part("path") or match.part("method") or match.node
        handler = match.part("handler")
        is_inline = handler is not None and handler.id in self._scopes.of_node
        draft = SymbolDraft("route", self._name(match)[:_MAX_NAME], where, where, self._scopes.file)
        if handler and is_inline:
            draft.extent = handler
        draft.extent = match.part("body") or draft.extent
        return draft

    def _name(self, match: Match) -> str:
        """A path may start with its method, as in `GET /books`."""
        written, _, path = self._text(match.part("path")).rpartition(" /")
        methods = " ".join([written, *map(self._captures.text, match.parts.get("method", ()))])
        verbs = dict.fromkeys(verb.upper() for verb in _VERB.findall(methods))
        settings = match.rule.settings
        steps = (
            [path.removeprefix("~")] if "absolute" in settings else [*self._prefixes(match), path]
        )
        joined = "/".join(filter(None, (each.strip("/") for each in steps)))
        joined += "/" * (len(path) > 1 and path.endswith("/") and bool(joined))
        method = "|".join(verbs) or settings.get("method") or "ANY"
        return f"{method} /{self._with_tokens_replaced(match, joined)}"

    def _with_tokens_replaced(self, match: Match, path: str) -> str:
        """Replace the rule's `tokens` with the names of the handler and its enclosing type."""
        settings = match.rule.settings
        if tokens := settings.get("tokens"):
            scopes = self._scopes.at(match["declared"].start_byte).outward()
            for token, scope in zip(tokens.split(), scopes, strict=False):
                name = self._text(scope.part("name")).removesuffix(settings.get("suffix") or "")
                path = path.replace(token, name)
        return path

    def _prefixes(self, match: Match) -> list[str]:
        """The path prefixes from a route's enclosing mounts and from its router variable."""
        start, found = match.node.start_byte, list[str]()
        router = self._text(match.part("object"))
        for mount in reversed(self._mounts):
            within = mount.part("within")
            if within and within.start_byte <= start < within.end_byte:
                spelled = mount.rule.settings.get("spelled") or "{}"
                found.append(spelled.replace("{}", self._text(mount.part("path"))))
            elif (
                router and router == self._text(mount.part("name")) and self._reaches(mount, start)
            ):
                found.append(self._text(mount.part("path")))
                router = self._text(mount.part("object"))
        return found[:_MAX_MOUNTS][::-1]

    def _folders(self, controller: Node) -> Iterator[str]:
        """The prefixes that enclosing mounts add to a controller's name."""
        for mount in self._mounts:
            within, folder = mount.part("within"), mount.part("controller")
            if within and folder and within.start_byte <= controller.start_byte < within.end_byte:
                yield self._text(folder)

    def _reaches(self, mount: Match, byte: int) -> bool:
        home = self._scopes.at(mount.node.start_byte)
        return mount.node.start_byte < byte and home in self._scopes.at(byte).outward()

    def _handler(self, match: Match, lowering: Lowering) -> tuple[Ref, Node] | None:
        add = lowering.table.add
        if name := match.part("declared"):
            return lowering.definitions.expression(self._scopes.at(name.start_byte)), name
        action = self._text(match.part("action"))
        if node := match.part("controller"):  # named by convention, as in `admin/books#show`
            settings = match.rule.settings
            written, _, method = self._text(node).replace("@", "#").partition("#")
            ref, action = add(ex.SharedNamespace("")), action or method
            if not _SEPARATOR.match(written):
                written = "/".join([settings.get("under") or "", *self._folders(node), written])
            for part in filter(None, _SEPARATOR.split(written + (settings.get("suffix") or ""))):
                ref = add(ex.Member(ref, part.title().replace("_", "") if part.islower() else part))
        elif (node := match.part("handler")) and node.id not in self._scopes.of_node:
            ref = lowering.value(node)
        else:
            return None
        return add(ex.Member(add(ex.Instance(ref)), action)) if action else ref, node

    def _text(self, node: Node | None) -> str:
        return _QUOTES.sub("", self._captures.text(node)) if node else ""
