#!/usr/bin/env python3
"""Runs Lathe's code for large generated modules, and compares its results with llc -O0's."""

import argparse
import random
import re
import sys
import tempfile
from pathlib import Path

from harness import shapes
from harness.targets import TARGETS
from harness.tools import SUPPORT, run

ARM = {"arm": TARGETS["armv7a"], "aarch64": TARGETS["aarch64"]}
BUFFER_BYTES = 1 << 16


def execute(target: str, obj: Path, data: bytes) -> bytes:
    """Returns what `k0` leaves in its output."""
    output, source, image = (obj.with_suffix(suffix) for suffix in (".out", ".in", ".elf"))
    output.write_bytes(bytes(BUFFER_BYTES))
    source.write_bytes(data)
    if arm := ARM.get(target):
        macros = ("-DENTRY=k0", "-DTYPES=void*,void*", "-DVALUES=buffers[0].data,buffers[1].data")
        sources = (SUPPORT / "driver.c", SUPPORT / f"call_{arm.name}.S")
        run(arm.gcc, "-O1", "-static", *macros, *sources, obj, "-o", image)
        run(arm.qemu, image, output, source)
    else:
        run("ld.lld-22", "-shared", obj, "-o", image)
        run("lathe-sim", image, "--kernel", "k0", "--grid", "1", "--block", "64",
            "--arg", f"buf:{output}", "--arg", f"buf:{source}")
    return output.read_bytes()


def check(target: str, shape: str, size: int, work: Path) -> bool:
    # The low bits of each word count the trips of a loop, and a deep nest can afford no second.
    mask = 0xFC if shape == "loops" else 0xFF
    data = bytes(byte & mask for byte in random.Random(1).randbytes(BUFFER_BYTES))

    def get_result(compiler: str, level: str, of: str) -> bytes:
        ir, obj = work / "module.ll", work / "module.o"
        ir.write_text(shapes.generate(of, shape, size))
        run(compiler, level, *shapes.FLAGS[of], "-filetype=obj", ir, "-o", obj)
        return execute(of, obj, data)

    # Both Arm targets compute the same, and llc's long ARMv7 code has an illegal instruction.
    wanted = get_result("llc-22", "-O0", "aarch64" if target in ARM else target)
    return any(wanted) and all(get_result("lathe-llc", level, target) == wanted
                               for level in ("-O0", "-O3"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10, help="the size; loops stop at 10 times")
    parser.add_argument("--only", default="", help="a regular expression over TARGET/SHAPE")
    options = parser.parse_args()
    failures = 0
    for target in shapes.FLAGS:
        for shape, (_, unit) in shapes.SHAPES.items():
            if not re.search(options.only, f"{target}/{shape}"):
                continue
            size = unit * (min(options.times, 10) if shape == "loops" else options.times)
            with tempfile.TemporaryDirectory(prefix="scale-") as work:
                is_right = check(target, shape, size, Path(work))
            print(f"{target}/{shape} {size}: {'right' if is_right else 'WRONG'}", flush=True)
            failures += not is_right
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
