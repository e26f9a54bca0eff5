"""All that a program may rely on, a line for each promise. Run it to pin the new ones."""

import inspect
import json
import re
import tempfile
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import click
import msgspec

import codeweft
from codeweft.batch.results import Report
from codeweft.cli.group import codeweft as command
from codeweft.contract import tool, writing
from codeweft.deep.run import Deepened
from codeweft.index.drift import Drift
from codeweft.notes.api import Notes
from codeweft.requests.reports.doctor import Doctor
from codeweft.serve.http.app import ROUTES
from codeweft.serve.tool import Building
from support import printed, write

PINNED = Path(__file__).with_name("surface.txt")
PACKAGES = Path(__file__).parents[1] / "packages"

_ONLY_PRINTED = (Building, Deepened, Doctor, Drift, Report)  # no method or route is typed with them


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def promises():
    seen = set()
    return {
        *_of_command("codeweft", command),
        *_of_schema(f"tool {tool.NAME}", tool.input_schema()),
        *_of_schema(f"tool {writing.NAME}", tool.input_schema(writing.Arguments)),
        *(line for route in ROUTES for line in _of_route(route, seen)),
        *(line for name in codeweft.__all__ for line in _of_name(name, seen)),
        *(line for record in _ONLY_PRINTED for line in _of_type(record, seen)),
        *_of_export(),
        *_variables(),
    }


def _of_command(name, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    words = [each.make_metavar(click.Context(command)) for each in arguments]
    needed = [each.opts[0] for each in command.params if each.required and each not in arguments]
    usage = " ".join(["command", name, *words, *needed])
    yield from (usage, usage.replace("HANDLE...", "HANDLE"))  # what takes several takes one
    for option in (each for each in command.params if each not in arguments):
        values = getattr(option.type, "choices", [""] if option.is_flag else ["VALUE"])
        for flag in (*option.opts, *option.secondary_opts):
            yield from (f"command {name} {flag} {value}".rstrip() for value in values)
    if isinstance(command, click.Group):
        for each in command.list_commands(click.Context(command)):
            yield from _of_command(f"{name} {each}", command.commands[each])


def _of_schema(name, schema):
    for member in schema.get("anyOf", ()):
        yield from _of_schema(f"{name}[{member['properties']['type']['enum'][0]}]", member)
    yield from (f"{name} {value}" for value in schema.get("enum", [schema["type"]]))
    if "items" in schema:
        yield from _of_schema(f"{name}[]", schema["items"])
    if "properties" in schema:
        yield _needs(name, schema.get("required", ()))
        for field, inner in schema["properties"].items():
            yield from _of_schema(f"{name}.{field}", inner)


def _of_route(route, seen):
    name = f"route {route.method} {route.path}"
    yield f"{name} gives {route.status} to {route.scope}"
    if _is_record(route.takes):
        fields = msgspec.structs.fields(route.takes)
        yield _needs(name, [each.encode_name for each in fields if each.required])
        yield from (f"{name} takes {each.encode_name}" for each in fields)
    yield from _of_type(route.gives, seen)


def _of_name(name, seen):
    value = getattr(codeweft, name)
    yield f"python {name}"
    if inspect.isfunction(value):
        yield from _of_function(name, value, seen)
    elif issubclass(value, Exception):
        yield from (f"python {name} is a {base.__name__}" for base in value.__mro__[1:-2])
    else:
        yield from _of_type(value, seen)


def _of_function(name, function, seen):
    given = inspect.signature(function).parameters.values()
    given = [each for each in given if each.name != "self"]
    placed = [each for each in given if each.kind is not each.KEYWORD_ONLY]
    yield _needs(f"python {name}", [each.name for each in given if each.default is each.empty])
    for each in given:
        place = f" in place {placed.index(each) + 1}" if each in placed else ""
        yield f"python {name} takes {each.name}{place}"
    yield from _of_type(get_type_hints(function, localns={"Notes": Notes})["return"], seen)


def _of_type(type_, seen):
    """The records and classes that a value of this type can lead to."""
    for inner in get_args(type_):
        yield from _of_type(inner, seen)
    type_ = get_origin(type_) or type_
    if not isinstance(type_, type) or type_ in seen or not type_.__module__.startswith("codeweft"):
        return
    assert type_.__name__ not in {each.__name__ for each in seen}, "two have this name"
    seen.add(type_)
    if _is_record(type_):
        yield from _of_record(type_, seen)
        return
    for name, member in vars(type_).items():
        if not name.startswith("_"):
            yield from _of_function(
                f"{type_.__name__}.{name}", getattr(member, "fget", member), seen
            )


def _of_record(record, seen):
    config = record.__struct_config__
    if config.tag:
        yield f"record {record.__name__} has the {config.tag_field} {config.tag}"
    for place, field in enumerate(msgspec.structs.fields(record), 1):
        name = f"record {record.__name__}.{field.name}"
        yield name + f" is {field.encode_name} in JSON" * (field.encode_name != field.name)
        if config.array_like:
            yield f"{name} is in place {place} in JSON"
        yield from (f"{name} may be {value}" for value in _literals(field.type))
        yield from _of_type(field.type, seen)


def _literals(type_):
    """Also those in a list, in a union, or among a mapping's keys."""
    if get_origin(type_) is Literal:
        return get_args(type_)
    return [value for inner in get_args(type_) for value in _literals(inner)]


def _of_export():
    """Its records have no types, so they are taken from a sample that has every field."""
    sample = 'import os\ndef test_it():\n    "Doc."\n    os.getcwd()\n'
    with tempfile.TemporaryDirectory() as folder:
        lines = printed("export", write(Path(folder), {"test_a.py": sample})).splitlines()
    for record in map(json.loads, lines):
        yield from (f"export {record['record']}.{field}" for field in record)


def _variables():
    for path in PACKAGES.rglob("*.py"):
        for name in re.findall(r"\bCODEWEFT_[A-Z_]+", path.read_text(encoding="utf-8")):
            yield f"variable {name}"
    for each in command.commands["build"].params:
        if each.envvar:
            yield f"variable {each.envvar}"


def _needs(name, required):
    return f"{name} needs {', '.join(sorted(required)) or 'nothing'}"


def _is_record(type_):
    return isinstance(type_, type) and issubclass(type_, msgspec.Struct)


if __name__ == "__main__":
    lines = sorted(pinned() | promises())
    PINNED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
