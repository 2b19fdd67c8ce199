"""Checks that the stored reference equals a fresh one, and has all of Lathe's ops and passes.

Lathe's are those that stock mlir-opt lacks.
"""

import re
import subprocess
import sys
from pathlib import Path

ADVICE = "Renew the reference with `./run reference`, or `python3 bazel/reference.py`."


def read_pages(folder: str) -> dict[str, str]:
    return {page.name: page.read_text(encoding="utf-8") for page in Path(folder).iterdir()}


def ask(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def list_passes(tool: str) -> set[str]:
    return set(re.findall(r"^  (--\S+)", ask(tool, "--list-passes"), flags=re.M))


def list_own_ops() -> set[str]:
    stock = ask("mlir-opt", "--show-dialects").partition(":")[2].strip().split(",")
    return {op for op in ask("list-ops").split() if op.partition(".")[0] not in stock}


def list_entries(pages: dict[str, str]) -> set[str]:
    """The names in headings, and in the lines of names below them. A mention is no entry."""
    pattern = r"^### `\S+`(?: and \d+ more\n\n.*)?"
    entries = re.findall(pattern, "".join(pages.values()), flags=re.M)
    return set(re.findall(r"`([^`\s]+)`", " ".join(entries)))


def main() -> int:
    stored, fresh = map(read_pages, sys.argv[1:])
    names = sorted(stored.keys() | fresh.keys())
    faults = [f"{name} is stale" for name in names if stored.get(name) != fresh.get(name)]
    entries = list_entries(stored)
    own = {"ops": list_own_ops(), "passes": list_passes("lathe-opt") - list_passes("mlir-opt")}
    for kind, registered in own.items():
        faults += [f"{name} has no entry" for name in sorted(registered - entries)]
        if not registered:
            faults.append(f"found no {kind}")
    if faults:
        print(*faults, ADVICE, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
