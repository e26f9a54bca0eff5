"""The registry of supported servers. All server-specific behaviour is in its entry."""

from pathlib import Path

from codeweft_lsp.servers.setup_context import Scope
from codeweft_lsp.servers.setups import clang, compilation, go, java, python, rust
from codeweft_lsp.servers.spec import Server, Setup, Signal

# Where the protocol's name for a language differs from ours.
LANGUAGE_IDS = {"tsx": "typescriptreact", "bash": "shellscript"}

_ECMASCRIPT = ("typescript", "tsx", "javascript")


def _end_of_progress(token: str | None = None) -> Signal:
    return Signal(
        "$/progress",
        lambda params: params["value"]["kind"] == "end" and token in (None, params["token"]),
    )


def _node_inputs(scope: Scope) -> list[Path]:
    # Each package manager rewrites a file of its own as it installs.
    installed = ("", ".package-lock.json", ".pnpm/lock.yaml", ".yarn-state.yml", ".yarn-integrity")
    names = (f"node_modules/{name}" for name in (*installed, "@types"))
    return scope.beside_sources(*names, "bun.lock", "dist")


# For each language, the fastest comes first.
SERVERS: tuple[Server, ...] = (
    Server(
        name="ty",
        languages=("python",),
        install="pip install ty",
        program="ty",
        arguments=("server",),
        setup=python.ty,
        inputs=python.inputs,
        pulls_diagnostics=True,
    ),
    Server(
        name="pyright",
        languages=("python",),
        install="npm install -g pyright",
        program="pyright-langserver",
        arguments=("--stdio",),
        setup=python.pyright,
        inputs=python.inputs,
        pulls_diagnostics=True,
    ),
    Server(
        name="basedpyright",
        languages=("python",),
        install="pip install basedpyright",
        program="basedpyright-langserver",
        arguments=("--stdio",),
        setup=python.pyright,
        inputs=python.inputs,
        pulls_diagnostics=True,
    ),
    Server(
        name="pyrefly",
        languages=("python",),
        install="pip install pyrefly",
        program="pyrefly",
        arguments=("lsp",),
        unsafe="runs the build system that the project's configuration names",
        setup=python.pyrefly,
        inputs=python.inputs,
    ),
    Server(
        name="TypeScript 7",
        languages=_ECMASCRIPT,
        install="npm install -g typescript@7",
        program="tsc",
        arguments=("--lsp", "--stdio"),
        minimum_version=7,
        inputs=_node_inputs,
        setup=lambda scope: Setup(
            options={"disablePushDiagnostics": True, "runExternalCode": scope.is_trusted},
            # Type acquisition runs `npm install`.
            settings=lambda folder: {
                "js/ts": {"tsserver": {"automaticTypeAcquisition": {"enabled": False}}},
                "typescript": {"disableAutomaticTypeAcquisition": True},
            },
        ),
    ),
    Server(
        name="typescript-language-server",
        languages=_ECMASCRIPT,
        install="npm install -g typescript-language-server@5 typescript@5",
        program="typescript-language-server",
        arguments=("--stdio",),
        # Unless it is given a tsserver.js that exists, it runs the repository's.
        companion="node_modules/typescript/lib/tsserver.js",
        inputs=_node_inputs,
        needs="node",
        line_ends="\u2028\u2029",
        setup=lambda scope: Setup(
            options={
                "disableAutomaticTypingAcquisition": True,
                # The syntax server answers while the project loads, without looking at other files.
                "tsserver": {"path": str(scope.companion), "useSyntaxServer": "never"},
            }
        ),
    ),
    Server(
        name="gopls",
        languages=("go",),
        install="go install golang.org/x/tools/gopls@latest",
        program="gopls",
        setup=go.gopls,
        inputs=go.inputs,
        needs="go",
    ),
    Server(
        name="rust-analyzer",
        languages=("rust",),
        install="rustup component add rust-analyzer rust-src",
        program="rust-analyzer",
        setup=rust.rust_analyzer,
        inputs=rust.inputs,
        ready=Signal(
            "experimental/serverStatus",
            lambda params: params["quiescent"],
            lambda params: params.get("message", "") if params["health"] == "error" else "",
        ),
    ),
    Server(
        name="clangd",
        languages=("c", "cpp"),
        install="pip install clangd",
        program="clangd",
        setup=clang.clangd,
        inputs=lambda scope: scope.beside_sources(*compilation.NAMES, ".clangd"),
        # In code that does not compile, `definition` guesses by name; this request does not.
        question="textDocument/symbolInfo",
        open_files=3,  # it parses each on a thread of its own
    ),
    Server(
        name="jdtls",
        languages=("java",),
        install="conda install -c conda-forge jdtls",
        program="jdtls",
        setup=java.jdtls,
        inputs=java.inputs,
        reads_disk=True,
        needs="Java 21 or later",
        ready=Signal("language/status", lambda params: params["type"] == "ServiceReady"),
    ),
    Server(
        name="csharp-ls",
        languages=("csharp",),
        install="dotnet tool install --global csharp-ls",
        program="csharp-ls",
        line_ends="\x85\u2028\u2029",
        unsafe="loads the solution with MSBuild, which runs the project's targets",
        is_tried=False,
        setup=lambda scope: Setup(
            environment={"DOTNET_CLI_TELEMETRY_OPTOUT": "1"},
            settings=lambda folder: {"csharp": {"useMetadataUris": True}},
        ),
    ),
    Server(
        name="kotlin-language-server",
        languages=("kotlin",),
        install="conda install -c conda-forge kotlin-language-server openjdk=21",
        program="kotlin-language-server",
        unsafe="runs Gradle, Maven or the project's own script to find the class path",
        setup=lambda scope: Setup(options={"storagePath": str(scope.scratch)}, follows_edits=False),
    ),
    Server(
        name="sourcekit-lsp",
        languages=("swift",),
        install="swiftly install latest",
        program="sourcekit-lsp",
        unsafe="runs Package.swift and builds the package",
        is_tried=False,
        setup=lambda scope: Setup(
            options={"swiftPM": {"scratchPath": str(scope.scratch), "forceResolvedVersions": True}}
        ),
    ),
    Server(
        name="metals",
        languages=("scala",),
        install="cs install metals",
        program="metals",
        unsafe="runs the build, and writes .metals and .bloop in the tree",
        is_tried=False,
        setup=lambda scope: Setup(
            options={"statusBarProvider": "on"},
            settings=lambda folder: {"metals": {"autoImportBuilds": "all"}},
        ),
        ready=Signal("metals/status", lambda params: "Indexing complete" in params["text"]),
    ),
    Server(
        name="zls",
        languages=("zig",),
        install="brew install zls",
        program="zls",
        unsafe="runs build.zig",
        is_tried=False,
        setup=lambda scope: Setup(settings=lambda folder: {"zls": {"enable_build_on_save": False}}),
    ),
    Server(
        name="ruby-lsp",
        languages=("ruby",),
        install="gem install ruby-lsp",
        program="ruby-lsp",
        unsafe="runs the Gemfile, installs gems and writes .ruby-lsp in the tree",
        is_tried=False,
        ready=_end_of_progress("indexing-progress"),
    ),
    Server(
        name="intelephense",
        languages=("php",),
        install="npm install -g intelephense",
        program="intelephense",
        inputs=lambda scope: scope.beside_sources("vendor/composer/installed.json"),
        arguments=("--stdio",),
        setup=lambda scope: Setup(
            options=dict.fromkeys(("storagePath", "globalStoragePath"), str(scope.scratch)),
            settings=lambda folder: {
                "intelephense": {
                    "telemetry": {"enabled": False},
                    "diagnostics": {"enable": scope.checks},
                }
            },
        ),
        ready=_end_of_progress(),
    ),
    Server(
        name="lua-language-server",
        languages=("lua",),
        install="conda install -c conda-forge lua-language-server",
        program="lua-language-server",
        setup=lambda scope: Setup(
            arguments=[f"--{name}path={scope.scratch / name}" for name in ("log", "meta")],
            # Without this it asks before it runs a project's plugin, and we never agree.
            options={"trustByClient": scope.is_trusted},
            settings=lambda folder: {
                "Lua": {
                    "diagnostics": {"enable": scope.checks},
                    "workspace": {"checkThirdParty": False},
                }
            },
        ),
    ),
    Server(
        name="dart",
        languages=("dart",),
        install="brew install dart-lang/dart/dart",
        program="dart",
        inputs=lambda scope: scope.beside_sources(".dart_tool/package_config.json"),
        arguments=("language-server",),
        unsafe="fetches and runs the analyzer plugins that the project names",
        setup=lambda scope: Setup(
            arguments=[f"--cache={scope.scratch}"],
            environment={"DASH__SUPPRESS_ANALYTICS": "true"},
        ),
    ),
)

LANGUAGES = tuple(dict.fromkeys(language for row in SERVERS for language in row.languages))
