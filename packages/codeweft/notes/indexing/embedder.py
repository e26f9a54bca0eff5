"""Sentence embeddings from an ONNX model. Only this module needs the `embed` extra."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

# ONNX Runtime sends telemetry unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from codeweft.notes.note import Draft

Floats = NDArray[np.floating]
Key = tuple[str, str]

_MAX_TOKENS = 256
_PASSAGE, _MAX_PASSAGES = 80, 16  # words in a passage, and passages embedded per note
_SCALE = 127  # vectors are stored as int8
_BLOCK = 512  # rows that are multiplied at once
# Models differ in their baseline similarity, which these unrelated sentences measure.
_UNRELATED = (
    "The build fails when the cache is empty.",
    "Who brings the soup on Sunday?",
    "Invoices are sent monthly.",
    "How do glaciers form?",
)


class Embedder:
    def __init__(self, folder: Path, model: Path) -> None:
        info = model.stat()
        self.identity = f"{model!a} {info.st_size} {info.st_mtime_ns}"
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # one short text at a time gains nothing from more
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._takes_first = _pools_first_token(folder)
        unrelated = self.embed(_UNRELATED)
        self._width = unrelated.shape[1]
        pairs = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)]
        self._floor = float(pairs.mean())

    def embed(self, texts: Sequence[str]) -> Floats:
        """Embed texts one at a time, since a quantised model's output depends on the batch."""
        return np.stack([self._embed(text) for text in texts])

    def similarity(self, rows: Floats, others: Floats) -> Floats:
        """Pairwise similarity: about 0 for unrelated texts, and 1 for identical ones."""
        return (rows @ others.T - self._floor) / (1 - self._floor)

    def worst_match(self, words: Sequence[str], others: Sequence[str]) -> float:
        """The lowest similarity between any of `words` and its best match in `others`."""
        scores = self.similarity(self.embed(words), self.embed(others or [""]))
        return float(scores.max(axis=1).min())

    def packed(self, note: Draft) -> bytes:
        return np.rint(self.embed(list(_passages(note))) * _SCALE).astype(np.int8).tobytes()

    def unpacked(self, packed: dict[Key, bytes]) -> "Vectors":
        rows = np.frombuffer(b"".join(packed.values()), np.int8).reshape(-1, self._width)
        counts = np.fromiter(map(len, packed.values()), np.int64) // self._width
        return Vectors(self, list(packed), rows, np.cumsum(counts) - counts)

    def _embed(self, text: str) -> Floats:
        limit = Truncation(max_length=_MAX_TOKENS)
        tokens = self._tokenizer.encode(text, padding=None, truncation=limit)
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
        vector: Floats = self._session.run(None, inputs)[0][0].astype(np.float32)
        if vector.ndim > 1:  # one for each token
            vector = vector[0] if self._takes_first else vector.mean(axis=0)
        return vector / np.float32(np.linalg.norm(vector) or 1)


class Vectors:
    """The vectors of all notes. Each note has one for its title, then one for each passage."""

    def __init__(
        self, embedder: Embedder, keys: list[Key], rows: NDArray[np.int8], starts: NDArray[np.int64]
    ) -> None:
        self._embedder = embedder
        self._keys = keys
        self._rows = rows
        self._starts = starts

    def similarity_to_text(self, text: str) -> dict[Key, float]:
        """The similarity of each note's best passage to a text."""
        scores = self._scores(self._rows, text)
        best = np.maximum.reduceat(scores, self._starts)
        return dict(zip(self._keys, best.tolist(), strict=True))

    def similarity_of_parts(self, key: Key, text: str) -> tuple[float, float]:
        """The similarity of one note's title, and of its best passage, to a text."""
        at = self._keys.index(key)
        start, stop = [*self._starts[at : at + 2], None][:2]
        title, *passages = self._scores(self._rows[start:stop], text).tolist()
        return title, max(passages)

    def similarity_to_note(self, note: Draft) -> dict[Key, float]:
        """The similarity of each note's first passage to that of a draft."""
        scores = self._scores(self._rows[self._starts + 1], list(_passages(note))[1])
        return dict(zip(self._keys, scores.tolist(), strict=True))

    def alike(self, least: float) -> Iterator[tuple[Key, Key, float]]:
        """The pairs of notes whose first passages have a similarity of at least `least`."""
        firsts = self._rows[self._starts + 1].astype(np.float32) / _SCALE
        for start in range(0, len(firsts), _BLOCK):
            scores = self._embedder.similarity(firsts[start : start + _BLOCK], firsts[start:])
            for row, column in np.argwhere(np.triu(scores >= least, 1)).tolist():
                pair = self._keys[start + row], self._keys[start + column]
                yield *pair, min(1, float(scores[row, column]))

    def _scores(self, rows: NDArray[np.int8], text: str) -> Floats:
        vector = self._embedder.embed([text]) / _SCALE
        blocks = (rows[at : at + _BLOCK].astype(np.float32) for at in range(0, len(rows), _BLOCK))
        return np.concatenate([self._embedder.similarity(block, vector)[:, 0] for block in blocks])


def _passages(note: Draft) -> Iterator[str]:
    words = note.body.split()[: _PASSAGE * _MAX_PASSAGES]
    yield note.title
    for start in range(0, len(words) or 1, _PASSAGE):
        yield " ".join([f"{note.title}.", *words[start : start + _PASSAGE]])


def _pools_first_token(folder: Path) -> bool:
    path = folder / "1_Pooling" / "config.json"
    return path.is_file() and bool(json.loads(path.read_bytes()).get("pooling_mode_cls_token"))
