"""Have the model name and explain each group, keeping only what the graph confirms."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest
from textwrap import dedent
from typing import Any, cast, get_args

from codeweft.deep.llm.client import Client
from codeweft.deep.llm.prompts import (
    TEXT,
    BadReplyError,
    Call,
    clipped,
    items_of,
    listed,
    prose,
    record,
)
from codeweft.deep.llm.response_cache import Answer, Answers
from codeweft.deep.sources import Sources
from codeweft.query.concepts import Concept, ConceptLink, Crux, LinkType
from codeweft.workspace.concept_pages import page_path, text_hash

_TITLE_LENGTH, _SUMMARY_LENGTH = 60, 900  # characters
_MAX_FILES, _MAX_SYMBOLS, _MAX_NEIGHBOURS, _MAX_CRUXES = 40, 16, 8, 4
_INSTRUCTIONS = 500  # tokens

_TYPES = get_args(LinkType)
_LINK = record(type=TEXT | {"enum": list(_TYPES)}, to=TEXT)
_SCHEMA = record(title=TEXT, summary=TEXT, symbols=listed(TEXT), links=listed(_LINK))
_REQUEST = f"""\
Reply with these keys.
"title": a name of two to five words for the concept that these files make up.
"summary": three to five sentences on what it is for, and how its files work together.
"symbols": a list of the ids of up to {_MAX_CRUXES} key symbols that best show how it works.
"links": a list with an object for each other group. "to" is that group's name, and "type" says \
what this concept does to that one: {", ".join(_TYPES)}."""


class Pages:
    def __init__(self, sources: Sources, groups: dict[str, list[str]], answers: Answers) -> None:
        """`groups` has the files of each page, the most important first."""
        self._sources, self._groups, self._answers = sources, groups, answers
        home = {path: name for name, paths in groups.items() for path in paths}
        self._uses: dict[str, Counter[str]] = {name: Counter() for name in groups}
        for (user, used), count in sources.dependencies.items():
            if user in home and used in home and home[user] != home[used]:
                self._uses[home[user]][home[used]] += count

    def ask(self, client: Client) -> None:
        def plan() -> Iterator[Call]:
            missing = (name for name in self._groups if self._key(name) not in self._answers)
            return (self._call(name, client.prompt_room - _INSTRUCTIONS) for name in missing)

        client.ask("writing concept pages", plan)

    def answered(self) -> dict[str, tuple[Concept, str]]:
        """The pages that have a response, each with the model that wrote it."""
        found = {name: self._answers.get(self._key(name)) for name in self._groups}
        return {name: (self._concept(name, a), a.model) for name, a in found.items() if a}

    def _concept(self, name: str, answer: Answer) -> Concept:
        cruxes = {id_: each for id_, each in self._symbols(name).items() if each.crux}
        chosen = [id_ for id_ in answer.symbols if id_ in cruxes] or list(cruxes)
        return Concept(
            name,
            answer.title,
            answer.text,
            sources=sorted(self._groups[name]),
            crux=[Crux(i, cruxes[i].text, dedent(cruxes[i].crux)) for i in chosen[:_MAX_CRUXES]],
            # The graph decides whether a link exists. The model only chooses its type.
            links=[
                ConceptLink(cast(LinkType, answer.links.get(other, "uses")), other)
                for other in self._neighbours(name)
            ],
        )

    def _neighbours(self, name: str) -> list[str]:
        return sorted(other for other, _ in self._uses[name].most_common(_MAX_NEIGHBOURS))

    def _symbols(self, name: str) -> dict[str, Answer]:
        """The most used symbol of each file, then the second of each, and so on."""
        ranked = (
            sorted(self._sources.files[path].subjects, key=lambda subject: -subject.users)
            for path in self._groups[name]
        )
        subjects = filter(None, chain.from_iterable(zip_longest(*ranked)))
        known = [(s.node.id, a) for s in subjects if (a := self._answers.get(s.hash))]
        return dict(each for each in known[:_MAX_SYMBOLS] if each[0].isprintable())

    def _sections(self, name: str) -> dict[str, list[str]]:
        paths = self._groups[name][:_MAX_FILES]
        summaries = {path: self._answers.get(self._sources.files[path].hash) for path in paths}
        return {
            "Files": [f"{path}: {a.text}" if a else path for path, a in summaries.items()],
            "Key symbols": [f"{id_}: {answer.text}" for id_, answer in self._symbols(name).items()],
            "Other groups that it uses": self._neighbours(name),
        }

    def _key(self, name: str) -> str:
        """The page's cache key. It ignores order, which alone is not worth a new call."""
        return text_hash("\n".join(["page", *sorted(chain(*self._sections(name).values()))]))

    def _call(self, name: str, room: int) -> Call:
        sections = zip(self._sections(name).items(), (0.55, 0.3, 0.15), strict=True)
        context = "\n\n".join(
            clipped("\n- ".join([f"{title}:", *(lines or ["none"])]), int(share * room))
            for (title, lines), share in sections
        )

        def accept(reply: dict[str, Any]) -> None:
            files = (self._sources.files[path] for path in self._groups[name])
            evidence = "\n".join([context, *("\n".join([f.path, *f.lines]) for f in files)])
            title = prose(reply.get("title"), _TITLE_LENGTH, evidence)
            summary = prose(reply.get("summary"), _SUMMARY_LENGTH, evidence)
            if not (title and summary):
                raise BadReplyError("the reply has no usable title and summary")
            known, others = list(self._symbols(name)), self._neighbours(name)
            symbols = list(dict.fromkeys(i for i in items_of(reply.get("symbols")) if i in known))
            links = {
                link["to"]: link["type"]
                for link in items_of(reply.get("links"))
                if isinstance(link, dict)
                and link.get("to") in others
                and link.get("type") in _TYPES
            }
            key, model = self._key(name), self._answers.model
            self._answers.add(
                Answer(key, model, summary, title=title, symbols=symbols, links=links)
            )

        return Call(page_path(name), f"{context}\n\n{_REQUEST}", _SCHEMA, accept)
