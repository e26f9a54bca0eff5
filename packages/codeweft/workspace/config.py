"""The repository's own settings. They say which files count, and never name a program."""

import tomllib
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from codeweft.workspace.reading import decode, read_bytes
from codeweft.workspace.root import OUR_FOLDER
from codeweft_model.errors import CodeweftError, UnindexableError

CONFIG = f"{OUR_FOLDER}/config.toml"

# Installed dependencies are no part of a repository, even where nobody ignored them.
_DEFAULT_EXCLUDES = ("node_modules/", "site-packages/", "__pycache__/", ".venv/")


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    include: list[str] = []
    exclude: list[str] = []


class Rules:
    def __init__(self, root: Path) -> None:
        try:
            text = decode(read_bytes(root, CONFIG)) if (root / CONFIG).exists() else ""
            settings = msgspec.convert(tomllib.loads(text), _Settings)
            self._include = GitIgnoreSpec.from_lines(settings.include) if settings.include else None
            excludes = [*_DEFAULT_EXCLUDES, *settings.exclude, f"{OUR_FOLDER}/"]
            self._exclude = GitIgnoreSpec.from_lines(excludes)
        except (ValueError, OSError, UnindexableError, msgspec.ValidationError) as error:
            raise CodeweftError(
                f"{root / CONFIG} is not valid: {error}. It takes `include` and `exclude`, "
                'each a list of patterns as in .gitignore, such as exclude = ["docs/"].'
            ) from None
        self._can_restore = any(pattern.startswith("!") for pattern in settings.exclude)

    def allows(self, path: str) -> bool:
        included = self._include is None or self._include.match_file(path)
        return included and not self._exclude.match_file(path)

    def prunes(self, folder: str) -> bool:
        """Whether no file below a folder can count."""
        is_ours = folder.rpartition("/")[2] == OUR_FOLDER
        return is_ours or (not self._can_restore and self._exclude.match_file(f"{folder}/"))
