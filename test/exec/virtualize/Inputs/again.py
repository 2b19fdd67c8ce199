#!/usr/bin/env python3
"""Runs a command whose `lathe-llc` compiles twice: to final code, and from there virtualized.

  again.py llc COMMAND...     The first compiler is llc, whose assembly is imported.
  again.py lathe COMMAND...   It is Lathe, with the flags in $FIRST_FLAGS.

Only the second compilation gets the command's register budget.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

_SECOND_ONLY = ("--check-allocation", "--max-registers", "-filetype", "--filetype")
_TARGET = ("-mtriple", "-mcpu", "-mattr")


def run(*words: str | Path) -> None:
    if status := subprocess.run(words, check=False).returncode:
        sys.exit(status)


def compile_twice(first: str, arguments: list[str]) -> None:
    position = arguments.index("-o")
    output = arguments[position + 1]
    del arguments[position : position + 2]
    flags = [word for word in arguments if word.startswith("-") and word != "-"]
    shared = [word for word in arguments if not word.startswith(_SECOND_ONLY)]
    final, virtual = f"{output}.final.mlir", f"{output}.virtual.mlir"
    if first == "llc":
        run("llc-22", *(word for word in shared if not word.startswith("--")), "-o", f"{output}.s")
        target = [flag for flag in flags if flag.startswith(_TARGET)]
        run("lathe-translate", "--import-asm", *target, f"{output}.s", "-o", final)
    else:
        is_arm = any(flag.startswith(("-mtriple=arm", "-mtriple=aarch64")) for flag in flags)
        last = "arm-finalize" if is_arm else "gcn-relax-branches"
        extra = os.environ.get("FIRST_FLAGS", "").split()
        run("lathe-llc", *shared, *extra, f"-stop-after={last}", "-o", final)
    run("lathe-opt", "--mach-virtualize", final, "-o", virtual)
    run("lathe-llc", *flags, virtual, "-o", output)


def main() -> None:
    if Path(sys.argv[0]).name == "lathe-llc":
        os.environ["PATH"] = os.environ["PATH"].partition(os.pathsep)[2]
        compile_twice(os.environ["FIRST_COMPILER"], sys.argv[1:])
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lathe-llc").symlink_to(Path(__file__).resolve())
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        os.environ["FIRST_COMPILER"] = sys.argv[1]
        run(*sys.argv[2:])


if __name__ == "__main__":
    main()
