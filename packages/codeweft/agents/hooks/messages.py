"""The hooks' messages: a map, the symbols that a prompt names, and who depends on an edit."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from codeweft.agents.hooks.event import HookEvent, Topic
from codeweft.agents.hooks.notes import proposal, strong_notes
from codeweft.agents.install.formats import Event
from codeweft.agents.install.instructions import GUIDE
from codeweft.query.context import QueryContext
from codeweft.query.graph.traversal import KINDS, MODULES, Walk
from codeweft.query.records import Relation, cite
from codeweft.query.search import query_text
from codeweft.query.search.mentions import mentions
from codeweft.query.search.ranking import PROSE
from codeweft.render import lines
from codeweft.render.results.impact import command_line
from codeweft.requests.overview import overview
from codeweft.store.graph.records import Link, Node
from codeweft.store.tokenizer import stems
from codeweft_model.errors import CodeweftError
from codeweft_model.graph import DATA_KINDS

_MAX_PARTS, _MAX_MATCHES, _MAX_USERS = 12, 4, 3
_MAX_PROMPT, _HITS = 2_000, 5  # characters; hits that share the room for code
_STRONG = 0.7  # a mention that can mean one file or two
_MAX_COMMAND = 300  # characters; a longer line would be clipped
_MIN_CONTENT_WORDS, _MAX_WORDS = 3, 60
_IN_BACKTICKS = re.compile(r"`([\w$.:#]+)(?:\(\))?`")


def guide(_: HookEvent) -> Iterator[Topic]:
    """Not every subagent is given the project's instructions."""
    title, *rest = filter(None, GUIDE.splitlines())
    yield Topic(title, {f"guide {number}": line for number, line in enumerate(rest)})


def short_map(hook: HookEvent) -> Iterator[Topic]:
    found = overview(hook.context, "layers").result
    parts = sorted(found.layers, key=lambda part: (not part.names, -part.files))[:_MAX_PARTS]
    top = posixpath.commonpath([posixpath.dirname(part.path) for part in parts] or [""])
    rows = {
        f"map {part.path}": lines.joined(part.path.removeprefix(f"{top}/"), " ".join(part.names))
        for part in found.layers
        if part in parts
    }
    files = lines.counted(sum(found.files.values()), "file")
    title = (
        f"codeweft has a graph of this repository's {files}. "
        "The inspect_code_graph tool and the codeweft command answer from it. "
        f"Chief parts{f' of {top}/' if top else ''}, top layer first, with their most used symbols:"
    )
    yield Topic(title, rows)


def named_symbols(hook: HookEvent) -> Iterator[Topic]:
    """Ranking always has a best hit, so only what the prompt spells out or quotes counts."""
    context, prompt = hook.context, hook.payload.prompt.strip()
    strengths = {} if _is_chat(prompt) else mentions(context, prompt, _IN_BACKTICKS.findall(prompt))
    strong = [n for n in sorted(strengths, key=lambda n: -strengths[n]) if strengths[n] >= _STRONG]
    nodes = list(dict.fromkeys(filter(_is_code, [*strong, *_named_in_words(context, prompt)])))
    symbols = map(cite, nodes[:_MAX_MATCHES])
    texts = {s.id: lines.joined(lines.brief(s), lines.gist(s)) for s in symbols}
    yield Topic("codeweft: symbols that the prompt may mean:", texts)


def best_code(hook: HookEvent) -> Iterator[Topic]:
    """The lines of the best hit for a task, only where `lookup` expects them to be enough."""
    from codeweft.requests.lookup.hits import LookupOptions
    from codeweft.requests.lookup.lookup import lookup

    prompt = hook.payload.prompt.strip()[:_MAX_PROMPT]
    if _is_chat(prompt):
        return
    reply = lookup(hook.context, prompt, LookupOptions((), _HITS, "", False, False))
    best = next(iter(reply.result.hits), None)
    if not (best and best.code and reply.next.action == "answer"):
        return
    code = {f"code {best.id} {line}": line for line in lines.numbered(best.code)}
    if _shares_words(prompt, " ".join([best.id, *code.values()])):
        yield Topic(f"codeweft: the best match is {best.label}  {lines.extent(best)}", code)


def _shares_words(prompt: str, code: str) -> bool:
    """A hit can stand out from the others by one chance word, so a few are needed."""
    asked = stems(query_text.significant(query_text.words_of(prompt)))
    known = set().union(*stems(query_text.words_of(code)).values())
    shared = sum(not known.isdisjoint(each) for each in asked.values())
    return shared >= min(_MIN_CONTENT_WORDS, len(asked))


def _is_chat(prompt: str) -> bool:
    """Such as "continue" or "are you sure?", which some name or message will match by chance."""
    words = [word.strip(",.?!/").replace("'", "") for word in prompt.split()]
    is_plain = all(word.isalpha() and word[1:] == word[1:].lower() for word in words)
    return (
        is_plain
        and len(query_text.significant([word.lower() for word in words])) < _MIN_CONTENT_WORDS
    )


def _is_code(node: Node) -> bool:
    return node.role == "source" and node.family != PROSE and node.kind != "file"


def _named_in_words(context: QueryContext, prompt: str) -> Iterator[Node]:
    """Such as `save_session` for "save the session", if little else has that name."""
    words = query_text.significant(re.findall(r"\w+", prompt.lower()[:_MAX_PROMPT]))[:_MAX_WORDS]
    runs = (words[i : i + size] for size in (3, 2) for i in range(len(words) - size + 1))
    for run in runs:
        nodes = [node for joint in ("_", "") for node in context.graph.named(joint.join(run))]
        nodes = [node for node in nodes if _is_code(node) and node.kind not in DATA_KINDS]
        yield from nodes if len(nodes) <= 2 else ()


def dependants(hook: HookEvent) -> Iterator[Topic]:
    from codeweft.requests.changes.changes import ChangesOptions, changes

    context, graph = hook.context, hook.context.graph
    files = graph.files_at(hook.edited).values()
    try:
        found = changes(context, hook.index, ChangesOptions(None, None, 1, False)).result
    except CodeweftError:  # there is no commit to compare with
        yield Topic("codeweft: other files use the edited ones:", dict(_of_files(context, files)))
        return
    broken = {
        f"{each.symbol.id} {each.why}": f"{each.symbol.label} ({each.why}): {_some(each.users)}"
        for each in found.broken
        if {each.symbol.file, *(user.symbol.file for user in each.users)} & {*hook.edited}
    }
    yield Topic("codeweft: broken since the last commit:", broken)
    commands = (
        line if len(line) <= _MAX_COMMAND else "the command is long, and `codeweft blast` gives it"
        for line in map(command_line, found.test_commands)
    )
    yield Topic("codeweft: tests that reach the change:", {f"run {c}": c for c in commands})
    walk, texts = Walk(context, forward=False, focus="all"), {}
    nodes = {node.id: node for file in files for node in graph.in_file(file)}
    for change in found.changes:
        node = nodes.get(change.symbol.id)
        links = walk.links([node.number]) if node and change.how != ["added"] else []
        if users := _users(context, [link for link in links if link.kind not in MODULES]):
            symbol, how = change.symbol, ", ".join(change.how)
            texts[f"{symbol.id} {how} {symbol.signature}"] = f"{symbol.label} ({how}): {users}"
    yield Topic("codeweft: changed since the last commit, with the known direct users:", texts)


def _of_files(context: QueryContext, files: Iterable[Node]) -> Iterator[tuple[str, str]]:
    for file in files:
        links = context.graph.links_into(file, KINDS["all"])
        if users := _users(context, [link for link in links if link.path != file.path]):
            yield f"{file.id} edited", f"{file.id}: {users}"


def _users(context: QueryContext, links: list[Link]) -> str:
    users = context.by_end(links, forward=False)
    ranked = sorted(users, key=lambda user: (user.role != "source", user.kind == "file"))
    return _some([context.relation(user, users[user]) for user in ranked])


def _some(users: list[Relation]) -> str:
    more = [f"{len(users) - _MAX_USERS} more"] * (len(users) > _MAX_USERS)
    return "; ".join([*map(lines.caller, users[:_MAX_USERS]), *more])


# Every hook refreshes the index first, which is all that `stop` does by default.
MESSAGES: dict[Event, list[Callable[[HookEvent], Iterator[Topic]]]] = {
    "start": [short_map],
    "subagent": [guide, short_map],
    "prompt": [strong_notes, named_symbols, best_code],
    "edit": [dependants],
    "stop": [proposal],
}
