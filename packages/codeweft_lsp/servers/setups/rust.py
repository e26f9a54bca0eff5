"""Cargo runs what the repository names, so without trust rust-analyzer is given the crates."""

import os
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from codeweft_lsp.servers.setup_context import Scope, read_manifest
from codeweft_lsp.servers.spec import Json, Setup

_QUIET = {"checkOnSave": False, "cachePriming": {"enable": False}}
_LIBRARY = "lib/rustlib/src/rust/library"
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "bench": "benches", "example": "examples"}
_RUSTC_SECONDS = 20


def inputs(scope: Scope) -> Iterator[Path]:
    yield from _stores(scope)
    yield from (folder / "Cargo.lock" for folder in scope.projects("Cargo.toml"))
    rustup = Path(scope.environment.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup"))
    yield from rustup.glob(f"toolchains/*/{_LIBRARY}")


def _stores(scope: Scope) -> list[Path]:
    """The folders that hold fetched crates."""
    home = scope.environment.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
    return [scope.root / "vendor", *Path(home).glob("registry/src/*")]


def rust_analyzer(scope: Scope) -> Setup:
    manifests = [folder / "Cargo.toml" for folder in scope.projects("Cargo.toml")]
    manifests = [path for path in manifests if os.path.isfile(path)]
    library = _standard_library(scope)
    if scope.is_trusted and manifests:
        tops = [m for m in manifests if not any(o.parent in m.parent.parents for o in manifests)]
        cargo = {"features": "all", "sysrootSrc": library and str(library)}
        options: Json = {
            **_QUIET,
            "diagnostics": {"enable": scope.checks},
            "linkedProjects": list(map(str, tops)),
            "cargo": cargo,
        }
        return Setup(
            environment={"CARGO_TARGET_DIR": str(scope.scratch / "target")},
            options=options,
            settings=lambda folder: {"rust-analyzer": options},
        )
    project: dict[str, object] = {"crates": _Crates(scope, manifests).crates}
    if library:
        project |= {"sysroot_src": str(library), "sysroot_project": _standard_crates(library)}
    options = {
        **_QUIET,
        "diagnostics": {"enable": scope.checks},
        "linkedProjects": [project],
        "cargo": {"buildScripts": {"enable": False}, "sysroot": None},
        "procMacro": {"enable": False},
    }
    return Setup(
        environment={"RUSTUP_AUTO_INSTALL": "0", "CARGO_NET_OFFLINE": "true"},
        # Rust-analyzer runs rustc in its root, where a rust-toolchain.toml could choose the
        # program.
        folders=[scope.scratch],
        options=options,
        settings=lambda folder: {"rust-analyzer": options},
    )


def _standard_library(scope: Scope) -> Path | None:
    places = [Path(named)] if (named := scope.environment.get("RUST_SRC_PATH")) else []
    places.append(scope.executable.resolve().parent.parent / _LIBRARY)
    if rustc := shutil.which("rustc", path=scope.environment["PATH"]):
        with suppress(OSError, subprocess.SubprocessError):
            printed = subprocess.check_output(
                [rustc, "--print", "sysroot"],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=scope.scratch,
                env={**scope.environment, "RUSTUP_AUTO_INSTALL": "0"},
                timeout=_RUSTC_SECONDS,
            )
            places.append(Path(os.fsdecode(printed.strip()), _LIBRARY))
    return next((place.resolve() for place in places if os.path.isdir(place / "core")), None)


def _standard_crates(library: Path) -> Json:
    """The standard library's crates.

    By default the server asks Cargo, which partly fails offline.
    """
    names = ("core", "alloc", "std")
    crates = [
        {
            "display_name": name,
            "root_module": str(library / name / "src/lib.rs"),
            "edition": _table(_toml(library / name / "Cargo.toml"), "package").get("edition"),
            "deps": [{"crate": n, "name": each} for n, each in enumerate(names[:number])],
            "is_workspace_member": False,
        }
        for number, name in enumerate(names)
    ]
    return {"crates": crates}


class _Crates:
    """The tree's crates, with all their features, and what Cargo has already fetched for them."""

    def __init__(self, scope: Scope, manifests: list[Path]) -> None:
        self.crates: list[dict[str, Any]] = []
        self._libraries: dict[Path, int | None] = {}
        self._manifests = {path.parent: _toml(path) for path in manifests}
        self._ours = {_name(manifest): folder for folder, manifest in self._manifests.items()}
        self._stores = _stores(scope)
        self._locked = {
            package.get("name"): package.get("version")
            for folder in self._manifests
            for package in _tables(_toml(folder / "Cargo.lock"), "package")
        }
        for folder in self._manifests:
            self._library(folder)
        for folder, manifest in self._manifests.items():
            if "package" in manifest:
                self._add_targets(folder, manifest)
        if not manifests:
            for path in scope.sources:
                if path.rpartition("/")[2] in ("lib.rs", "main.rs"):
                    self._add(scope.root / path, scope.root, {}, [])

    def _add_targets(self, folder: Path, manifest: Json) -> None:
        uses = self._uses(folder, manifest, "dependencies")
        tests = self._uses(folder, manifest, "dev-dependencies")
        if (library := self._library(folder)) is not None:
            # The crate's own tests see these too, but Cargo allows a cycle here and the server does
            # not.
            self.crates[library]["deps"] += (each for each in tests if each["crate"] < library)
            uses.append({"crate": library, "name": _name(manifest, "lib")})
        for root in dict.fromkeys(_targets(folder, manifest)):
            if os.path.isfile(root):
                self._add(root, folder, manifest, uses + tests)

    def _library(self, folder: Path) -> int | None:
        if folder not in self._libraries:
            self._libraries[folder] = None  # in case it depends on itself
            manifest = self._manifests.get(folder) or _toml(folder / "Cargo.toml")
            root = folder / str(_table(manifest, "lib").get("path", "src/lib.rs"))
            if "package" in manifest and os.path.isfile(root):
                if folder in self._manifests:
                    self._uses(folder, manifest, "dev-dependencies", only_outside=True)
                uses = self._uses(folder, manifest, "dependencies")
                self._libraries[folder] = self._add(root, folder, manifest, uses)
        return self._libraries[folder]

    def _add(self, root: Path, folder: Path, manifest: Json, uses: list[dict[str, Any]]) -> int:
        is_ours = folder in self._manifests or not manifest
        features = _features(manifest, everything=is_ours)
        self.crates.append(
            {
                "root_module": os.path.normpath(root),
                "edition": self._edition(folder, manifest),
                "deps": list(uses),
                "cfg": [*(f'feature="{name}"' for name in features), *["test"] * is_ours],
                "is_workspace_member": is_ours,
                "source": {"include_dirs": [str(folder)], "exclude_dirs": [str(folder / "target")]},
            }
        )
        return len(self.crates) - 1

    def _edition(self, folder: Path, manifest: Json) -> str:
        edition = _table(manifest, "package").get("edition", "2015" if manifest else "2021")
        if isinstance(edition, dict):
            edition = self._inherited(folder, "package").get("edition")
        return edition if edition in ("2015", "2018", "2021", "2024") else "2021"

    def _inherited(self, folder: Path, table: str) -> dict[str, Any]:
        around = (self._manifests.get(each, {}) for each in (folder, *folder.parents))
        return _table(next((_table(m, "workspace") for m in around if "workspace" in m), {}), table)

    def _uses(
        self, folder: Path, manifest: Json, kind: str, only_outside: bool = False
    ) -> list[dict[str, Any]]:
        targets = _table(manifest, "target")
        uses = {}
        for holder in (manifest, *(_table(targets, name) for name in targets)):
            for name in _table(holder, kind):
                entry = _table(_table(holder, kind), name)
                if entry.get("workspace"):
                    entry = _table(self._inherited(folder, "dependencies"), name) | {"path": ""}
                if entry.get("optional") and folder not in self._manifests:
                    continue
                home = self._home(folder, str(entry.get("package", name)), entry.get("path"))
                if home and not (only_outside and home in self._manifests):
                    uses[name.replace("-", "_")] = self._library(home)
        return [{"crate": n, "name": name} for name, n in uses.items() if n is not None]

    def _home(self, folder: Path, package: str, path: object) -> Path | None:
        if path is not None and folder in self._manifests:
            if path:
                return Path(os.path.normpath(folder / str(path)))
            if ours := self._ours.get(package.replace("-", "_")):
                return ours
        if not package.replace("-", "_").isidentifier():
            return None
        version = self._locked.get(package)
        for store in self._stores:
            exact = [store / f"{package}-{version}", store / package]
            for home in (
                exact if version else [*exact, *sorted(store.glob(f"{package}-[0-9]*"))[-1:]]
            ):
                if os.path.isdir(home):
                    return home
        return None


def _targets(folder: Path, manifest: Json) -> Iterator[Path]:
    yield from (folder / "src/main.rs", folder / "build.rs")
    for kind, place in _TARGET_FOLDERS.items():
        yield from (
            folder / str(each["path"]) for each in _tables(manifest, kind) if "path" in each
        )
        yield from sorted([*folder.glob(f"{place}/*.rs"), *folder.glob(f"{place}/*/main.rs")])


def _features(manifest: Json, everything: bool) -> list[str]:
    features, needs = _table(manifest, "features"), _table(manifest, "dependencies")
    optional = [name for name in needs if _table(needs, name).get("optional")]
    found = [*features, *optional] if everything else ["default"]
    for name in found:
        implied = features.get(name)
        if isinstance(implied, list):
            found += (each for each in map(str, implied) if each not in found)
    return [name for name in found if not set(name) & set('/:"')]


def _name(manifest: Json, table: str = "package") -> str:
    name = _table(manifest, table).get("name") or _table(manifest, "package").get("name")
    return str(name).replace("-", "_")


def _toml(path: Path) -> Json:
    try:
        return tomllib.loads(read_manifest(path))
    except (ValueError, RecursionError):
        return {}


def _table(holder: Json, name: str) -> dict[str, Any]:
    found = holder.get(name)
    return found if isinstance(found, dict) else {}


def _tables(holder: Json, name: str) -> list[dict[str, Any]]:
    found = holder.get(name)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []
