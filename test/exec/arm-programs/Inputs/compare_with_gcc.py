#!/usr/bin/env python3
"""Builds whole C programs with clang and Lathe, and with GCC, and compares what they print.

clang runs at -O0 and at -O2, and Lathe at -O0 and at -O3 after it.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.build import compile_ir
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, run

ARM = (TARGETS["armv7a"], TARGETS["aarch64"])
# The headers of the libraries are found after the target's own. Fusing would change float results.
C_FLAGS = ("-w", "-ffp-contract=off", "-idirafter", "/usr/include", "-I/usr/include/csmith")
# About one in eight of csmith's programs never ends. The others take milliseconds.
CSMITH_SECONDS = 1


def link(target: Target, source: Path, program: Path) -> Path:
    neon = ("-mfpu=neon-vfpv4",) if target.name == "armv7a" else ()
    run(target.gcc, "-O1", "-static", *neon, *C_FLAGS, source, "-lm", "-o", program)
    return program


def check(source: Path, target: Target, expected: str, flags: list[str], work: Path) -> None:
    if not expected:
        raise CorpusError(f"{source.name} prints nothing")
    for front, back in (("-O0", "-O0"), ("-O2", "-O3")):
        ir = work / "program.bc"
        run("clang-22", f"--target={target.triple}", *target.clang_flags, *C_FLAGS, front, "-c",
            "-emit-llvm", source, "-o", ir)
        obj, _ = compile_ir("lathe-llc", ir, target, work, [back, "--check-allocation", *flags])
        output = run(target.qemu, link(target, obj, work / "ours")).stdout
        if output != expected:
            raise CorpusError(f"{source.name} at {front} on {target.name} prints\n{output}"
                              f"but with GCC\n{expected}")


def check_csmith(seed: int, flags: list[str], work: Path) -> bool:
    """Returns False for a program that runs too long."""
    source = work / f"csmith-{seed}.c"
    subprocess.run(["csmith", "--seed", str(seed), "-o", source], cwd=work, check=True)
    expected = {}
    for target in ARM:
        limit = ("prlimit", f"--cpu={CSMITH_SECONDS}")
        done = subprocess.run([*limit, target.qemu, link(target, source, work / "gcc")],
                              capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return False
        expected[target] = done.stdout
    for target, output in expected.items():
        check(source, target, output, flags, work)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, nargs="*")
    add("--csmith", type=int, default=0, metavar="N", help="also check N programs from csmith")
    add("--first-seed", type=int, default=1)
    add("--lathe-flag", action="append", default=[], help="repeatable")
    options = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory(prefix="arm-programs-") as temporary:
        work = Path(temporary)
        for source, target in itertools.product(options.sources, ARM):
            expected = run(target.qemu, link(target, source, work / "gcc")).stdout
            check(source, target, expected, options.lathe_flag, work)
            print(expected, end="")
        for seed in itertools.count(options.first_seed):
            if passed + failed == options.csmith:
                break
            try:
                passed += check_csmith(seed, options.lathe_flag, work)
            except CorpusError as error:
                print(f"error: csmith --seed {seed}: {error}", file=sys.stderr)
                failed += 1
    if options.csmith:
        print(f"{passed} passed, {failed} failed")
    return int(failed != 0)


if __name__ == "__main__":
    sys.exit(main())
