"""Builds Lathe's public targets, and reads from Bazel what they consist of."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

_PUBLIC_TARGETS = (
    'kind("cc_binary|cc_library|filegroup",'
    " visible(//packaging:manifest.bzl, //... - //bazel/... - //examples/... - //test/...))"
)


@dataclass
class Library:
    label: str
    archive: Path | None
    deps: list[str]
    is_public: bool


@dataclass
class Graph:
    programs: list[Path] = field(default_factory=list)
    libraries: dict[str, Library] = field(default_factory=dict)
    # Headers and .td files, by the name that they are included by.
    includes: dict[str, Path] = field(default_factory=dict)


def _ask_bazel(*words: str) -> list[str]:
    return subprocess.check_output(["bazel", *words], text=True).splitlines()


def _follow_includes(headers: list[str], includable: dict[str, Path]) -> dict[str, Path]:
    """Bazel does not tell the files that a public header needs from a library's other ones."""
    found: dict[str, Path] = {}
    pending = list(headers)
    while pending:
        name = pending.pop()
        if name in includable and name not in found:
            found[name] = includable[name]
            pending += re.findall(r'^#include "(.+)"', found[name].read_text(), re.MULTILINE)
    return found


def build(bazel_flags: list[str]) -> Graph:
    public = _ask_bazel("query", _PUBLIC_TARGETS)
    aspect = ["--aspects=//packaging:manifest.bzl%manifest", "--output_groups=manifest"]
    _ask_bazel("build", "--show_result=0", *aspect, *bazel_flags, *public)
    root = Path(_ask_bazel("info", *bazel_flags, "execution_root")[0])
    outputs = Path(_ask_bazel("info", *bazel_flags, "bazel-bin")[0])

    graph = Graph()
    for label in public:
        stem = label.removeprefix("//").replace(":", "/")
        manifest = json.loads((outputs / f"{stem}.manifest.json").read_text())
        graph.programs += [root / path for path in manifest["programs"]]
        graph.includes |= {path: Path(path) for path in manifest["tables"]}
        # The execution root links only the source folders that the last actions read.
        includable = {
            name: Path(path) if path == name else root / path
            for name, path in manifest["includable"]
        }
        graph.includes |= _follow_includes(manifest["headers"], includable)
        for record in manifest["libraries"]:
            archive = root / record["archive"] if record["archive"] else None
            name = record["label"]
            if record["alwayslink"]:
                sys.exit(f"error: the CMake package cannot express the alwayslink of {name}")
            graph.libraries[name] = Library(name, archive, record["deps"], name in public)
    return graph
