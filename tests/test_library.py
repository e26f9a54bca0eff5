import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

import codeweft
from codeweft.contract.arguments import REQUESTS
from support import PAIR, at_rest, write


@pytest.fixture
def repository(shop):
    return codeweft.open(shop)


def names(relations):
    return [relation.symbol.name for relation in relations]


def test_the_public_names():
    for name in codeweft.__all__:
        assert getattr(codeweft, name).__name__ == name
        assert name in dir(codeweft)
    assert not hasattr(codeweft, "Index")


def test_there_is_a_method_for_each_request_with_its_fields():
    public = {name for name in vars(codeweft.Repository) if not name.startswith("_")}
    assert public == {*REQUESTS, "build", "file_graph", "notes", "rename", "root", "symbol_graph"}
    for name, request in REQUESTS.items():
        parameters = inspect.signature(getattr(codeweft.Repository, name)).parameters
        only_here = {"self", "question", "servers"}  # no client may name a program to run
        assert set(request.model_fields) - {"type"} == set(parameters) - only_here


def test_open_takes_any_spelling_of_a_folder_and_writes_nothing(shop, monkeypatch):
    monkeypatch.chdir(shop)
    for repository in (codeweft.open(), codeweft.open("shop/.."), codeweft.open(shop)):
        assert repository.root == shop
    assert not (shop / ".codeweft").exists()
    with pytest.raises(codeweft.CodeweftError, match="missing"):
        codeweft.open("missing")


def test_build(repository, shop):
    write(shop, {"lib.min.js": ""})
    built = repository.build()
    assert (built.files, list(built.skipped), built.warnings) == (4, ["lib.min.js"], [])
    at_rest(shop)
    assert repository.build().changed == 0


def test_tour(repository):
    flows = repository.tour("How is the total of a cart worked out?").result.flows
    assert "add_tax" in names(step.relation for flow in flows for step in flow.steps)


def test_entrypoints(repository):
    assert repository.entrypoints("main").result.entries[0].symbol.file == "shop/main.py"


def test_lookup(repository):
    reply = repository.lookup("sales tax", limit=1, in_="shop")
    assert isinstance(reply, codeweft.Reply)
    assert [hit.id for hit in reply.result.hits] == ["shop/prices.py#add_tax"]


def test_trace(repository):
    reply = repository.trace("add_tax", direction="reverse", max_depth=1)
    assert names(step.relation for step in reply.result.steps) == ["total"]
    assert (reply.audit.index, reply.audit.edges) == ("current", {"static": 1})


def test_details(repository):
    [cart] = repository.details("Cart").result.items
    assert [member.name for member in cart.members] == ["total"]
    assert len(repository.details(["Cart", "add_tax"]).result.items) == 2


def test_overview(repository):
    assert repository.overview().result.files == {"source": 4}


def test_escape(repository, shop):
    assert repository.escape("It is about CI.").next.action == "outside"
    assert not (shop / ".codeweft").exists()


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("build", {"jobs": 0}),
        ("lookup", {"query": "tax", "limit": 0}),
        ("trace", {"from_": ""}),
        ("trace", {"from_": "Cart", "direction": "up"}),
        ("details", {"handles": "Cart", "member_limit": -1}),
        ("overview", {"aspect": "colour"}),
    ],
)
def test_a_wrong_argument_is_a_usage_error(repository, method, arguments):
    with pytest.raises(codeweft.UsageError):
        getattr(repository, method)(**arguments)


def test_without_refresh_only_build_looks_at_the_files(shop):
    repository = codeweft.open(shop, refresh=False)
    with pytest.raises(codeweft.CodeweftError, match="no index"):
        repository.lookup("helper")
    repository.build()
    write(shop, {"a.py": PAIR})
    assert not repository.lookup("helper").result.hits
    assert repository.build().changed == 1
    assert repository.lookup("helper").result.hits


def test_threads_may_share_a_repository(repository, shop):
    def edit_and_ask(name):
        write(shop, {f"{name}.py": f"def {name}(): ...\n"})
        return repository.lookup(name).result.hits[0].id == f"{name}.py#{name}"

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(edit_and_ask, [f"extra_{n}" for n in range(24)]))
