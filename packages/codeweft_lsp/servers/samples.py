"""A tiny project for each language. Its last file declares `ping`, and then calls it."""

_SCRIPT = "function ping() {}\nping();\n"
_C = "void ping(void) {}\nvoid run(void) { ping(); }\n"
_CLASS = "class A {\n  void ping() {}\n  void run() { ping(); }\n}\n"

SAMPLES = {
    "python": {"a.py": "def ping(): ...\nping()\n"},
    "typescript": {"a.ts": _SCRIPT},
    "tsx": {"a.tsx": _SCRIPT},
    "javascript": {"a.js": _SCRIPT},
    "go": {
        "go.mod": "module example.com/a\n",
        "a.go": "package a\nfunc ping() {}\nfunc Run() { ping() }\n",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
        "src/lib.rs": "fn ping() {}\npub fn run() { ping() }\n",
    },
    "c": {"a.c": _C},
    "cpp": {"a.cc": _C},
    "java": {"A.java": _CLASS},
    "kotlin": {"a.kt": "fun ping() {}\nfun run() { ping() }\n"},
    "php": {"a.php": f"<?php\n{_SCRIPT}"},
    "lua": {"a.lua": "local function ping() end\nping()\n"},
    "dart": {"a.dart": "void ping() {}\nvoid run() { ping(); }\n"},
    "csharp": {
        "A.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>'
        "<TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>\n",
        "A.cs": _CLASS,
    },
    "swift": {"a.swift": "func ping() {}\nfunc run() { ping() }\n"},
    "scala": {"A.scala": "object A {\n  def ping() = 1\n  def run() = ping()\n}\n"},
    "zig": {"a.zig": "fn ping() void {}\npub fn run() void { ping(); }\n"},
    "ruby": {"a.rb": "class A\n  def ping; end\n  def run = ping()\nend\n"},
}
