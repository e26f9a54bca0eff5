import codeweft
from support import write


def test_a_project_named_like_another_folder_does_not_hide_it(root):
    files = {
        "pyproject.toml": "",
        "shop/cart.py": "def pay(): ...\n",
        "web/package.json": '{"name": "shop"}',
        "web/till.js": "export function pay() {}\n",
    }
    repository = codeweft.open(write(root, files))
    assert [each.name for each in repository.overview().result.projects] == [".", "web"]
    [group] = repository.grep("pay", in_="shop").result.groups
    assert group.symbol.file == "shop/cart.py"
    hits = repository.lookup("pay", in_="shop").result.hits
    assert {hit.file for hit in hits} == {"shop/cart.py"}
