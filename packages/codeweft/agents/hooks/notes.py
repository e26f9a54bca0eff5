"""Hook messages about notes: the note that answers a prompt, and a reminder to write one."""

import re
from collections.abc import Iterator

from codeweft.agents.hooks.event import HookEvent, Topic
from codeweft.index.index import generation_of
from codeweft.notes.records import Note
from codeweft.notes.requests.recall import recall
from codeweft.notes.requests.session import NotesSession, notebooks_of, notes_session
from codeweft.notes.settings import settings
from codeweft.render.budget import quote
from codeweft.render.results.notes import QUOTED
from codeweft_model.errors import CodeweftError

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")
_MAX_SENTENCES, _MAX_PROMPT = 4, 2_000
_MAX_BODY = 220  # characters


def strong_notes(hook: HookEvent) -> Iterator[Topic]:
    """A prompt often mixes a question with instructions, so each sentence is tried alone."""
    context, prompt = hook.context, hook.payload.prompt.strip()[:_MAX_PROMPT]
    sentences = [each for each in _SENTENCE_END.split(prompt) if each.strip()][:_MAX_SENTENCES]

    def strong(session: NotesSession) -> list[Note]:
        results = (recall(session, each, "match", 1, is_asked=False).result for each in sentences)
        return [result.notes[0] for result in results if result.grade == "STRONG"]

    try:
        has_notes = any(notebook.exists() for notebook in notebooks_of(context.root))
        notes = notes_session(context, strong, with_meaning=True) if sentences and has_notes else []
    except CodeweftError:  # the other messages need no notes
        return
    for note in notes:
        body = note.body if len(note.body) <= _MAX_BODY else f"{note.body[:_MAX_BODY]}…"
        lines = {f"note {note.id}": f"{note.id}  {quote(note.title)}"}
        lines |= {f"note {note.id} body": f"> {' '.join(body.split())}"} if body else {}
        yield Topic(f"codeweft: a note that fits the prompt ({QUOTED}):", lines)


def proposal(hook: HookEvent) -> Iterator[Topic]:
    """Only if the user has asked for it. It comes again only after an edit, so it cannot loop."""
    if settings().propose and not hook.payload.fields.get("stop_hook_active"):
        text = (
            "If you worked out a reason, a trap or a decision that the code does not "
            "show, propose it to the user as a note: `codeweft notes recall TOPIC`, then "
            "`codeweft notes add --title T --body B --about SYMBOL`. If not, just finish."
        )
        key = f"propose a note {generation_of(hook.context.graph)}"
        yield Topic("codeweft: the user has asked for this reminder:", {key: text})
