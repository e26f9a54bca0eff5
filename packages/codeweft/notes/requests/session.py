"""The notes of the repository and the active profile, opened with the graph for one request."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from codeweft.notes.anchors.tracking import AnchorTracker, TrackedAnchor
from codeweft.notes.indexing.embedder_setup import chosen_embedder
from codeweft.notes.note import Note as StoredNote
from codeweft.notes.profiles import in_use
from codeweft.notes.records import Note
from codeweft.notes.storage.collection import NoteCollection, with_collection
from codeweft.notes.storage.notebook import Notebook
from codeweft.query.context import QueryContext
from codeweft.query.graph.traversal import with_members
from codeweft.query.paths import Folder
from codeweft.query.records import cite
from codeweft.store.graph.records import Node
from codeweft.store.notes import numbers_of
from codeweft.workspace.root import OUR_FOLDER
from codeweft_model.errors import CodeweftError, UsageError

if TYPE_CHECKING:
    from codeweft.notes.indexing.embedder import Embedder

T = TypeVar("T")

_FEW = 200  # with more nodes than this, `could_be` is slower than `follow`


class NotesSession:
    def __init__(
        self, context: QueryContext, collection: NoteCollection, notebooks: list[Notebook]
    ) -> None:
        self.context = context
        self.collection = collection
        self.tracker = AnchorTracker(context)
        self._notebooks = {notebook.profile: notebook for notebook in notebooks}

    def notebook_of(self, note: StoredNote) -> Notebook:
        return self._notebooks[note.profile]

    def notebook(self, personal: bool) -> Notebook:
        if found := [book for name, book in self._notebooks.items() if bool(name) == personal]:
            return found[0]
        raise UsageError("no profile is in use. Run `codeweft notes profile use NAME`.")

    def followed(self, note: StoredNote) -> list[TrackedAnchor]:
        return [self.tracker.follow(handle, note.seen.get(handle)) for handle in note.about]

    def record(self, note: StoredNote, via: str = "") -> Note:
        anchors = [each.record for each in self.followed(note)]
        return Note(
            note.id,
            note.title,
            note.body,
            list(note.keywords),
            anchors,
            any(anchor.state in ("stale", "gone") for anchor in anchors),
            list(note.supersedes),
            [each.id for each in self.collection.successors(note)],
            note.profile,
            note.source,
            note.created,
            via,
        )

    def on(self, places: Sequence[Node | Folder], inside: bool) -> dict[StoredNote, str]:
        """The notes about some places, each with its subject's label. `inside` adds members."""
        labels, nodes = dict[StoredNote, str](), list[Node]()
        for place in places:
            if isinstance(place, Folder):
                label = f"{place.path or '.'}/"
                labels |= dict.fromkeys(self.collection.linked("about", [label]), label)
            nodes += place.files if isinstance(place, Folder) else [place]
        if inside:
            noted = {handle.partition("#")[0] for handle in self._handles}
            outer = [node for node in nodes if node.path in noted or self._lost]
            nodes += (member for node in outer for member in with_members(self.context, node))
        about = self.about(nodes)
        for node in nodes:
            for note in about.get(node, ()):
                labels.setdefault(note, cite(node).label)
        return labels

    def about(self, nodes: Collection[Node]) -> dict[Node, list[StoredNote]]:
        """The notes about each node, including notes that still store an older id for it."""
        if not (wanted := set(nodes)):
            return {}
        files = {node.path for node in wanted}
        near = {handle for handle in self._handles if handle.partition("#")[0] in files}
        handles = near | self._lost | {node.id for node in wanted}
        found: dict[Node, list[StoredNote]] = defaultdict(list)
        for note in self.collection.linked("about", handles):
            for handle in filter(handles.__contains__, note.about):
                pin = note.seen.get(handle)
                if len(wanted) > _FEW or self.tracker.could_be(handle, pin, wanted):
                    place = self.tracker.follow(handle, pin).place
                    if isinstance(place, Node) and place in wanted and note not in found[place]:
                        found[place].append(note)
        return found

    @cached_property
    def _handles(self) -> set[str]:
        return set(self.collection.link_counts("about"))

    @cached_property
    def _lost(self) -> set[str]:
        """The stored handles that match no current symbol id."""
        return self._handles - numbers_of(self.context.graph, self._handles).keys()


def notebooks_of(root: str | Path) -> list[Notebook]:
    return list(filter(None, [Notebook(Path(root, OUR_FOLDER)), in_use()]))


def notes_session(
    context: QueryContext, work: Callable[[NotesSession], T], with_meaning: bool = False
) -> T:
    """Call `work` with a session. It is retried if a notes index turns out to be damaged."""
    if context.snapshot:
        raise CodeweftError("a snapshot holds no notes. Ask in a checkout.")
    notebooks = notebooks_of(context.root)
    is_needed = with_meaning and any(notebook.exists() for notebook in notebooks)
    embedder = _embedder(context) if is_needed else None
    return with_collection(
        notebooks, lambda collection: work(NotesSession(context, collection, notebooks)), embedder
    )


def _embedder(context: QueryContext) -> "Embedder | None":
    try:
        return chosen_embedder()
    except CodeweftError as error:
        context.notes.append(f"only words were compared, since {error}")
        return None
