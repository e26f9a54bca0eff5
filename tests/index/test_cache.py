"""The cache is damaged, foreign, or cannot be written."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

import codeweft
from codeweft.index.index import Index
from codeweft.store.connection import transaction
from support import (
    PAIR,
    SHOP,
    UNPRIVILEGED,
    at_rest,
    chain,
    cold_export,
    contents,
    data,
    export,
    indexed,
    linux_only,
    on_opening,
    posix_only,
    run,
    write,
)

CACHE = ".codeweft/cache"


def database(root, name):
    [path] = (root / CACHE).glob(f"{name}-*.db")
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def garble(path, start):
    whole = path.read_bytes()
    path.write_bytes(whole[:start] + random.Random(1).randbytes(len(whole) - start))


DAMAGE = {
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "garbage": lambda path: garble(path, 0),
    "garbage-after-a-page": lambda path: garble(path, 4096),
    "garbage-log": lambda path: path.with_name(f"{path.name}-wal").write_bytes(b"?" * 9999),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("name", ["graph", "facts"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_rebuilt(root, name, damage):
    at_rest(write(root, {"go.mod": "module m\n", "a.go": "package m\n\nfunc helper() {}\n"}))
    DAMAGE[damage](database(root, name))
    write(root, {"b.go": "package m\n\nfunc caller() { helper() }\n"})
    assert export(root) == cold_export(root)


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("graph", "DROP TABLE edges"),
        ("graph", "UPDATE meta SET value = x'c1'"),
        ("facts", "UPDATE facts SET body = x'c1'"),
    ],
)
def test_nonsense_in_a_sound_database_is_rebuilt(shop, name, statement):
    execute(database(at_rest(shop), name), statement)
    write(shop, {"new.py": "from shop.cart import Cart\n\nCart().total()\n"})
    assert export(shop) == cold_export(shop)


def test_without_a_refresh_a_damaged_cache_asks_for_a_build(shop):
    DAMAGE["garbage"](database(at_rest(shop), "graph"))
    assert "codeweft build" in run("ask", "--no-refresh", "Cart", shop, status=1).stderr


def test_an_open_repository_outlasts_its_cache(shop):
    repository = codeweft.open(at_rest(shop))
    before = repository.lookup("Cart")
    shutil.rmtree(shop / ".codeweft")
    assert repository.lookup("Cart") == before


@posix_only
@pytest.mark.parametrize("is_first", [True, False])
def test_the_cache_may_be_deleted_in_mid_build(shop, tmp_path, prelude, is_first):
    if not is_first:
        at_rest(shop)
    write(shop, {"new.py": PAIR})
    cache, gone = str(shop / CACHE), str(tmp_path / "gone")
    once = f"os.path.exists({gone!r}) or (os.mkdir({gone!r}), shutil.rmtree({cache!r}))"
    lines = run("export", shop, env=prelude(on_opening("new.py", once))).stdout.splitlines()
    assert os.path.exists(gone)
    assert list(map(json.loads, lines)) == cold_export(shop)


@posix_only
def test_the_cache_may_be_deleted_under_a_writer_that_waits(shop):
    def report(progress):
        if progress.stage.startswith("waiting"):
            shutil.rmtree(shop / ".codeweft")

    with Index(shop).lock("write"):
        assert set(Index(shop, report).refresh().changed) == set(SHOP)


def test_a_cache_that_came_with_the_repository_is_not_believed(shop, tmp_path):
    honest = export(at_rest(shop))
    execute(database(shop, "graph"), "UPDATE nodes SET doc = 'planted'")
    assert export(shop) != honest, "where it was made, the cache is believed"
    assert export(shutil.copytree(shop, tmp_path / "unpacked")) == honest


@posix_only
@pytest.mark.parametrize("link", [".codeweft", CACHE, f"{CACHE}/write.lock", f"{CACHE}/.gitignore"])
def test_nothing_is_written_through_a_link(shop, tmp_path, link):
    outside = write(tmp_path / "outside", {"mine.db": "mine", "cache/mine.db": "mine"})
    before = contents(outside)
    repository = codeweft.open(shop)  # the link may come later, with a change of branch
    (shop / link).parent.mkdir(parents=True, exist_ok=True)
    (shop / link).symlink_to(outside if link in (".codeweft", CACHE) else outside / "mine.db")
    assert repository.build().files == len(SHOP)
    assert contents(outside) == before


@posix_only
def test_a_config_behind_a_link_is_refused(shop, tmp_path):
    (shop / ".codeweft").symlink_to(write(tmp_path / "outside", {"config.toml": "secret = 1"}))
    told = run("build", shop, status=1).stderr
    assert "symbolic link" in told
    assert "secret" not in told


def test_a_file_in_the_way_of_the_cache_is_left_alone(shop):
    assert indexed(write(shop, {".codeweft": "mine"})) == set(SHOP)
    assert (shop / ".codeweft").read_bytes() == b"mine"


@linux_only
@pytest.mark.parametrize("was_indexed", [False, True])
def test_a_read_only_tree_is_indexed_in_the_users_cache(shop, tmp_path, prelude, was_indexed):
    if was_indexed:
        at_rest(shop)
    write(shop, {"new.py": PAIR})
    for path in (shop, *shop.rglob("*")):
        path.chmod(0o555)
    before = contents(shop)
    env = prelude(UNPRIVILEGED) | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert str(tmp_path / "cache") in run("build", shop, env=env).stderr
    assert "new.py:6" in run("callers", "helper", shop, env=env).stdout
    run("check", shop, env=env)
    assert contents(shop) == before


@linux_only
def test_with_nowhere_to_write_the_fix_is_named(shop, prelude):
    shop.chmod(0o555)
    env = prelude(UNPRIVILEGED) | {"XDG_CACHE_HOME": str(shop / "cache")}
    told = run("build", shop, env=env, status=1).stderr
    assert "Permission denied" in told
    assert "XDG_CACHE_HOME" in told


@linux_only
def test_a_root_that_cannot_be_entered_is_an_error(shop, prelude):
    shop.chmod(0)
    assert "Permission denied" in run("build", shop, env=prelude(UNPRIVILEGED), status=1).stderr
    shop.chmod(0o755)


@posix_only
@pytest.mark.parametrize("room", [0, 40_000, 150_000])
@pytest.mark.parametrize("flags", [[], ["--rebuild"]], ids=["refresh", "rebuild"])
def test_a_full_disk_leaves_the_last_good_graph(shop, prelude, room, flags):
    good = export(at_rest(shop))
    write(shop, {path: text + f"# {'words ' * 500}\n" for path, text in chain(60).items()})
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    env = prelude(limit) | {"PYTHONDONTWRITEBYTECODE": "1"}
    assert "disk is full" in run("build", shop, *flags, env=env, status=1).stderr
    assert export(shop, "--no-refresh") == good
    assert export(shop) == cold_export(shop)


def test_edits_do_not_pile_up_in_the_cache(shop):
    def versions():
        with closing(sqlite3.connect(database(shop, "facts"))) as connection:
            return connection.execute("SELECT count(*) FROM facts WHERE path = 'a.py'").fetchone()

    for number in range(4):
        assert data("build", write(shop, {"a.py": f"def f{number}(): ...\n"}))["changed"]
    assert versions() == (2,)
    (shop / "a.py").unlink()
    run("build", shop)
    assert versions() == (0,)


def test_an_edit_that_is_undone_is_not_parsed_again(shop, prelude):
    first = {"a.py": "def f():\n    return [g()].pop()\n\ndef g(): ...\n"}
    run("build", write(shop, first))
    run("build", write(shop, {"a.py": "def f(): ...\n"}))
    run("build", write(shop, first), env=prelude("import sys; sys.modules['tree_sitter'] = None"))
    assert export(shop, "--no-refresh") == cold_export(shop)


@posix_only
def test_a_path_too_long_for_sqlite_moves_the_cache(root):
    deep = write(root.joinpath(*["folder" * 20] * 5), SHOP)
    reply = codeweft.open(deep).lookup("add_tax")
    assert reply.result.hits
    assert "too long for SQLite" in reply.audit.notes[0]


def test_a_part_that_sqlite_lacks_is_not_taken_for_damage(tmp_path):
    with (
        pytest.raises(codeweft.CodeweftError, match="with FTS5 and JSON"),
        transaction(tmp_path / "any.db", write=True) as connection,
    ):
        connection.execute("CREATE VIRTUAL TABLE words USING fts99(text)")
