#!/usr/bin/env python3
"""Builds a program with Lathe and with llc, runs both under qemu and compares what they print.

Lathe builds it once more with few registers, which must not change what it prints.
"""

import argparse
import difflib
import sys
import tempfile
from pathlib import Path

from compilers import LATHE, LLC, add_compiler_options, compile_source
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, run

ARM_TARGETS = {"a32": TARGETS["armv7a"], "a64": TARGETS["aarch64"]}


def build_and_run(compiler: str, target: Target, options: argparse.Namespace, work: Path) -> str:
    folder = work / target.name / compiler
    obj = compile_source(compiler, target, options, folder)
    neon = ("-mfpu=neon-vfpv4",) if target.name == "armv7a" else ()
    program = folder / "program"
    run(target.gcc, "-O1", "-static", *neon, *options.driver, obj, "-lm", "-latomic",
        "-o", program)
    return run(target.qemu, program).stdout


def compare(expected: str, output: str, names: tuple[str, str], target: Target) -> None:
    if output != expected:
        lines = difflib.unified_diff(expected.splitlines(), output.splitlines(), *names, n=1)
        raise CorpusError("\n".join([f"the outputs differ on {target.name}", *lines][:60]))


def check(target: Target, options: argparse.Namespace, work: Path) -> None:
    output = build_and_run(LATHE, target, options, work)
    print(output, end="")
    if not options.no_llc:
        expected = build_and_run(LLC, target, options, work)
        if not expected:
            raise CorpusError("the program prints nothing, so there is nothing to compare")
        compare(expected, output, (LLC, LATHE), target)
    budget = f"--max-registers={options.small_budget}"
    small = argparse.Namespace(**vars(options) | {"lathe_flag": [*options.lathe_flag, budget]})
    compare(output, build_and_run(LATHE, target, small, work / "small"), (LATHE, budget), target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_options(parser)
    add = parser.add_argument
    add("--target", action="append", choices=ARM_TARGETS, help="repeatable; both by default")
    add("--driver", action="append", default=[], help="a file for GCC to build; repeatable")
    add("--small-budget", default="gpr=8,vector=8", help="for Lathe's second build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="run-arm-") as temporary:
        try:
            for name in options.target or ARM_TARGETS:
                check(ARM_TARGETS[name], options, options.work or Path(temporary))
        except CorpusError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
