#!/usr/bin/env python3
"""Runs the kernels of a .mir or .ll file on one wave, and checks the words that each lane leaves.

A comment `EXPECT kernel(1, 5): {4 * t: t + n}` runs `kernel` with n = 1 and n = 5. The rest is Python:
the words of lane t, by index. A kernel takes its output, a table of 0, 1, 2... if its name is followed
by `+table`, and n. Every word of the output starts as OLD. The assembly is printed for FileCheck.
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
        code, image, out, table = (Path(work, x) for x in ("k.mlir", "k.hsaco", "out", "table"))
        target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={options.cpu}"]
        if options.source.suffix == ".mir":
            subprocess.run(["lathe-translate", "--import-mir", *target, options.source, "-o", code], check=True)
        else:
            code = options.source
        compiler = ["lathe-llc", *target, "--check-allocation", *options.flags, code]
        subprocess.run([*compiler, "-filetype=hsaco", "-o", image], check=True)
        table.write_bytes(struct.pack(f"<{20 * LANES}I", *range(20 * LANES)))
        for name, has_table, arguments, expression in cases:
            for n in map(int, arguments.split(",")):
                out.write_bytes(struct.pack("<I", OLD) * WORDS)
                specs = [f"buf:{out}", *[f"buf:{table}"] * bool(has_table), f"i32:{n}"]
                launch = ["--kernel", name, "--grid", "1,1,1", "--block", f"{LANES},1,1"]
                subprocess.run(["lathe-sim", image, *launch, *(w for s in specs for w in ("--arg", s))], check=True)
                words = struct.unpack(f"<{WORDS}I", out.read_bytes())
                for t in range(LANES):
                    for index, want in eval(expression, {"t": t, "n": n, "OLD": OLD, "bits": bits}).items():
                        if words[index] != want % 2**32:
                            return f"{name}({n}): word {index} is {words[index]:#x}, not {want:#x}"
        return subprocess.run([*compiler, "-o", "-"], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
