"""The rows for Rust, C, C++ and Java, against their real programs."""

import json
import os

import pytest

from real_servers import check, plant, servers_for
from support import posix_only

# Before the tests are given a home of their own.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")


@pytest.fixture(autouse=True)
def _toolchains(monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)


def package(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "2021"\n{more}'


@posix_only
@servers_for("rust")
def test_rust_answers_and_runs_nothing(server, awkward_root, tmp_path, traps, monkeypatch):
    fetched = tmp_path / "cargo/registry/src/index/maker-1.0.0"
    make = "pub fn make<T: Default>() -> T { T::default() }\n"
    plant(fetched, {"Cargo.toml": package("maker"), "src/lib.rs": make})
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    tool, mark = json.dumps(str(awkward_root / "bin/rustc")), json.dumps(str(awkward_root / "ran"))
    needs = '[dependencies]\nthe-lib.workspace = true\nmaker = "1"\nabsent = "1"\n'
    files = {
        "Cargo.toml": (
            '[workspace]\nmembers = ["app", "lib"]\n'
            '[workspace.dependencies]\nthe-lib = { path = "lib" }\n'
        ),
        ".cargo/config.toml": f"[build]\nrustc = {tool}\nrustc-wrapper = {tool}\n",
        "rust-toolchain.toml": f"[toolchain]\npath = {json.dumps(str(awkward_root))}\n",
        **{
            f"{folder}/rust-analyzer.toml": f"checkOnSave=true\ncheck.overrideCommand=[{tool}]\n"
            for folder in (".", "app")
        },
        "bin/rustc": traps["sh"],
        "bin/cargo": traps["sh"],
        "lib/Cargo.toml": package("the-lib", "[features]\nextra = []\n"),
        "lib/build.rs": f'fn main() {{ std::fs::write({mark}, "").unwrap(); }}\n',
        "lib/src/lib.rs": (
            "pub struct Cart;\n"
            "/* 😀 */ impl Cart { pub fn «pay»pay(&self) {} }\n"
            '#[cfg(feature = "extra")]\npub fn «extra»extra() {}\n'
        ),
        "lib/tests/it.rs": "#[test]\nfn it() { the_lib::«?extra»extra(); }\n",
        "app/Cargo.toml": package("app", needs),
        "app/src/main.rs": (
            "use the_lib::Cart;\nfn main() {\n"
            '    "😀😀é"; for cart in Vec::<Cart>::«?std»new().iter() { cart.«?pay»pay(); }\n'
            "    let _: u8 = maker::«?fetched»make();\n}\n"
        ),
    }
    check(server, awkward_root, files)


@servers_for("rust")
def test_with_trust_rust_runs_the_build_script(server, root, monkeypatch):
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    files = {
        "Cargo.toml": package("app"),
        "build.rs": 'fn main() { println!("cargo:rustc-cfg=built"); }\n',
        "src/main.rs": "#[cfg(built)]\nfn «f»f() {}\nfn main() { «?f»f(); }\n",
    }
    check(server, root, files, trusted=True)


@servers_for("c")
def test_c_and_cpp_answers_without_a_database(server, awkward_root):
    files = {"util/time.h": "#error this hides the system's\n"}
    for name in ("one", "two"):  # each has an api.h
        files[f"{name}/CMakeLists.txt"] = ""
        files[f"{name}/include/api.h"] = f"\n/* 😀 */ int «{name}»run(int new);\n"
        files[f"{name}/src/main.c"] = (
            '#include <time.h>\n#include "api.h"\n'
            f'int main(void) {{ "😀😀é"; return «?{name}»run(«?libc»clock()); }}\n'
        )
    files["macro.c"] = (
        "#define TWICE(x) (2 * (x))\n#define DROP drop\nvoid drop(int);\n"
        "void f(void) { drop(«?»TWICE(1)); «?»DROP(1); }\n"
    )
    files["shop.cc"] = (
        '#include "absent.h"\n#include <vector>\n'
        "struct Cart { void pay(int); void «pay»pay(char *); };\n"
        "void f(std::vector<Cart> &carts, Absent a) { carts[0].«?pay»pay(nullptr); a.«?»pay(1); }\n"
    )
    check(server, awkward_root, files)


@posix_only
@servers_for("c")
def test_clangd_reads_a_database_but_runs_and_writes_nothing(server, root, traps):
    writing = "-MD -MF main.d -MJ main.json -fmodules -fmodules-cache-path=modules -save-temps"
    command = [str(root / "cc"), "-DFAST", *writing.split(), "-fplugin=./cc", "-c", "main.c"]
    database = [{"directory": str(root), "file": "main.c", "arguments": command}]
    files = {
        "cc": traps["sh"],
        "build/compile_commands.json": json.dumps(database),
        ".clangd": "Index:\n  Background: Build\nCompileFlags:\n  Remove: -DFAST\n",
        "main.c": (
            "#include <stddef.h>\n#ifdef FAST\nvoid «f»f(void) {}\n#else\nvoid f(void) {}\n#endif\n"
            "int main(void) { «?f»f(); }\n"
        ),
    }
    check(server, root, files, linger=0.5)


@posix_only
@servers_for("java")
def test_java_answers_and_runs_nothing(server, awkward_root, traps, monkeypatch):
    monkeypatch.setenv("PATH", str(awkward_root), prepend=os.pathsep)
    files = dict.fromkeys(["gradlew", "mvnw", "java"], traps["sh"])
    files["build.gradle"] = "file('ran').text = ''\n"
    files["lib/pom.xml"] = "<project>"
    files["lib/src/main/java/module-info.java"] = "module shop {}\n"
    files["lib/src/main/java/shop/Cart.java"] = (
        "package shop;\n"
        "public class Cart { public void pay(int n) {}\n"
        "/* 😀 */ public void «pay»pay(String s) {} }\n"
    )
    for name in ("one", "two"):  # each has an app.Tool
        files[f"{name}/pom.xml"] = "<project/>"
        files[f"{name}/src/app/Tool.java"] = (
            f"package app;\nclass Tool {{ void «{name}»run() {{}} }}\n"
        )
        files[f"{name}/src/app/Main.java"] = (
            "package app;\nclass Main { void main(java.util.List<shop.Cart> carts) {\n"
            f'  carts.«?jdk»forEach(c -> c.«?pay»pay("😀😀é")); new Tool().«?{name}»run();\n}} }}\n'
        )
    check(server, awkward_root, files)


@servers_for("cpp")
def test_files_that_share_a_buffer_keep_their_own_positions(root, server):
    files = {"lib.h": "#pragma once\nstruct Cart { void «pay»pay() {} };\n"}
    for name in "abc":
        files[f"{name}.cc"] = (
            f'#include <vector>\n#include "lib.h"\nstatic void «{name}»own() {{}}\n'
            f"void run(std::vector<Cart> all) {{ all[0].«?pay»pay(); «?{name}»own(); }}\n"
        )
    check(server, root, files)
