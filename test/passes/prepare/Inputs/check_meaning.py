"""Checks that preparation keeps the meaning of each operation, with no selector of ours involved.

The prepared module goes back to LLVM IR. Whichever target it was prepared for, llc compiles it and
the original for AArch64, and qemu runs both.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from harness import operations
from harness.pairs import DRIVER, Pair, write_pairs

TARGETS = {
    "gcn": ("-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-stop-after=gcn-legalize-types"),
    "a32": ("-mtriple=armv7a-linux-gnueabihf", "-mattr=+fp16", "-stop-after=arm-legalize-types"),
    "a64": ("-mtriple=aarch64-linux-gnu", "-mattr=+neon", "-stop-after=arm-legalize-types"),
}

# An i128 that a library call takes or returns is cast from or to its halves, as LLVM IR cannot.
CASTS = {
    r"%(\d+) = builtin.unrealized_conversion_cast (\S+), (\S+) : i64, i64 to i128": r"""
        %none\1 = llvm.mlir.poison : vector<2xi64>
        %zero\1 = llvm.mlir.constant(0 : i32) : i32
        %one\1 = llvm.mlir.constant(1 : i32) : i32
        %low\1 = llvm.insertelement \2, %none\1[%zero\1 : i32] : vector<2xi64>
        %both\1 = llvm.insertelement \3, %low\1[%one\1 : i32] : vector<2xi64>
        %\1 = llvm.bitcast %both\1 : vector<2xi64> to i128""",
    r"%(\d+):2 = builtin.unrealized_conversion_cast (\S+) : i128 to i64, i64": r"""
        %bits\1 = llvm.mlir.constant(64 : i128) : i128
        %high\1 = llvm.lshr \2, %bits\1 : i128
        %half\1.0 = llvm.trunc \2 : i128 to i64
        %half\1.1 = llvm.trunc %high\1 : i128 to i64""",
    r"%(\d+)#([01])": r"%half\1.\2",
}


def run(*command: object, stdin: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, text=True, stdout=subprocess.PIPE, check=True).stdout


def prepare(ir: str, target: str) -> str:
    module = run("lathe-llc", *TARGETS[target], "--verify-each", "-", "-o", "-", stdin=ir)
    module = re.sub(r"^module.*attributes.*\{$", "module {", module, flags=re.MULTILINE)
    for cast, replacement in CASTS.items():
        module = re.sub(cast, replacement, module)
    ir = run("mlir-translate-22", "--mlir-to-llvmir", stdin=module)
    return ir.replace("llvm.amdgcn.rcp.f32", "reciprocal")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("groups", nargs="+", choices=operations.GROUPS)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth operation")
    options = parser.parse_args()
    work: Path = options.work
    work.mkdir(parents=True, exist_ok=True)
    cases = [case for group in options.groups for case in operations.GROUPS[group]()]
    cases = cases[:: options.every]

    objects = []
    for name in ("original", *TARGETS):
        sources = cases if name in TARGETS else [case.reference or case for case in cases]
        ir = operations.format_functions(sources, f"{name}_")
        (work / f"{name}.ll").write_text(prepare(ir, name) if name in TARGETS else ir)
        objects.append(work / f"{name}.o")
        flags = ("-mtriple=aarch64-linux-gnu", "-O0", "-global-isel=0", "-filetype=obj")
        run("llc", *flags, work / f"{name}.ll", "-o", objects[-1])
    pairs = [
        Pair(f"{target}: {case.name}", case, f"original_{number}", f"{target}_{number}")
        for number, case in enumerate(cases)
        for target in TARGETS
    ]
    inputs = write_pairs(pairs, work)
    helpers = Path(__file__).with_name("helpers.c")
    program = work / "compare"
    gcc = ("aarch64-linux-gnu-gcc", "-O2", "-static", "-I", work)
    run(*gcc, DRIVER, helpers, *objects, "-lm", "-o", program)
    return subprocess.run(["qemu-aarch64", program, inputs], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
