"""Compares operations on `float` with the same in Python's doubles, in units of the last place."""

import argparse
import ctypes
import math
import random
import struct
import sys
from pathlib import Path

from harness.bits import pick_bytes
from harness.tools import run

COUNT, LEAST_NORMAL = 1024, 2.0**-126


def divide(x, y):
    if y == 0:
        return math.nan if x == 0 or x != x else math.copysign(math.inf, x) * math.copysign(1, y)
    return x / y


def from_libm(name):
    function = ctypes.CDLL("libm.so.6")[name]
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * 2
    return function


SQRT = "call float @llvm.sqrt(float %x)"
# The instruction, its exact value, and the units by which it may miss the rounded one.
CASES = [
    ("fdiv float %x, %y", divide, 0),
    ("fdiv float %x, %y, !fpmath !{float 2.5}", divide, 2),
    ("fdiv float 1.0, %x, !fpmath !{float 1.0}", lambda x, _: divide(1, x), 1),
    (SQRT, from_libm("sqrt"), 0),
    (SQRT + ", !fpmath !{float 1.0}", from_libm("sqrt"), 1),
    *((f"call float @llvm.{name}(float %x)", from_libm(name), 2)
      for name in "exp exp2 exp10 log log2 log10".split()),
    ("call float @llvm.pow(float %x, float %y)", from_libm("pow"), 256),
]


def to_float(value, flushes):
    rounded = ctypes.c_float(value).value
    return math.copysign(0, rounded) if flushes and abs(rounded) < LEAST_NORMAL else rounded


def get_distance(a, b):
    if a != a or b != b:
        return 0 if a != a and b != b else math.inf
    first, second = struct.unpack("<2i", struct.pack("<2f", a, b))
    return abs(first - second) if (first < 0) == (second < 0) else math.inf


def make_kernel(name, text, mode):
    return f"""define amdgpu_kernel void @{name}(ptr addrspace(1) %data)
        "denormal-fp-math-f32"="{mode}" {{
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %at = getelementptr <2 x float>, ptr addrspace(1) %data, i32 %id
      %both = load <2 x float>, ptr addrspace(1) %at
      %x = extractelement <2 x float> %both, i32 0
      %y = extractelement <2 x float> %both, i32 1
      %result = {text}
      store float %result, ptr addrspace(1) %at
      ret void
    }}\n"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--cpu", default="gfx942")
    options = parser.parse_args()
    work = options.work
    work.mkdir(parents=True, exist_ok=True)
    cases = [(*case, mode) for case in CASES for mode in ("ieee", "preserve-sign")]
    kernels = (make_kernel(f"k{n}", case[0], case[-1]) for n, case in enumerate(cases))
    (work / "k.ll").write_text('target triple = "amdgcn-amd-amdhsa"\n' + "".join(kernels))
    run("lathe-llc", f"-mcpu={options.cpu}", "-filetype=hsaco", work / "k.ll", "-o", work / "k")
    inputs = pick_bytes(random.Random(1), "float", 8 * COUNT)

    failures = 0
    for number, (text, exact, allowed, mode) in enumerate(cases):
        (work / "data").write_bytes(inputs)
        run("lathe-sim", work / "k", f"--kernel=k{number}", "--grid=1", f"--block={COUNT}",
            f"--arg=buf:{work / 'data'}")
        results = struct.iter_unpack("<2f", (work / "data").read_bytes())
        flushes = mode != "ieee"
        for (x, y), (got, _) in zip(struct.iter_unpack("<2f", inputs), results):
            # LLVM lets an operation flush its inputs and its result, but does not make it.
            wanted = [to_float(exact(to_float(x, a), to_float(y, b)), c)
                      for a in {False, flushes} for b in {False, flushes} for c in {False, flushes}]
            if min(get_distance(got, want) for want in wanted) > allowed:
                print(f"{text} with {mode}: {x!r}, {y!r} gives {got!r}, not {wanted[0]!r}")
                failures += 1
                break
    print(f"{failures} of {len(cases)} cases fail")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
