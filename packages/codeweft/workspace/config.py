"""The repository's own settings. They say which files count, and never name a program."""

import os
import re
import tomllib
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft.workspace.root import OUR_FOLDER
from codeweft_model.errors import CodeweftError, UnindexableError

CONFIG = f"{OUR_FOLDER}/config.toml"

# Installed dependencies are no part of a repository, even where nobody ignored them.
_DEFAULT_EXCLUDES = ("node_modules/", "site-packages/", "__pycache__/", ".venv/")
_WIRING = ("/.*/*/codeweft.*", "/.*/skills/codeweft/")  # the guides and plugins that `init` writes


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    include: list[str] = []
    exclude: list[str] = []


class Rules:
    def __init__(self, root: Path) -> None:
        try:
            text = decode(read_bytes(root, CONFIG)) if os.path.lexists(root / CONFIG) else ""
            settings = msgspec.convert(tomllib.loads(text), _Settings)
            self._include = _patterns(settings.include) if settings.include else None
            self._exclude = _patterns(
                [*_DEFAULT_EXCLUDES, *_WIRING, *settings.exclude, f"{OUR_FOLDER}/"]
            )
        except UnindexableError as error:
            raise CodeweftError(f"{root / CONFIG} must be a plain text file ({error}).") from None
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise CodeweftError(
                f"{root / CONFIG} is not valid: {error}. It takes `include` and `exclude`, "
                'each a list of patterns as in .gitignore, such as exclude = ["docs/"].'
            ) from None
        self._usual = _patterns([*_DEFAULT_EXCLUDES, *_WIRING, f"{OUR_FOLDER}/"])
        self._can_restore = any(pattern.startswith("!") for pattern in settings.exclude)

    def includes(self, path: str) -> bool:
        return self._include is None or self._include.match_file(path)

    def excludes(self, path: str) -> bool:
        return self._exclude.match_file(path)

    def always_excludes(self, path: str) -> bool:
        """Whether a path would be left out with no config too."""
        return self._usual.match_file(path)

    def prunes(self, folder: str) -> bool:
        """Whether no file below a folder can count."""
        is_ours = folder.rpartition("/")[2] == OUR_FOLDER
        return is_ours or (not self._can_restore and self.excludes(f"{folder}/"))


def _patterns(lines: list[str]) -> GitIgnoreSpec:
    """People write `./src` for `/src`, though to git it would match nothing."""
    return GitIgnoreSpec.from_lines(re.sub(r"^(!?)\./", r"\1/", line) for line in lines)
