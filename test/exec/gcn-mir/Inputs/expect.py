#!/usr/bin/env python3
"""Runs the kernels of a .mir or .ll file on one wave, and checks the words that each lane leaves.

A comment `EXPECT kernel(1, 5): {4 * t: t + n}` runs `kernel` with n = 1 and n = 5. The rest is
Python: the words of lane t, by index. A kernel takes its output, a table of 0, 1, 2... if its name
is followed by `+table`, and n. Every word of the output starts as OLD. Each kernel runs at the
default budget and at a small one. The assembly of the first is printed for FileCheck.
"""

import argparse
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LANES, WORDS, OLD = 64, 1024, 0x3E800000


def bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


def horner(x, coefficients, times):
    """Applies a polynomial with fused single-precision steps, `times` times."""
    for _ in range(times):
        total = x
        for coefficient in coefficients:
            total = struct.unpack("<f", struct.pack("<f", total * x + coefficient))[0]
        x = total
    return x


def run(image, name, has_table, n):
    out, table = image.with_name("out"), image.with_name("table")
    out.write_bytes(struct.pack("<I", OLD) * WORDS)
    table.write_bytes(struct.pack(f"<{20 * LANES}I", *range(20 * LANES)))
    specs = [f"buf:{out}", *[f"buf:{table}"] * bool(has_table), f"i32:{n}"]
    launch = ["--kernel", name, "--grid", "1,1,1", "--block", f"{LANES},1,1"]
    arguments = [word for spec in specs for word in ("--arg", spec)]
    subprocess.run(["lathe-sim", image, *launch, *arguments], check=True)
    return struct.unpack(f"<{WORDS}I", out.read_bytes())


def check(words, name, n, expression):
    for t in range(LANES):
        names = {"t": t, "n": n, "OLD": OLD, "bits": bits, "horner": horner}
        for index, want in eval(expression, names).items():
            if words[index] != want % 2**32:
                sys.exit(f"{name}({n}): word {index} is {words[index]:#x}, not {want:#x}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--cpu", default="gfx900")
    parser.add_argument("flags", nargs="*", help="for lathe-llc")
    options = parser.parse_intermixed_args()
    cases = re.findall(r"EXPECT (\w+)(\+table)?\((.*?)\): (.*)", options.source.read_text())
    if not cases:
        return "the file expects nothing"

    with tempfile.TemporaryDirectory() as work:
        code, image = Path(work, "k.mlir"), Path(work, "k.hsaco")
        target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={options.cpu}"]
        if options.source.suffix == ".mir":
            importer = ["lathe-translate", "--import-mir", *target]
            subprocess.run([*importer, options.source, "-o", code], check=True)
        else:
            code = options.source
        compiler = ["lathe-llc", *target, "--check-allocation", *options.flags, code]
        for budget in ([], ["--max-registers=vgpr=32,sgpr=32"]):
            subprocess.run([*compiler, *budget, "-filetype=hsaco", "-o", image], check=True)
            for name, has_table, arguments, expression in cases:
                for n in map(int, arguments.split(",")):
                    check(run(image, name, has_table, n), name, n, expression)
        return subprocess.run([*compiler, "-o", "-"], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
