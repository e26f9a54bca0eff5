from pathlib import PurePosixPath, PureWindowsPath

import pytest

from codeweft_lsp.client.locations import path_of, relative_path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///a%20b/%C3%A9%23%2541.py", PurePosixPath("/a b/é#%41.py")),
        ("file:///a/é+[id].ts", PurePosixPath("/a/é+[id].ts")),
        ("file://localhost/a.py", PurePosixPath("/a.py")),
        ("file:/a.py", PurePosixPath("/a.py")),
        ("file:///c:/a.py", PurePosixPath("/c:/a.py")),
        ("file:///c%3A/Work/a.py", PureWindowsPath(r"C:\Work\a.py")),
        ("file:///C:/Work/a.py", PureWindowsPath(r"C:\Work\a.py")),
        ("file://host/share/a.py", PureWindowsPath(r"\\host\share\a.py")),
    ],
)
def test_spellings_of_a_file_uri(uri, path):
    assert path_of(uri, type(path)) == path


def test_only_files_under_the_root_have_a_relative_path(root):
    uri = root.as_uri()
    assert relative_path(root, f"{uri}/a/b.py") == "a/b.py"
    for elsewhere in (f"{uri}-2/a.py", f"{uri}/../a.py", f"{uri}/%00", "bundled:///lib.d.ts"):
        assert relative_path(root, elsewhere) is None
