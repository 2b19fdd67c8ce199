"""usage: resume.py FOLDER TARGET KERNEL...

Stops after each pass in turn, and compares the assembly after resuming with that of one run.
"""

import difflib
import sys
from pathlib import Path

from harness import build
from harness.cases import discover
from harness.targets import TARGETS
from harness.tools import SUPPORT, run


def check(case, target, folder):
    ir = build.make_ir(case, target, folder)
    flags = (f"-mtriple={target.triple}", *target.llc_flags, "--check-allocation")
    llc = ("lathe-llc", *flags, "-o", "-")
    whole = run(*llc, ir, "--verify-each").stdout
    for name in run(*llc, ir, "--print-passes").stdout.split():
        stopped = run(*llc, ir, f"-stop-after={name}").stdout
        resumed = run(*llc, f"-start-after={name}", stdin=stopped).stdout
        if resumed != whole:
            changes = difflib.unified_diff(whole.splitlines(True), resumed.splitlines(True))
            sys.exit(f"{case.name} differs after {name}\n{''.join(changes)}")
        print(f"{case.name} is the same after {name}")


if __name__ == "__main__":
    work, target_name, *kernels = sys.argv[1:]
    cases = {case.name: case for case in discover(SUPPORT.parent / "kernels")}
    for kernel in kernels:
        check(cases[kernel], TARGETS[target_name], Path(work, kernel))
