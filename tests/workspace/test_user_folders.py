import os
import sys

import pytest

from codeweft.private_folders import user_folder

KINDS = ("cache", "config", "data")


@pytest.mark.parametrize(
    ("platform", "folders"),
    [
        ("linux", ["~/.cache", "~/.config", "~/.local/share"]),
        ("darwin", ["~/Library/Caches", "~/.config", "~/Library/Application Support"]),
        ("win32", ["~/local", "~/roaming", "~/roaming"]),
    ],
)
def test_the_folders_of_each_system(platform, folders, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", os.path.expanduser("~/local"))
    monkeypatch.setenv("APPDATA", os.path.expanduser("~/roaming"))
    monkeypatch.setattr(sys, "platform", platform)
    for kind, folder in zip(KINDS, folders, strict=True):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", "relative")
        assert user_folder(kind) == os.path.join(os.path.expanduser(folder), "codeweft")
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path))
        assert user_folder(kind) == str(tmp_path / "codeweft")
