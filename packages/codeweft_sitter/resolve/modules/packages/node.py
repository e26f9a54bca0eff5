"""Relative paths and aliases, as in JavaScript: tsconfig, package.json and workspaces."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import (
    Command,
    Strategy,
    dig,
    join,
    strings,
    upward,
    written_paths,
)

_PACKAGE = "package.json"
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_PAGES = (".vue", ".svelte", ".astro")  # always named in full
_COMPILED_ENDING = re.compile(r"(\.d\.[cm]?ts|\.[cm]?js|\.jsx)$")
_OUTPUT_FOLDER = re.compile(r"^(dist|lib|build|out|es|esm|cjs|types)(/(esm|cjs|types|es|src))?/")
_ASSET = re.compile(
    r"\.(css|s[ac]ss|less|json|svg|png|jpe?g|gif|webp|html|txt|wasm|woff2?)(\?.*)?$"
)
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*+"?)|,(?=\s*[}\]])')
_LINK = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.+)(?<!\.tgz)")
_RENAMED = re.compile(r"workspace:(@?[^@]+)@")
_BUNDLER_CONFIG = re.compile(r"\.conf(ig)?\.|^webpack\.")
_ALIASES = "bundler aliases"
_PATH_OPTIONS = ("baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir")
_CONFIG_DIR = "${configDir}"
_MAX_EXTENDS = 8


class NodeStrategy(Strategy):
    default_export = "default"

    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        if re.match(r"\.\.?(/|$)", specifier):
            only_folder = specifier.endswith((".", "/"))
            path = join(folder, specifier)
            candidates = _merged(project, folder, join(path, "index") if only_folder else path)
        else:
            candidates = self._aliased(project, folder, specifier)
        suffixes = next(iter(_configs(project, folder)), {}).get("moduleSuffixes", [""])
        for candidate in candidates:
            if found := _file(project, language, candidate, suffixes):
                return Module(found, language)
        return (
            External(specifier) if _is_external(project, language, folder, specifier) else UNKNOWN
        )

    def _aliased(self, project: Project, folder: str, specifier: str) -> Iterator[str]:
        for options in _configs(project, folder):
            base = options.get("baseUrl", options.get("pathsBase"))
            for target in _mapped(options.get("paths", {}), specifier):
                yield _placed(base or "", options["home"], target)
            if "baseUrl" in options:
                yield join(options["baseUrl"], specifier)
        yield from _bundler_aliases(project, folder, specifier)
        if specifier.startswith("#"):
            for home, package in _packages(project, folder)[:1]:
                yield from _sources(home, _mapped(package["imports"], specifier))
        if specifier.startswith("$lib/"):  # SvelteKit declares it in a config that it generates
            for home, _ in _packages(project, folder)[:1]:
                yield join(home, "src", specifier[1:])
        name, subpath = _split(specifier)
        for home, package in _packages(project, folder):
            if linked := package["links"].get(name):
                yield from _entries(project, join(home, linked), subpath)
            name = package["renamed"].get(name, name)
        if manifest := _workspace_package(project, folder, name):
            yield from _entries(project, posixpath.dirname(manifest), subpath)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        data = _parsed(text)
        if posixpath.basename(path) != _PACKAGE:
            references = dig(data, "references")
            return {
                "extends": written_paths(dig(data, "extends")),
                "references": written_paths(references),
                **{key: written_paths(dig(data, "compilerOptions", key)) for key in _PATH_OPTIONS},
                "moduleSuffixes": strings(dig(data, "compilerOptions", "moduleSuffixes")),
                "paths": _table(dig(data, "compilerOptions", "paths")),
            }
        exports = dig(data, "exports")
        versions = {
            name: "".join(version)
            for each in _DEPENDENCIES
            for name, version in _table(dig(data, each)).items()
        }
        has_subpaths = isinstance(exports, dict) and any(key[:1] == "." for key in exports)
        return {
            "name": "".join(strings(dig(data, "name"))),
            "main": written_paths([dig(data, f) for f in ("source", "module", "main", "types")]),
            "exports": _table(exports if has_subpaths else {".": exports}),
            "imports": _table(dig(data, "imports")),
            "dependencies": sorted(versions),
            "links": {n: found[1] for n, v in versions.items() if (found := _LINK.fullmatch(v))},
            "renamed": {n: found[1] for n, v in versions.items() if (found := _RENAMED.match(v))},
        }

    def commands(self, path: str, text: str) -> Iterator[Command]:
        data = _parsed(text) if posixpath.basename(path) == _PACKAGE else None
        programs, name = dig(data, "bin"), "".join(strings(dig(data, "name")))
        if not isinstance(programs, dict):
            programs = {posixpath.basename(name): programs}
        for command, files in programs.items():
            for file in strings(files):
                yield Command(
                    command, file, [f"./{each}" for each in _sources("", written_paths(file))]
                )

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if name := (facts.manifest or {}).get("name"):
            yield f"package {name}"
        if facts.import_paths and _BUNDLER_CONFIG.search(posixpath.basename(path)):
            yield _ALIASES


def _parsed(text: str) -> Any:
    try:
        plain = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))
        return json.loads(plain.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise UnindexableError(f"not valid JSON: {error}") from None


def _table(data: Any) -> dict[str, list[str]]:
    return {k: written_paths(v) for k, v in data.items()} if isinstance(data, dict) else {}


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, and the path within it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _mapped(table: Mapping[str, list[str]], specifier: str) -> list[str]:
    """Apply a table of path patterns to a specifier: an exact match, else the longest prefix."""
    if specifier in table:
        return table[specifier]
    for pattern in sorted(table, key=lambda each: -each.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier.endswith(suffix):
            middle = specifier[len(prefix) :].removesuffix(suffix)
            return [target.replace("*", middle) for target in table[pattern]]
    return []


def _merged(project: Project, folder: str, path: str) -> Iterator[str]:
    """A path, then its counterparts in the other `rootDirs`."""
    yield path
    for options in _configs(project, folder):
        roots = options.get("rootDirs", ())
        for own in sorted((r for r in roots if _is_within(path, r)), key=len)[-1:]:
            yield from (join(root, path[len(own) :].lstrip("/")) for root in roots)


def _is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _bundler_aliases(project: Project, folder: str, specifier: str) -> Iterator[str]:
    """A config applies to the package that holds it. The nearest comes first."""
    configs = []
    for path in filter(project.has_file, project.files_with_key(_ALIASES)):
        beside = posixpath.dirname(path)
        home = next((home for home, _ in _packages(project, beside)), beside)
        configs += [(-len(home), path)] * _is_within(folder, home)
    for _, path in sorted(configs):
        for each in project.file(path).facts.import_paths:
            alias = each.alias.rstrip("/*")
            if alias.removesuffix("$") == specifier or specifier.startswith(f"{alias}/"):
                yield join(each.path.rstrip("/*"), specifier[len(alias) + 1 :])


def _file(project: Project, language: Language, path: str, suffixes: list[str]) -> str | None:
    """The source that a path means. `./a.js` may be written `a.ts`."""
    stem = _COMPILED_ENDING.sub("", path)
    is_bare = not posixpath.splitext(path)[1] and project.has_file(path)
    is_script = is_bare and project.file(path).language.family == language.family
    exact = [path] if is_script or path.endswith((*_ENDINGS, *_PAGES)) else []
    endings = [suffix + ending for ending in _ENDINGS for suffix in suffixes]
    files = [stem + ending for ending in endings]
    if path.endswith((".mjs", ".cjs")):
        files.sort(key=lambda file: file[-3] != path[-3])
    indexes = (join(path, "index" + ending) for ending in endings)
    mains = (project.manifest(join(path, _PACKAGE)) or {}).get("main", ())
    candidates = (*files, *exact, *(join(path, m) for m in mains if m.endswith(_ENDINGS)), *indexes)
    return next((each for each in candidates if project.has_file(each)), None)


def _packages(project: Project, folder: str) -> list[tuple[str, dict[str, Any]]]:
    found = ((each, project.manifest(join(each, _PACKAGE))) for each in upward(folder))
    return [(home, package) for home, package in found if package]


def _workspace_package(project: Project, folder: str, name: str) -> str | None:
    """The package.json of that name in the tree, the nearest if there are several."""

    def nearness(path: str) -> int:
        return len(posixpath.commonpath([folder, path]))

    found = sorted(project.files_with_key(f"package {name}"), key=nearness, reverse=True)
    is_clear = len(found) == 1 or (len(found) > 1 and nearness(found[0]) > nearness(found[1]))
    return found[0] if is_clear else None


def _entries(project: Project, home: str, subpath: str) -> Iterator[str]:
    package = project.manifest(join(home, _PACKAGE)) or {"exports": {}, "main": []}
    declared = _mapped(package["exports"], f"./{subpath}" if subpath else ".")
    targets = declared + ([subpath] if subpath else [*package["main"], "index"])
    yield from _compiled_from(project, home, targets)
    yield from _sources(home, targets)
    yield join(home, "src", subpath or "index")


def _compiled_from(project: Project, home: str, targets: list[str]) -> Iterator[str]:
    """Map a package's build output to its sources, by what its tsconfig says."""
    for name in ("tsconfig.build.json", "tsconfig.lib.json", *_CONFIGS):
        options = _options(project, join(home, name), home, _MAX_EXTENDS)
        outputs = [options[key] for key in ("outDir", "declarationDir") if key in options]
        roots = [options["rootDir"]] if "rootDir" in options else [join(home, "src"), home]
        for path in (join(home, target) for target in targets):
            for output in (each for each in outputs if _is_within(path, each)):
                yield from (join(root, path[len(output) :].lstrip("/")) for root in roots)


def _sources(home: str, targets: list[str]) -> Iterator[str]:
    """Map a package's build output to its likely source files under `src`."""
    for target in targets:
        yield join(home, _OUTPUT_FOLDER.sub("src/", join(target)))
        yield join(home, target)


@memoized_query(())
def _configs(project: Project, folder: str) -> list[dict[str, Any]]:
    """The options of the nearest config, then of the projects that it refers to."""
    for each in upward(folder):
        for path in (join(each, name) for name in _CONFIGS):
            if config := project.manifest(path):
                referred = (join(each, reference) for reference in config["references"])
                paths = [path, *(one for one in referred if posixpath.dirname(one) == each)]
                return [_options(project, one, each, _MAX_EXTENDS) for one in paths]
    return []


def _options(project: Project, path: str, home: str, depth: int) -> dict[str, Any]:
    """A config's options with those that it inherits. `home` is the folder of the first config."""
    config, folder = project.manifest(path), posixpath.dirname(path)
    options: dict[str, Any] = {}
    if not config or "extends" not in config or depth == 0:
        return options
    for parent in config["extends"]:
        name, subpath = _split(parent)
        package = None if parent[:1] == "." else _workspace_package(project, folder, name)
        base = join(posixpath.dirname(package), subpath) if package else join(folder, parent)
        for candidate in (base, f"{base}.json", join(base, _CONFIGS[0])):
            options |= _options(project, candidate, home, depth - 1)
    for key in filter(config.get, _PATH_OPTIONS):
        paths = [_placed(folder, home, each) for each in config[key]]
        options[key] = paths if key == "rootDirs" else paths[0]
    if config["moduleSuffixes"]:
        options["moduleSuffixes"] = config["moduleSuffixes"]
    if config["paths"]:
        options |= {"paths": config["paths"], "pathsBase": folder, "home": home}
    return options


def _placed(folder: str, home: str, written: str) -> str:
    if written.startswith(_CONFIG_DIR):
        return join(home, written.removeprefix(_CONFIG_DIR).lstrip("/"))
    return join(folder, written)


def _is_external(project: Project, language: Language, folder: str, specifier: str) -> bool:
    """A name that no package.json depends on may be a bundler's alias for one of our files."""
    name = _split(specifier)[0]
    is_known = name in language.standard_modules or name in language.prelude_modules
    if ":" in name or is_known or _ASSET.search(specifier):
        return True
    if project.files_with_key(f"package {name}"):
        return False
    packages = [package for _, package in _packages(project, folder)]
    return any(name in each["dependencies"] and name not in each["links"] for each in packages)
