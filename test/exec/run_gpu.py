#!/usr/bin/env python3
"""Runs a kernel on lathe-sim, built by Lathe and by llc, and compares every buffer.

Lathe builds it twice, the second time with few registers, and the two must agree exactly.

Each --arg is one kernel argument. TYPE is one of i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64.
  TYPE=VALUE               a scalar: i32, i64, f32 or f64
  TYPE[N]=A,B,C            a buffer of N elements; a shorter list is repeated
  TYPE[N]=iota             0, 1, 2 and so on
  TYPE[N]=random           any integer of the type, or floats from -8 to 8
  TYPE[N]=random:LOW:HIGH  the same within bounds
"""

import argparse
import math
import re
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from compilers import LATHE, LLC, add_compiler_options, compile_source
from harness.data import Argument, Buffer, Rng, Scalar, pack, unpack
from harness.targets import TARGETS
from harness.tools import CorpusError, run

_SPEC = re.compile(r"([iu](?:8|16|32|64)|f(?:16|32|64))(?:\[(\d+)\])?=(.+)")
Results = dict[str, list[float]]


def parse_number(dtype: str, text: str) -> float:
    return float(text) if dtype[0] == "f" else int(text, 0)


def make_values(dtype: str, count: int, contents: str, rng: Rng) -> list[float]:
    kind, *bounds = contents.split(":")
    if kind == "iota":
        return list(range(count))
    if kind != "random":
        return list(islice(cycle(parse_number(dtype, x) for x in contents.split(",")), count))
    if dtype[0] == "f":
        start, end = map(float, bounds or (-8, 8))
        return rng.floats(count, start, end, dtype)
    span = 1 << int(dtype[1:])
    least = -span // 2 if dtype[0] == "i" else 0
    low, high = [int(bound, 0) for bound in bounds] or (least, least + span - 1)
    return list(rng.ints(count, low, high))


def parse_argument(index: int, spec: str, rng: Rng) -> Argument:
    match = _SPEC.fullmatch(spec)
    if not match:
        raise CorpusError(f"cannot read the argument '{spec}'")
    dtype, count, contents = match.groups()
    if count is None:
        return Scalar(dtype, parse_number(dtype, contents))
    return Buffer(f"arg{index}", dtype, make_values(dtype, int(count), contents, rng))


def build_and_run(
    compiler: str, arguments: list[Argument], options: argparse.Namespace, folder: Path
) -> Results:
    obj = compile_source(compiler, TARGETS[options.cpu], options, folder)
    image = obj.with_suffix(".hsaco")
    run("ld.lld-22", "-shared", "--no-undefined", obj, "-o", image)
    words = ["--kernel", options.kernel, "--dynamic-lds", options.dynamic_lds]
    for flag, sizes in (("--grid", options.grid), ("--block", options.block)):
        words += [flag, ",".join([*sizes.split(","), "1", "1"][:3])]
    for argument in arguments:
        if isinstance(argument, Buffer):
            (folder / argument.name).write_bytes(pack(argument.dtype, argument.initial or ()))
            words += ["--arg", f"buf:{folder / argument.name}"]
        else:
            words += ["--arg", f"{argument.dtype}:{argument.value!r}"]
    run("lathe-sim", image, *words)
    buffers = [argument for argument in arguments if isinstance(argument, Buffer)]
    return {b.name: unpack(b.dtype, (folder / b.name).read_bytes()) for b in buffers}


def agree(got: float, want: float, options: argparse.Namespace) -> bool:
    if isinstance(want, float) and (options.rtol or options.atol):
        if math.isclose(got, want, rel_tol=options.rtol, abs_tol=options.atol):
            return True
    return repr(got) == repr(want)  # Tells the zeros apart, and the NaNs not.


def check(options: argparse.Namespace, work: Path) -> None:
    rng = Rng(options.seed)
    arguments = [parse_argument(index, spec, rng) for index, spec in enumerate(options.arg)]
    results = build_and_run(LATHE, arguments, options, work / LATHE)
    for name, values in results.items():
        print(f"{name}:", *(f"{x:.9g}" if isinstance(x, float) else x for x in values))
    options.lathe_flag.append(f"--max-registers={options.tight}")
    for name, values in build_and_run(LATHE, arguments, options, work / "tight").items():
        for index, (got, want) in enumerate(zip(values, results[name], strict=True)):
            if repr(got) != repr(want):
                raise CorpusError(f"{name}[{index}] is {want}, but {got} with {options.tight}")
    if options.no_llc:
        return
    expected = build_and_run(LLC, arguments, options, work / LLC)
    buffers = [argument for argument in arguments if isinstance(argument, Buffer)]
    if all(pack(b.dtype, expected[b.name]) == pack(b.dtype, b.initial or ()) for b in buffers):
        raise CorpusError("the kernel changes no buffer, so there is nothing to compare")
    for name, values in results.items():
        for index, (got, want) in enumerate(zip(values, expected[name], strict=True)):
            if not agree(got, want, options):
                raise CorpusError(f"{name}[{index}] is {got}, but llc's code gives {want}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_compiler_options(parser)
    add = parser.add_argument
    add("--kernel", required=True)
    add("--cpu", default="gfx942", choices=[name for name in TARGETS if name.startswith("gfx")])
    add("--grid", default="1", metavar="X[,Y[,Z]]", help="in workgroups")
    add("--block", default="64", metavar="X[,Y[,Z]]")
    add("--dynamic-lds", default="0", metavar="BYTES")
    add("--arg", action="append", default=[], metavar="SPEC")
    add("--tight", default="vgpr=32,sgpr=32", metavar="BUDGET", help="of the second build")
    add("--seed", type=int, default=1)
    add("--rtol", type=float, default=0, help="relative tolerance of floats")
    add("--atol", type=float, default=0, help="absolute tolerance of floats")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="run-gpu-") as temporary:
        try:
            check(options, options.work or Path(temporary))
        except CorpusError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
