"""The folders that code adds to the import path, worked out from the file's own position."""

import posixpath

from tree_sitter import Node

from codeweft_model.facts import ImportPath
from codeweft_sitter.extract.scopes.scope_tree import Scopes
from codeweft_sitter.extract.syntax.captures import Captures, Match, argument_nodes, children

_ROOT = "/repository/"  # paths are absolute while they are computed, so that `..` can leave it
_MAX_DEPTH = 24
_FILE = ("__file__", "__filename", "import.meta.url", "import.meta.filename")
_FOLDER = ("__dirname", "import.meta.dirname")
_JOINS = (
    *("Path", "PurePath", "abspath", "absolute", "as_posix", "fileURLToPath", "fspath", "join"),
    *("joinpath", "normpath", "realpath", "resolve", "str"),
)


def import_paths(captures: Captures, scopes: Scopes, path: str) -> tuple[ImportPath, ...]:
    paths, found = _Paths(captures, scopes, _ROOT + path), []
    for match in captures.in_order("note.import_path"):
        if (written := paths.of(match.node)) is None:
            continue
        relative = written if written.startswith(_ROOT[:-1]) else written.lstrip("/")
        place = posixpath.normpath(posixpath.join(paths.folder, relative)) + "/"
        if place.startswith(_ROOT):
            alias = captures.text(match["name"]).strip("'\"") if "name" in match.parts else ""
            found.append(ImportPath(alias, place[len(_ROOT) : -1], "last" in match.rule.settings))
    return tuple(found)


class _Paths:
    """Evaluates an expression that builds a path. The result is None if any part is not known."""

    def __init__(self, captures: Captures, scopes: Scopes, file: str) -> None:
        self._captures = captures
        self._scopes = scopes
        self._file = file
        self.folder = posixpath.dirname(file)
        self._known: dict[int, str | None] = {}

    def of(self, node: Node, depth: int = 0) -> str | None:
        if node.id not in self._known and depth < _MAX_DEPTH:
            self._known[node.id] = None  # a variable may be defined by itself
            self._known[node.id] = self._evaluate(node, depth + 1)
        return self._known.get(node.id)

    def _evaluate(self, node: Node, depth: int) -> str | None:
        captures, text = self._captures, self._captures.text(node)
        if text in _FILE or text in _FOLDER:
            return self._file if text in _FILE else self.folder
        if node.type == "string":
            return text[1:-1].replace("\\\\", "/") if text[0] in "'\"" else None
        if text == "os.pardir":
            return ".."
        if node.type in captures.language.names:
            _, bindings = self._scopes.at(node.start_byte).declaring(text)
            value = bindings[0].match.part("value") if len(bindings) == 1 else None
            return self.of(value, depth) if value and not bindings[0].steps else None
        if operator := node.child_by_field_name("operator"):
            operands = [self.of(each, depth) for each in children(node)]
            if operator.type in ("+", "/") and None not in operands:
                return ("/" * (operator.type == "/")).join(filter(None, operands))
            return None
        form = captures.forms.get(node.id)
        return self._form(form, depth) if form else None

    def _form(self, form: Match, depth: int) -> str | None:
        captures, role = self._captures, form.rule.role
        if role == "same":
            return self.of(form["value"], depth)
        if role in ("call", "new"):
            return self._call(form, depth)
        levels = {"parent": 1, "pathname": 0}.get(captures.text(captures.last_name(form.node)))
        if role == "index" and captures.text(captures.last_name(form["object"])) == "parents":
            index = captures.text(children(form.node)[-1])
            levels = int(index) + 1 if len(index) == 1 and index.isdecimal() else None
            form = captures.forms.get(form["object"].id, form)
        if levels is None or form.rule.role != "member":
            return None
        return _above(self.of(form["object"], depth), levels)

    def _call(self, call: Match, depth: int) -> str | None:
        callee = call["callee"]
        name = self._captures.text(self._captures.last_name(callee))
        given = [self.of(each, depth) for each in argument_nodes(call)]
        parts = [each for each in given if each is not None]
        if len(parts) < len(given):
            return None
        if name == "dirname" and parts:
            return _above(parts[0], 1)
        if name == "URL" and len(parts) > 1:
            return posixpath.join(posixpath.dirname(parts[1]), parts[0])
        member = self._captures.forms.get(callee.id)
        receiver = member and member.part("object")
        if own := receiver and self.of(receiver, depth):
            parts.insert(0, own)
        elif name == "joinpath":
            return None
        return "/".join(parts) if parts and name in _JOINS else None


def _above(path: str | None, levels: int) -> str | None:
    return path and posixpath.normpath(posixpath.join(path, *[".."] * levels))
