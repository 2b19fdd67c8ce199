"""Runs the example commands of every page. docs/writing-tests.md gives the rules."""

import argparse
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from commands import Command, find_commands
from pages import find_pages, finish

SECONDS_FOR_A_PAGE = 120
# Copied, so that no command writes to the checkout.
FOLDERS = ("examples", "test")


def write_script(commands: list[Command], logs: Path) -> str:
    """With `eval`, a failure in the first half of `a && b` ends the script too."""
    lines = []
    for command in commands:
        log = shlex.quote(str(logs / str(command.line)))
        line = f"eval {shlex.quote(command.text)} >{log} 2>&1"
        # A status above 125 is a crash, or a program that did not start.
        lines.append(f"if {line} || (($? > 125)); then exit 1; fi" if command.must_fail() else line)
    return "\n".join([*lines, f": >{shlex.quote(str(logs / 'end'))}"])


def run_page(commands: list[Command], root: Path, path: str) -> list[str]:
    """Returns the faults, each starting with its line's number."""
    with tempfile.TemporaryDirectory() as folder:
        logs, scratch = Path(folder), Path(folder, "scratch")
        scratch.mkdir()
        for name in FOLDERS:
            if (root / name).is_dir():
                shutil.copytree(root / name, scratch / name, symlinks=True)
        shell = ["bash", "-e", "-o", "pipefail", "-c", write_script(commands, logs)]
        status = subprocess.call(
            ["timeout", str(SECONDS_FOR_A_PAGE), *shell],
            cwd=scratch,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
        )

        started = [command for command in commands if (logs / str(command.line)).exists()]
        faults = []
        for command in started:
            output = (logs / str(command.line)).read_text(errors="replace")
            if command is started[-1] and not (logs / "end").exists():
                fault = f"ended with status {status}"
                if command.must_fail():
                    fault = "should fail, and not by a crash"
            elif not command.accepts(output):
                fault = "prints something else than the page shows"
            else:
                continue
            faults.append(f"{command.line}: the command {fault}\n$ {command.text}\n{output}")
        return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the repository")
    parser.add_argument("prefix", type=Path, help="where Lathe is installed")
    options = parser.parse_args()
    # Not the tests' own PATH: a user has no FileCheck, and no llc without its version.
    path = f"{options.prefix}/bin:/usr/local/bin:/usr/bin:/bin"

    faults, count = [], 0
    for page in find_pages(options.root):
        if commands := find_commands(page):
            name = page.path.relative_to(options.root)
            faults += [f"{name}:{fault}" for fault in run_page(commands, options.root, path)]
            count += len(commands)
    finish(faults, count, "commands")


if __name__ == "__main__":
    main()
