"""With a real embedder, downloaded by the command that users run."""

import os
import sys
from pathlib import Path

import pytest

from codeweft.notes.indexing.embedder_setup import DEFAULT_MODEL, VARIABLE
from support import printed, run, write

BENCH = Path(__file__).parents[2] / "bench" / "notes.py"
PARAPHRASE = "how are monetary amounts represented"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    if not os.environ.get("CI"):
        pytest.skip("the embedder is downloaded only with CI=true")
    env = {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("data"))}
    run("notes", "embedder", "install", DEFAULT_MODEL, env=env)
    return run("notes", "embedder", "show", env=env).stdout.strip()


def test_meaning_finds_what_words_do_not(model, repository, notes):
    note = notes.add("Money is stored as integer cents", "Floats lost a cent on invoices.").note
    notes.add("Backups run at night")
    assert not repository.recall(PARAPHRASE).result.notes
    printed("notes", "embedder", "install", model)
    assert [each.id for each in repository.recall(PARAPHRASE).result.notes] == [note.id]
    twin = notes.add("We keep money in whole cents", "With floating point, invoices were off.")
    assert [each.id for each in twin.duplicates] == [note.id]
    assert [len(group) for group in notes.consolidate()] == [2]
    printed("notes", "embedder", "off")
    assert not repository.recall(PARAPHRASE).result.notes


def test_it_keeps_its_precision_on_the_tuning_set(model):
    report = run("--tuning", "--embedder", model, program=(sys.executable, BENCH)).stdout
    shares = dict(line.strip().split("  ", 1) for line in report.splitlines()[-6:])
    for name, least in (("STRONG is right", 95), ("answerable: in the top five", 90)):
        assert float(shares[name].rpartition("(")[2].rstrip("%)")) >= least


def test_without_a_usable_model_words_serve_and_the_audit_says_why(
    repository, notes, tmp_path, monkeypatch
):
    note = notes.add("Otters").note
    broken = write(tmp_path / "broken", {"tokenizer.json": "{", "model.onnx": "?"})
    run("notes", "embedder", "install", broken, status=1)
    assert printed("notes", "embedder", "show").startswith("none")
    monkeypatch.setenv(VARIABLE, str(broken))
    reply = repository.recall("otters")
    assert reply.result.notes[0].id == note.id
    assert "only words were compared" in reply.audit.notes[0]


def test_a_missing_extra_is_named(prelude):
    without = prelude("import sys; sys.modules['onnxruntime'] = None")
    assert '".[embed]"' in run("notes", "embedder", "install", env=without, status=1).stderr
