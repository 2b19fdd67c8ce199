#!/usr/bin/env python3
"""Takes llc's flags, compiles with llc to assembly, and makes the object from that, raised.

The code must be the same as llc's own, unless --virtualize has it allocated anew.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

_LATHE_FLAGS = ("--check-allocation", "--max-registers")
_TARGET_FLAGS = ("-mtriple", "-mcpu", "-mattr")


def run(*words: str | Path) -> bytes:
    done = subprocess.run(words, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"{words[0]} ended with status {done.returncode}")
    return done.stdout


def disassemble(obj: Path) -> list[bytes]:
    """With the bytes and the relocations, and without the first lines, which name the file."""
    return run("llvm-objdump-22", "--disassemble", "--reloc", obj).splitlines()[2:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("source")
    parser.add_argument("-o", required=True, type=Path)
    parser.add_argument("--virtualize", action="store_true")
    options, flags = parser.parse_known_args()
    shared = [flag for flag in flags if not flag.startswith(_LATHE_FLAGS)]
    target = [flag for flag in flags if flag.startswith(_TARGET_FLAGS)]
    assembly, module = options.o.with_suffix(".s"), options.o.with_suffix(".mlir")
    run("llc-22", *(flag for flag in shared if flag != "-filetype=obj"), options.source,
        "-o", assembly)
    run("lathe-translate", "--import-asm", *target, assembly, "-o", module)
    if options.virtualize:
        run("lathe-opt", "--mach-virtualize", "--mlir-print-debuginfo", module, "-o", module)
    run("lathe-llc", *flags, module, "-o", options.o)
    if options.virtualize:
        return
    with tempfile.TemporaryDirectory() as work:
        original = Path(work, "original.o")
        run("llvm-mc-22", *(flag.replace("-mtriple", "-triple") for flag in target),
            "-filetype=obj", assembly, "-o", original)
        for theirs, ours in zip(disassemble(original), disassemble(options.o), strict=True):
            if theirs != ours:
                sys.exit(f"llc has {theirs!r} where the raised code has {ours!r}")


if __name__ == "__main__":
    main()
