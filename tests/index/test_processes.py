"""Several processes at once, workers, and processes that die."""

import json
import signal
import sys

import pytest

from support import (
    PAIR,
    Gate,
    all_end,
    at_rest,
    chain,
    cold_export,
    data,
    export,
    finish,
    indexed,
    on_opening,
    posix_only,
    run,
    start,
    write,
)

MANY = chain(200)

KILLED_AT = """
import os, pathlib, signal, sys
from codeweft.index.index import Index

root, stage, done = sys.argv[1:]
def report(progress):
    if (progress.stage, progress.done) == (stage, int(done)):
        os.kill(os.getpid(), signal.SIGKILL)
Index(pathlib.Path(root), report).refresh(jobs=2)
"""


class Census:
    """Notes every Python process that starts."""

    def __init__(self, folder):
        self._folder = folder / "processes"
        self._folder.mkdir()
        self.code = f"import os; os.mkdir(os.path.join({str(self._folder)!r}, str(os.getpid())))"

    def pids(self):
        return [int(path.name) for path in self._folder.iterdir()]


@pytest.fixture
def census(tmp_path):
    return Census(tmp_path)


def test_each_of_many_processes_sees_its_own_edit(shop):
    processes = {}
    for name in (f"extra_{n}" for n in range(8)):
        write(shop, {f"{name}.py": f"def {name}(): ...\n"})
        processes[name] = start("ask", "--json", name, shop)
    for name, process in processes.items():
        assert json.loads(finish(process).stdout)["hits"][0]["file"] == f"{name}.py"
    assert export(shop) == cold_export(shop)


def test_a_reader_does_not_wait_and_a_second_writer_finds_the_work_done(shop, tmp_path, prelude):
    before, gate = export(at_rest(shop)), Gate(tmp_path, "new.py")
    first = start("build", "--json", write(shop, {"new.py": PAIR}), env=prelude(gate.code))
    assert gate.is_reached()
    second = start("build", "--json", shop)
    assert export(shop, "--no-refresh") == before
    gate.open()
    assert [json.loads(finish(each).stdout)["changed"] for each in (first, second)] == [1, 0]


@posix_only
@pytest.mark.parametrize("is_first", [True, False], ids=["first", "later"])
@pytest.mark.parametrize(
    ("stage", "done"), [("listing files", 0), ("reading", 100), ("resolving", 200)]
)
def test_a_killed_build_leaves_no_worker_and_no_harm(shop, prelude, census, is_first, stage, done):
    good = None if is_first else export(shop)
    write(shop, MANY | {"shop/prices.py": PAIR})
    program, env = (sys.executable, "-c", KILLED_AT), prelude(census.code)
    run(shop, stage, done, program=program, env=env, status=-signal.SIGKILL)
    assert len(census.pids()) == (3 if done else 1)
    assert all_end(census.pids())
    if good:
        assert export(shop, "--no-refresh") == good
    else:
        assert "no index" in run("export", "--no-refresh", shop, status=1).stderr
    assert export(shop) == cold_export(shop)


@posix_only
def test_a_worker_in_mid_file_does_not_outlive_a_kill(root, tmp_path, prelude, census):
    gate = Gate(tmp_path, "m7.py")
    build = start("build", "--jobs", 2, write(root, MANY), env=prelude(census.code, gate.code))
    assert gate.is_reached()
    build.kill()
    finish(build, -signal.SIGKILL)
    assert all_end(census.pids())


def test_a_rebuild_that_dies_leaves_the_last_good_graph(shop, prelude):
    good = export(shop)
    run("build", "--rebuild", shop, env=prelude(on_opening("prices.py", "os._exit(9)")), status=9)
    assert export(shop, "--no-refresh") == good


def test_a_worker_that_dies_costs_one_file(root, prelude):
    env = prelude(on_opening("m7.py", "os._exit(9)"))
    assert "m7.py" in run("build", "--jobs", 2, write(root, MANY), env=env).stderr
    assert indexed(root, "--no-refresh") == set(MANY) - {"m7.py"}
    assert data("build", "--rebuild", root)["skipped"] == {}


@pytest.mark.parametrize("fault", ["os._exit(9)", "print('A greeting', flush=True)"])
def test_workers_that_cannot_start_are_explained(root, prelude, fault):
    env = prelude(f"import os, sys\nif '-m' in sys.orig_argv: {fault}")
    assert "--jobs 1" in run("build", "--jobs", 2, write(root, MANY), env=env, status=1).stderr


def test_any_number_of_jobs_gives_the_same_graph(shop, prelude, census):
    run("build", "--jobs", 1, write(shop, MANY), env=prelude(census.code))
    alone = export(shop, "--no-refresh")
    assert len(census.pids()) == 1
    run("build", "--jobs", 3, "--rebuild", shop, env=prelude(census.code))
    assert len(census.pids()) == 1 + 4
    assert export(shop, "--no-refresh") == alone


def test_workers_import_nothing_from_the_repository(root):
    write(root, MANY | dict.fromkeys(["pickle.py", "sitecustomize.py"], "raise SystemExit(9)"))
    assert json.loads(run("build", "--json", "--jobs", 2, cwd=root).stdout)["skipped"] == {}


def test_a_script_needs_no_main_guard(root, tmp_path, prelude, census):
    script = "import sys, codeweft\nprint(codeweft.open(sys.argv[1]).build(jobs=2).files)\n"
    program = (sys.executable, write(tmp_path, {"script.py": script}) / "script.py")
    done = run(write(root, MANY), program=program, env=prelude(census.code))
    assert (done.stdout, len(census.pids())) == ("200\n", 3)
