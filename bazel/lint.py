"""Runs the linters. A check is one linter on one file."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tally import Tally
from tidy import Tidy, run

Command = list[str]


def list_files(paths: list[str]) -> list[Path]:
    """The files under `paths` that Git tracks, or would."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]
    names = subprocess.check_output(command, text=True).split("\0")
    return sorted({Path(name) for name in names if os.path.isfile(name)})


def is_cpp(file: Path) -> bool:
    # The headers of test programs are C or OpenCL.
    return file.suffix == ".cpp" or (file.suffix == ".h" and file.parts[0] != "test")


def get_quick_checks(file: Path, fix: bool) -> Iterator[Command]:
    if is_cpp(file):
        yield ["clang-format-22", *(["-i"] if fix else ["--dry-run", "-Werror"]), str(file)]
    elif file.suffix in (".bazel", ".bzl") or file.name == "WORKSPACE":
        mode = ["--mode=fix", "--lint=fix"] if fix else ["--mode=check", "--lint=warn"]
        # The rules that these two want loaded are built into Bazel 4, which cannot load them.
        yield ["buildifier", *mode, "--warnings=-native-cc-info,-native-cc-common", str(file)]
    elif file.suffix == ".py":
        yield ["flake8", str(file)]
        if file.parts[0] != "test":
            yield ["mypy", str(file)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run lint", description=__doc__)
    parser.add_argument("paths", nargs="*", help="files or folders; all by default")
    parser.add_argument("--fix", action="store_true", help="reformat C++ and Bazel files")
    parser.add_argument("--no-tidy", action="store_true", help="leave out clang-tidy, the slow one")
    options = parser.parse_args()
    files = list_files(options.paths)
    if not files:
        parser.error("no such files in the repository")

    tally = Tally()
    checks = [check for file in files for check in get_quick_checks(file, options.fix)]
    if not shutil.which("buildifier"):
        print("buildifier is not on PATH, and there is no micromamba to install it with")
        tally.skipped = sum(check[0] == "buildifier" for check in checks)
        checks = [check for check in checks if check[0] != "buildifier"]
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(run, checks))
        sources = [file for file in files if file.suffix == ".cpp"]
        if sources and not options.no_tidy:
            tidy = Tidy(sources, database)
            results += [tidy.check_itself(), *pool.map(tidy.check, sources)]
    for result in results:
        if result.returncode == 0:
            tally.passed += 1
        else:
            tally.failed += 1
            print(f"FAILED: {result.args[0]} {os.path.relpath(result.args[-1])}\n{result.stdout}")
    return tally.finish("lint")


if __name__ == "__main__":
    sys.exit(main())
