"""The routes for notes, and for the profiles of the user who runs the server."""

from typing import Annotated

from msgspec import Meta

from codeweft.notes.profiles import Archive, Copied, Profile, Profiles
from codeweft.notes.records import Classified, Listed, Note, NoteStats, Recall, Saved
from codeweft.query.records import Reply
from codeweft.serve.http.guards.access import ADMIN, READ, WRITE
from codeweft.serve.http.route import Given, InRoot, Route, Service


class Query(InRoot, frozen=True):
    query: str
    limit: Annotated[int, Meta(ge=1, le=100)] = 8


class Draft(InRoot, frozen=True):
    title: str
    body: str = ""


class NewNote(Draft, frozen=True):
    about: list[str] = []
    keywords: list[str] = []
    supersedes: list[str] = []


class OneNote(InRoot, frozen=True):
    id: str


class OneProfile(Given, frozen=True):
    name: str


class Choice(Given, frozen=True):
    name: str | None


class Removal(OneProfile, frozen=True):
    force: bool = False


class Import(OneProfile, frozen=True):
    archive: Archive


class Merge(OneProfile, frozen=True):
    source: str


def match_note(service: Service, given: Query) -> Reply[Recall]:
    """The one note that fits, graded STRONG or WEAK, or else MISS."""
    return service.repository(given).recall(given.query, mode="match")


def search_notes(service: Service, given: Query) -> Reply[Recall]:
    """The notes that fit, best first."""
    return service.repository(given).recall(given.query, limit=given.limit)


def explore_notes(service: Service, given: Query) -> Reply[Recall]:
    """The notes that fit, and those that they lead to."""
    return service.repository(given).recall(given.query, mode="explore", limit=given.limit)


def classify_note(service: Service, given: Draft) -> Classified:
    """Keywords for a draft, and the notes that say much the same."""
    return service.repository(given).notes.classify(given.title, given.body)


def list_notes(service: Service, given: InRoot) -> Listed:
    """Every note."""
    return service.repository(given).notes.list()


def note_stats(service: Service, given: InRoot) -> NoteStats:
    """Counts of the notes, and of their use."""
    return service.repository(given).notes.stats()


def get_note(service: Service, given: OneNote) -> Note:
    """One note."""
    return service.repository(given).notes.get(given.id)


def add_note(service: Service, given: NewNote) -> Saved:
    """Write a note in the repository."""
    return service.repository(given).notes.add(
        given.title,
        given.body,
        about=given.about,
        keywords=given.keywords,
        supersedes=given.supersedes,
    )


def delete_note(service: Service, given: OneNote) -> Note:
    """Delete a note, and give it as it was."""
    return service.repository(given).notes.delete(given.id)


def list_profiles(service: Service, given: Given) -> list[Profile]:
    """Every profile, and whether it is the one in use."""
    return Profiles().list()


def add_profile(service: Service, given: OneProfile) -> list[Profile]:
    """Make an empty profile."""
    Profiles().add(given.name)
    return Profiles().list()


def use_profile(service: Service, given: Choice) -> list[Profile]:
    """Have every recall read a profile too, or with null none."""
    Profiles().use(given.name)
    return Profiles().list()


def remove_profile(service: Service, given: Removal) -> list[Profile]:
    """Remove a profile. One that holds notes goes only by `force`."""
    Profiles().remove(given.name, force=given.force)
    return Profiles().list()


def export_profile(service: Service, given: OneProfile) -> Archive:
    """A profile's notes, as an archive."""
    return Profiles().export(given.name)


def import_profile(service: Service, given: Import) -> Copied:
    """Add an archive's notes to a profile, which is made if need be."""
    return Profiles().import_(given.name, given.archive)


def merge_profiles(service: Service, given: Merge) -> Copied:
    """Copy the notes of `source` into a profile."""
    return Profiles().merge(given.source, given.name)


ROUTES = [
    Route("POST", "/v1/notes/match", READ, match_note),
    Route("POST", "/v1/notes/search", READ, search_notes),
    Route("POST", "/v1/notes/explore", READ, explore_notes),
    Route("POST", "/v1/notes/classify", READ, classify_note),
    Route("GET", "/v1/stats/notes", READ, note_stats),
    Route("GET", "/v1/notes", READ, list_notes),
    Route("POST", "/v1/notes", WRITE, add_note, 201),
    Route("GET", "/v1/notes/{id}", READ, get_note),
    Route("DELETE", "/v1/notes/{id}", ADMIN, delete_note),
    Route("GET", "/v1/profiles", ADMIN, list_profiles),
    Route("POST", "/v1/profiles", ADMIN, add_profile, 201),
    Route("PUT", "/v1/profile", ADMIN, use_profile),
    Route("GET", "/v1/profiles/{name}", ADMIN, export_profile),
    Route("DELETE", "/v1/profiles/{name}", ADMIN, remove_profile),
    Route("POST", "/v1/profiles/{name}/import", ADMIN, import_profile),
    Route("POST", "/v1/profiles/{name}/merge", ADMIN, merge_profiles),
]
