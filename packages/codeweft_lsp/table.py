"""The language servers that we can drive. Whatever is peculiar to one of them is in its row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from codeweft_lsp.scope import Scope, empty_python, go_workspace, python_import_roots

Json = Mapping[str, object]

# Where the protocol's name for a language differs from ours.
LANGUAGE_IDS = {"tsx": "typescriptreact"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Server:
    name: str
    languages: frozenset[str]
    install: str
    """The command that a user would run to get it."""
    program: str
    arguments: tuple[str, ...] = ()
    minimum_version: int | None = None
    """The lowest major version, as `--version` prints it, that is a server at all."""
    companion: str | None = None
    """A file that the server cannot do without, looked for in the folders above the program."""
    environment: Mapping[str, str] = field(default_factory=dict)
    folder_per_project: bool = False
    """Whether it must be told of each project, as a workspace folder, to keep them apart."""
    pulls_diagnostics: bool = False
    """Whether to claim that we pull diagnostics. We never do, so it computes none."""
    options: Callable[[Scope], Json] = lambda scope: {}
    """Its `initializationOptions`."""
    settings: Callable[[Scope], Json] = lambda scope: {}
    """What `workspace/configuration` reads, for one workspace folder."""


_PYTHON = frozenset({"python"})
_ECMASCRIPT = frozenset({"typescript", "tsx", "javascript"})

# For each language, the fastest comes first.
SERVERS: tuple[Server, ...] = (
    Server(
        name="ty",
        languages=_PYTHON,
        install="pip install ty",
        program="ty",
        arguments=("server",),
        folder_per_project=True,
        pulls_diagnostics=True,
        # In a trusted workspace it may run uv, which builds and downloads packages.
        options=lambda scope: {"untrustedWorkspace": True, "diagnosticMode": "off"},
        settings=lambda scope: {
            "ty": {
                "diagnosticMode": "off",
                "configuration": {"environment": {"root": python_import_roots(scope)}},
            }
        },
    ),
    Server(
        name="pyright",
        languages=_PYTHON,
        install="npm install -g pyright",
        program="pyright-langserver",
        arguments=("--stdio",),
        environment={"PYTHONSAFEPATH": "1"},  # it starts Python in the project's folder
        folder_per_project=True,
        pulls_diagnostics=True,
        settings=lambda scope: {
            "python": {
                # It runs this interpreter, and would prefer a copy of the project installed there.
                "pythonPath": empty_python(scope),
                "analysis": {"extraPaths": python_import_roots(scope)},
            }
        },
    ),
    Server(
        name="TypeScript 7",
        languages=_ECMASCRIPT,
        install="npm install -g typescript@7",
        program="tsc",
        arguments=("--lsp", "--stdio"),
        minimum_version=7,
        options=lambda scope: {"disablePushDiagnostics": True, "runExternalCode": False},
        # Type acquisition runs `npm install`.
        settings=lambda scope: {
            "js/ts": {"tsserver": {"automaticTypeAcquisition": {"enabled": False}}},
            "typescript": {"disableAutomaticTypeAcquisition": True},
        },
    ),
    Server(
        name="typescript-language-server",
        languages=_ECMASCRIPT,
        install="npm install -g typescript-language-server@5 typescript@5",
        program="typescript-language-server",
        arguments=("--stdio",),
        # Unless it is given a tsserver.js that exists, it runs the repository's.
        companion="node_modules/typescript/lib/tsserver.js",
        options=lambda scope: {
            "disableAutomaticTypingAcquisition": True,
            # The syntax server answers while the project loads, without looking at other files.
            "tsserver": {"path": str(scope.companion), "useSyntaxServer": "never"},
        },
    ),
    Server(
        name="gopls",
        languages=frozenset({"go"}),
        install="go install golang.org/x/tools/gopls@latest",
        program="gopls",
        environment={
            "GOPROXY": "off",
            "GONOPROXY": "none",  # private modules would be fetched despite GOPROXY
            "GOSUMDB": "off",
            "GOTOOLCHAIN": "local",
            "GOFLAGS": "-buildvcs=false",  # also displaces -mod=mod, which rewrites go.mod
            "GOPACKAGESDRIVER": "off",
            "CGO_ENABLED": "0",  # cgo runs a C compiler with flags from the repository
            "GO_TELEMETRY_CHILD": "2",  # no telemetry daemon, which leaves the process group
        },
        folder_per_project=True,
        settings=lambda scope: {"gopls": {"env": {"GOWORK": go_workspace(scope)}}},
    ),
)
