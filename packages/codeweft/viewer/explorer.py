"""The terminal explorer."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from rich.syntax import Syntax
from rich.text import Text
from textual import on, work
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Footer, Input, OptionList, Static

from codeweft.api import Repository
from codeweft.query.excerpts import DEFAULT_BUDGET, Excerpt
from codeweft.query.records import Direction, Relation, Reply, Result, Symbol
from codeweft.render.budget import printable
from codeweft.render.lines import place, remark
from codeweft.render.reply import as_text
from codeweft.viewer.answers import shown
from codeweft_model.errors import CodeweftError

R = TypeVar("R", bound=Result)

_HITS, _PACKED = 30, 5
_PAUSE = 0.12  # seconds without a key, after which it searches
_SOURCE_TOKENS = 20_000
_LEAD = 4  # lines shown above a site


class Row(NamedTuple):
    handle: str
    label: str
    where: str
    remark: str = ""
    line: int | None = None  # of the site, if that is in the row's own source


class Listing(NamedTuple):
    title: str
    rows: Sequence[Row] = ()
    audit: str = ""
    highlighted: int = 0


class Explorer(App[None]):
    """Whatever comes from the repository is shown as a `Text`, in which nothing is markup."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #title, #audit { padding: 0 1; }
    #title { text-style: bold; }
    #audit { color: $text-muted; max-height: 3; }
    #rows { width: 2fr; height: 1fr; max-height: 100%; }
    #reader { width: 3fr; padding: 0 1; border: tall $border-blurred; overflow-x: auto; }
    #reader:focus { border: tall $border; }
    #source { width: auto; }
    """
    BINDINGS = [
        Binding("slash", "search", "Search"),
        Binding("down", "list", show=False),
        Binding("c", "step('reverse')", "Callers"),
        Binding("e", "step('forward')", "Callees"),
        Binding("escape,b,backspace", "back_out", "Back"),
        Binding("p", "pack", "Pack"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, repository: Repository, warnings: Sequence[str] = ()) -> None:
        super().__init__()
        self._repository = repository
        self._trail = [Listing("Type a name, or a question", audit="; ".join(warnings))]

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Search")
        yield Static(id="title")
        with Horizontal():
            yield OptionList(id="rows")
            yield VerticalScroll(Static(id="source"), id="reader")
        yield Static(id="audit")
        yield Footer()

    def on_mount(self) -> None:
        self._show()

    @on(Input.Changed)
    @work(exclusive=True, group="search")
    async def _search(self, event: Input.Changed) -> None:
        await asyncio.sleep(_PAUSE)
        if not (query := event.value.strip()):
            self._trail = [Listing("Type a name, or a question")]
        elif reply := await self._ask(lambda: self._repository.lookup(query, limit=_HITS)):
            rows = [Row(hit.id, hit.label, place(hit), hit.kind) for hit in reply.result.hits]
            self._trail = [Listing(f"hits for {query}", rows, _audit(reply))]
        else:
            return
        self._show()

    @on(Input.Submitted)
    def action_list(self) -> None:
        self.query_one(OptionList).focus()

    def action_search(self) -> None:
        self.query_one(Input).focus()

    @on(OptionList.OptionHighlighted)
    @work(exclusive=True, group="source")
    async def _read(self) -> None:
        if not (row := self._row()):
            return
        reply = await self._ask(lambda: self._repository.source(row.handle, budget=_SOURCE_TOKENS))
        if reply and reply.result.excerpts and not reply.audit.cut:
            excerpt = reply.result.excerpts[0]
            above = row.line - excerpt.passages[0].line - _LEAD if row.line else 0
            self._put(_highlighted(excerpt, row.line), above)
        elif reply:
            self._put(Text(as_text(reply)))

    @on(OptionList.OptionSelected)
    def _open(self) -> None:
        self.query_one("#reader").focus()

    @work(exclusive=True, group="step")
    async def action_step(self, direction: Direction) -> None:
        if not (row := self._row()):
            return
        repository, forward = self._repository, direction == "forward"
        reply = await self._ask(
            lambda: repository.trace(row.handle, direction=direction, max_depth=1)
        )
        if reply:
            trace = reply.result
            related = [*(step.relation for step in trace.steps), *trace.tests]
            rows = [_related(each, forward) for each in related]
            for site in trace.possible:
                where = f"{site.file}:{site.line}"
                rows.append(Row(where, site.within, where, f"possibly: {site.reason}", site.line))
            title = f"{'callees' if forward else 'callers'} of {row.label}"
            here = self.query_one(OptionList).highlighted or 0
            self._trail[-1] = self._trail[-1]._replace(highlighted=here)
            self._trail.append(Listing(title, rows, _audit(reply)))
            self._show()
            self.action_list()

    def action_back_out(self) -> None:
        if not self.query_one(OptionList).has_focus:
            self.action_list()
        elif len(self._trail) > 1:
            self._trail.pop()
            self._show()
        else:
            self.action_search()

    @work(exclusive=True, group="source")
    async def action_pack(self) -> None:
        if not (handles := [row.handle for row in self._trail[-1].rows[:_PACKED]]):
            return
        if reply := await self._ask(
            lambda: self._repository.source(handles, budget=DEFAULT_BUDGET)
        ):
            text = as_text(reply)
            self._put(Text(text))
            self.copy_to_clipboard(text)
            self.notify(f"Packed the top {len(handles)}, and sent that to the clipboard.")

    async def _ask(self, request: Callable[[], Reply[R]]) -> Reply[R] | None:
        try:
            return await asyncio.to_thread(request)
        except (CodeweftError, OSError) as error:
            self.query_one("#audit", Static).update(Text(printable(str(error)), "bold red"))
            return None

    def _row(self) -> Row | None:
        rows, at = self._trail[-1].rows, self.query_one(OptionList).highlighted
        return None if at is None else rows[at]

    def _show(self) -> None:
        listing = self._trail[-1]
        titles = " > ".join(each.title for each in self._trail[-3:])
        self.query_one("#title", Static).update(Text(printable(titles)))
        self.query_one("#audit", Static).update(Text(printable(listing.audit)))
        self.workers.cancel_group(self, "source")
        self._put(Text("none known" if listing.audit and not listing.rows else ""))
        options = self.query_one(OptionList).clear_options().add_options(map(_line, listing.rows))
        options.highlighted = listing.highlighted if listing.rows else None

    def _put(self, text: Text, scroll: int = 0) -> None:
        self.query_one("#source", Static).update(text)
        self.query_one("#reader").scroll_to(0, max(scroll, 0), animate=False)


def _audit(reply: Reply[Result]) -> str:
    """Without the cuts for depth and count, since the explorer can always expand further."""
    counted = [cut for cut in reply.audit.cut if cut.count]
    words = shown(replace(reply, audit=replace(reply.audit, cut=counted)))
    return "; ".join(filter(None, (words["audit"], words["reason"])))


def _related(relation: Relation, forward: bool) -> Row:
    symbol, site, how = relation.symbol, relation.sites[0], remark(relation, forward)
    if forward or relation.kind == "dispatches":
        return Row(symbol.id, symbol.label, place(symbol), how)
    return Row(symbol.id, symbol.label, f"{site.file}:{site.line}", how, site.line)


def _line(row: Row) -> Text:
    label, how, where = map(printable, (row.label, row.remark, row.where))
    return Text.assemble((label, "bold"), f"  {how}", (f"\n  {where}" * bool(where), "dim"))


def _highlighted(excerpt: Excerpt, site: int | None) -> Text:
    [passage] = excerpt.passages
    code = "\n".join(map(printable, passage.text.expandtabs(4).split("\n")))
    lexer = Syntax.guess_lexer(excerpt.symbol.file or "")
    lines = Syntax("", lexer, theme="ansi_dark").highlight(code).split(allow_blank=True)
    numbered = (
        Text.assemble((f"{number:5} ", "reverse" if number == site else "dim"), line)
        for number, line in zip(range(passage.line, passage.end_line + 1), lines, strict=False)
    )
    return Text("\n").join([_heading(excerpt.symbol), *numbered])


def _heading(symbol: Symbol) -> Text:
    return Text(printable(f"{symbol.label}  {place(symbol)}"), "bold")
