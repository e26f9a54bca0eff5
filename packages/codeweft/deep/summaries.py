"""Asking for the summaries of files and symbols, and saving them where queries find them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from codeweft.deep.chunks import Chunk, chunks_of
from codeweft.deep.llm.client import Client
from codeweft.deep.llm.prompts import TEXT, BadReplyError, Call, clipped, prose, record
from codeweft.deep.llm.response_cache import Answer, Answers
from codeweft.deep.sources import File, Subject
from codeweft.query.summaries import SUMMARIES, FileSummaries, StoredSummary
from codeweft.store.tokenizer import stems
from codeweft.workspace.concept_pages import text_hash
from codeweft.workspace.files.atomic_write import write_whole
from codeweft.workspace.state import state_folder

_FILE_LENGTH, _SYMBOL_LENGTH = 400, 200  # characters
_MAX_CRUX_LINES, _MAX_CRUX_LENGTH = 8, 1_000
_MIN_QUOTE = 12  # characters, unless it is a whole line
_MAX_SUBJECTS = 24
# Tokens: of the instructions, of asking about one symbol, and of the room for its answer.
_INSTRUCTIONS, _ASKING, _ANSWERING = 400, 80, 160

_SUMMARY = '"summary": one or two sentences on what this {} is for and how it does it.'
_SYMBOLS = """\
Each key below holds an object about that symbol, with "summary", one short sentence on what it \
does, and "crux", the 1 to 5 consecutive lines of it that carry its logic, copied exactly:"""


class Summarizer:
    def __init__(self, client: Client, answers: Answers) -> None:
        self._client = client
        self._answers = answers
        self.misquoted = 0  # cruxes that were not in the source

    def summarize(self, stage: str, files: list[File]) -> None:
        self._client.ask(
            stage, lambda: (call for file in files for call in self._chunk_calls(file))
        )
        self._client.ask(stage, lambda: filter(None, map(self._file_call, files)))

    def _chunks(self, file: File) -> list[Chunk]:
        subjects = min(self._client.reply_room // _ANSWERING, _MAX_SUBJECTS)
        room = self._client.prompt_room - _INSTRUCTIONS - _ASKING * subjects
        return list(chunks_of(file, room, subjects))

    def _chunk_calls(self, file: File) -> Iterator[Call]:
        answers, chunks = self._answers, self._chunks(file)
        for chunk in chunks:
            key = file.hash if len(chunks) == 1 else _key(chunk)
            subjects = [each for each in chunk.subjects if each.hash not in answers]
            if subjects or not (file.hash in answers or key in answers):
                yield self._chunk_call(file, chunk, key, subjects)

    def _chunk_call(self, file: File, chunk: Chunk, key: str, subjects: list[Subject]) -> Call:
        is_whole = key == file.hash
        label = file.path if is_whole else f"{file.path}:{chunk.lines.start}-{chunk.lines[-1]}"
        asked = {f"s{number}": subject for number, subject in enumerate(subjects, 1)}
        names = [f'"{name}": {s.node.kind} {s.node.qualified}' for name, s in asked.items()]
        prompt = [
            f"File: {label}\n<source>\n{chunk.text}\n</source>\n\nReply with these keys.",
            _SUMMARY.format("file" if is_whole else "part of the file"),
            *([_SYMBOLS, *names] if names else []),
        ]
        schema = record(summary=TEXT, **dict.fromkeys(asked, record(summary=TEXT, crux=TEXT)))

        def accept(reply: dict[str, Any]) -> None:
            evidence = "\n".join([file.path, *file.lines])
            missing = [
                subject.node.qualified
                for name, subject in asked.items()
                if not self._keep_symbol(file, subject, reply.get(name), evidence)
            ]
            if key not in self._answers:
                self._keep(key, reply, evidence)
            if missing:
                raise BadReplyError(f"the reply has no usable summary of {', '.join(missing)}")

        return Call(label, "\n".join(prompt), schema, accept, (file.path,))

    def _file_call(self, file: File) -> Call | None:
        """A file that was split is summed up from the summaries of its parts."""
        answers = self._answers
        keys = [] if file.hash in answers else list(map(_key, self._chunks(file)))
        if len(keys) < 2 or not all(key in answers for key in keys):
            return None
        room = self._client.prompt_room - _INSTRUCTIONS
        texts = [f"- {answer.text}" for answer in map(answers.get, keys) if answer]
        shown = "\n".join(clipped(text, max(room // len(texts) - 1, 1)) for text in texts)
        prompt = (
            f"File: {file.path}\nIts parts, in order:\n{clipped(shown, room)}\n\n"
            f"Reply with this key.\n{_SUMMARY.format('file')}"
        )
        return Call(
            file.path,
            prompt,
            record(summary=TEXT),
            lambda reply: self._keep(file.hash, reply, "\n".join([file.path, *file.lines])),
        )

    def _keep(self, key: str, reply: dict[str, Any], evidence: str) -> None:
        if not (text := prose(reply.get("summary"), _FILE_LENGTH, evidence)):
            raise BadReplyError("the reply has no usable summary")
        self._answers.add(Answer(key, self._answers.model, text))

    def _keep_symbol(self, file: File, subject: Subject, reply: object, evidence: str) -> bool:
        said = reply if isinstance(reply, dict) else {}
        if not (text := prose(said.get("summary"), _SYMBOL_LENGTH, evidence)):
            return False
        lines = file.lines[subject.node.span.start - 1 : subject.node.span.stop - 1]
        quoted = _quoted(said.get("crux"), lines)
        crux = "\n".join(lines[at] for at in quoted).rstrip()
        self.misquoted += bool(said.get("crux") and not crux)
        self._answers.add(Answer(subject.hash, self._answers.model, text, crux, quoted.start))
        return True


def save(root: Path, files: Iterable[File], answers: Answers) -> None:
    """Write the summaries of the current files. They come from the cache, with no model call."""
    stored = {}
    for file in files:
        hashes = {"": file.hash} | {each.node.qualified: each.hash for each in file.subjects}
        known = {name: answer for name, key in hashes.items() if (answer := answers.get(key))}
        terms, about = stems(answer.text for answer in known.values()), {}
        for name, each in known.items():
            words = " ".join(dict.fromkeys(terms[each.text]))
            about[name] = StoredSummary(
                each.key, each.text, words, each.model, each.crux, each.offset
            )
        if about:
            stored[file.path] = FileSummaries(file.digest, about)
    path = Path(state_folder(root, create=True), SUMMARIES)
    if stored:
        write_whole(path, msgspec.json.encode(stored) + b"\n")
    else:
        path.unlink(missing_ok=True)


def _key(chunk: Chunk) -> str:
    return text_hash(f"part\n{chunk.text}")


def _quoted(quote: object, lines: list[str]) -> range:
    """The lines that contain a quotation, ignoring whitespace. Empty if it is not found."""
    wanted = "".join(quote.split()) if isinstance(quote, str) else ""
    squeezed = ["".join(line.split()) for line in lines]
    is_telling = len(wanted) >= _MIN_QUOTE or (wanted and wanted in squeezed)
    if not is_telling or (at := "".join(squeezed).find(wanted)) < 0:
        return range(0)
    ends = list(accumulate(map(len, squeezed)))
    first, last = bisect_right(ends, at), bisect_left(ends, at + len(wanted))
    found = range(first, min(last + 1, first + _MAX_CRUX_LINES))
    return found if sum(len(lines[line]) for line in found) <= _MAX_CRUX_LENGTH else range(0)
