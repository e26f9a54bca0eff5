"""Runs the Markdown suites beside this file.

A `##` heading starts a small application, as in `tests/languages/`. Its block named `expected`
lists every route as `ROUTE -> HANDLER`, and every request as `SENDER => ROUTE`. A guess
ends in `?`.
"""

from pathlib import Path

import pytest

from languages.suites import FILE, Project, exported


def applications():
    for suite in sorted(Path(__file__).parent.glob("*.md")):
        for section in suite.read_text(encoding="utf-8").split("\n## ")[1:]:
            yield Project(f"{suite.stem}: {section.splitlines()[0]}", dict(FILE.findall(section)))


def links(root):
    records, _ = exported(root)
    names = {r["id"]: r["name"] for r in records if r["record"] == "node"}
    edges = [r for r in records if r["record"] == "edge" and r["kind"] in ("handles", "requests")]
    handled = {edge["from"] for edge in edges if edge["kind"] == "handles"}
    routes = {r["id"] for r in records if r["record"] == "node" and r["kind"] == "route"}
    arrows = {"handles": "->", "requests": "=>"}
    return sorted(
        {names[route] for route in routes - handled}
        | {
            f"{names[e['from']]} {arrows[e['kind']]} {names[e['to']]}"
            + "?" * (e["basis"] == "guess")
            for e in edges
        }
    )


@pytest.mark.parametrize("application", list(applications()), ids=lambda each: each.name)
def test_an_application_has_exactly_the_routes_and_requests_that_it_lists(application, tmp_path):
    files = dict(application.files)
    expected = sorted(files.pop("expected").splitlines())
    Project(application.name, files).write(tmp_path)
    found = links(tmp_path)
    assert found == expected, (
        f"missing {set(expected) - set(found)}, extra {set(found) - set(expected)}"
    )
