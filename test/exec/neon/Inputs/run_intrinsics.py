"""Calls every NEON intrinsic of one architecture under qemu, and compares Lathe with llc.

Lathe compiles what clang emits at -O2 and at -O0. Results must be equal bit for bit, except that
any NaN may stand for another.
"""

import argparse
import itertools
import random
import re
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from declarations import IMMEDIATE, INCLUDES, POINTER, Intrinsic, find_ranges, read
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, run

ROUNDS = 96
# The bytes of each operand and result: those of the largest structure of vectors.
SLOT = 64
OPERANDS = 4
# Both compilers spend most of their time on what every function needs.
CALLS_PER_FUNCTION = 12


@dataclass(frozen=True)
class Architecture:
    target: Target
    flags: tuple[str, ...]
    features: set[str]
    # The architecture whose own run covers the intrinsics that both have.
    extends: str = ""
    # What the header declares, and clang then fails to compile.
    broken_prefixes: tuple[str, ...] = ()

    @property
    def clang_flags(self) -> tuple[str, ...]:
        return (f"--target={self.target.triple}", *self.flags)


_V8 = set("neon aes sha2 fullfp16 fp16fml dotprod i8mm bf16 v8.1a v8.3a v8.5a".split())
ARCHITECTURES = {
    "armv7": Architecture(TARGETS["armv7a"], ("-marm", "-mfpu=neon-vfpv4"), {"neon"}),
    "aarch32": Architecture(
        TARGETS["armv7a"],
        ("-marm", "-march=armv8.6-a+fp16+fp16fml", "-mfpu=crypto-neon-fp-armv8"),
        _V8,
        extends="armv7",
        broken_prefixes=("vcmla",),
    ),
    "aarch64": Architecture(
        TARGETS["aarch64"],
        ("-march=armv8.6-a+fp16+fp16fml+aes+sha2+sha3+sm4",),
        _V8 | {"sha3", "sm4"},
    ),
}


@dataclass(frozen=True)
class Lane:
    bits: int
    # 0 for an integer.
    fraction_bits: int = 0

    def is_nan(self, value: int) -> bool:
        magnitude = (1 << self.bits - 1) - 1
        infinity = magnitude >> self.fraction_bits << self.fraction_bits
        return self.fraction_bits != 0 and value & magnitude > infinity

    def choose(self, rng: random.Random) -> int:
        sign = 1 << self.bits - 1
        if self.fraction_bits:
            return self._choose_magnitude(rng) | rng.choice((0, sign))
        half = 1 << self.bits // 2
        edges = (0, 1, -1, sign, sign - 1, sign + 1, half, half - 1, half // 2, -half // 2)
        shift = rng.randint(-self.bits - 2, self.bits + 2)
        anything = rng.getrandbits(self.bits)
        short = anything >> rng.randrange(self.bits)
        return rng.choice((rng.choice(edges), shift, anything, anything, short)) % (2 * sign)

    def _choose_magnitude(self, rng: random.Random) -> int:
        unit = 1 << self.fraction_bits
        bias = (1 << self.bits - self.fraction_bits - 2) - 1
        infinity = (2 * bias + 1) * unit
        edges = [0, 0, 1, unit - 1, unit] + [infinity + step for step in (-1, 0, 1, unit // 2)]
        # Where conversions to integers saturate.
        edges += [(bias + power) * unit for power in (15, 16, 31, 32, 63, 64) if power <= bias]
        # Few bits make ties, and lanes that are equal.
        coarse = (bias + rng.randint(-1, 2)) * unit + rng.randrange(4) * unit // 4
        moderate = (bias + rng.randint(-6, 9)) * unit + rng.randrange(unit)
        return rng.choice((rng.choice(edges), coarse, moderate, moderate, rng.randrange(infinity)))

    def split(self, data: bytes) -> tuple[int, ...]:
        return struct.unpack(f"<{len(data) * 8 // self.bits}{self.letter}", data)

    @property
    def letter(self) -> str:
        return {8: "B", 16: "H", 32: "I", 64: "Q"}[self.bits]


LANES = {f"int{bits}": Lane(bits) for bits in (8, 16, 32, 64)} | {
    "bfloat16": Lane(16, 7),
    "float16": Lane(16, 10),
    "float32": Lane(32, 23),
    "float64": Lane(64, 52),
}


def get_lane_name(type_name: str) -> str:
    match = re.fullmatch(r"(u?int|poly|[bm]?float)(\d+)(x\d+)*_t", type_name)
    if not match:
        raise SystemExit(f"cannot make or compare a value of the type {type_name}")
    name = match[1] + match[2]
    return name if name in LANES else f"int{min(int(match[2]), 64)}"


@dataclass(frozen=True)
class Call:
    intrinsic: Intrinsic
    immediates: dict[int, int]

    def __str__(self) -> str:
        return f"{self.intrinsic.name} {' '.join(map(str, self.immediates.values()))}".strip()

    @property
    def result_lane(self) -> Lane:
        """Loads and stores must keep even the bits of a NaN."""
        moves = POINTER in self.intrinsic.parameters
        return LANES["int8" if moves else get_lane_name(self.intrinsic.result)]

    def write(self, slot: int) -> str:
        out = f"(out + {slot * SLOT})"
        result = self.intrinsic.result
        arguments = []
        for position, parameter in enumerate(self.intrinsic.parameters):
            if parameter == IMMEDIATE:
                arguments.append(str(self.immediates[position]))
            elif parameter == POINTER:
                arguments.append(f"(void *){out if result == 'void' else '(in + 8)'}")
            else:
                pool = list(LANES).index(get_lane_name(parameter))
                index = len(arguments) - sum(at < position for at in self.immediates)
                arguments.append(f"*({parameter} *)(in + {(pool * OPERANDS + index) * SLOT})")
        call = f"{self.intrinsic.name}({', '.join(arguments)});\n"
        return call if result == "void" else f"*({result} *){out} = {call}"


def list_calls(intrinsic: Intrinsic) -> list[Call]:
    ends = itertools.product(*(sorted(set(bounds)) for bounds in intrinsic.ranges.values()))
    return [Call(intrinsic, dict(zip(intrinsic.ranges, values))) for values in ends]


def write_stand_in(intrinsic: Intrinsic) -> str:
    """llc crashes on ARMv7's vld2q_dup_s64 and its like, so it gets them as single loads."""
    match = re.fullmatch(r"vld([234])q_dup_([su]64)", intrinsic.name)
    if not match:
        return ""
    loads = ", ".join(f"vld1q_dup_{match[2]}(p + {8 * at})" for at in range(int(match[1])))
    return f"#undef {match[0]}\n#define {match[0]}(p) ({intrinsic.result}){{{{{loads}}}}}\n"


def write_program(calls: list[Call]) -> str:
    """A table of functions, each of which fills one slot of `out` for each of its calls."""
    text, callers = [], []
    for first in range(0, len(calls), CALLS_PER_FUNCTION):
        text.append(f"void calls_{first}(char *out, const char *in) {{\n")
        text += [c.write(slot) for slot, c in enumerate(calls[first:][:CALLS_PER_FUNCTION])]
        text.append("}\n")
        callers.append(f"calls_{first}")
    text.append(f"void (*const functions[])(char *, const char *) = {{{', '.join(callers)}, 0}};\n")
    return "".join(text)


def make_inputs() -> bytes:
    rng = random.Random(1)
    pools = []
    for _, lane in itertools.product(range(ROUNDS), LANES.values()):
        count = OPERANDS * SLOT * 8 // lane.bits
        values = [lane.choose(rng) for _ in range(count)]
        # Some results, such as a doubled product's saturation, need equal lanes in two operands.
        for at in rng.sample(range(count), count // 6):
            values[at] = values[at % (count // OPERANDS)]
        pools.append(struct.pack(f"<{count}{lane.letter}", *values))
    return b"".join(pools)


def find_differences(calls: list[Call], expected: bytes, actual: bytes) -> dict[str, str]:
    if len(actual) != len(expected) or len(expected) < len(calls) * ROUNDS * SLOT:
        raise CorpusError("a program did not print all of its results")
    differences: dict[str, str] = {}
    for (number, call), turn in itertools.product(enumerate(calls), range(ROUNDS)):
        function, slot = divmod(number, CALLS_PER_FUNCTION)
        at = ((function * ROUNDS + turn) * CALLS_PER_FUNCTION + slot) * SLOT
        wanted, got = expected[at:at + SLOT], actual[at:at + SLOT]
        if wanted == got:
            continue
        lane = call.result_lane
        for index, (a, b) in enumerate(zip(lane.split(wanted), lane.split(got))):
            if a != b and not (lane.is_nan(a) and lane.is_nan(b)):
                differences.setdefault(str(call), f"round {turn}, lane {index}: {b:#x}, not {a:#x}")
    return differences


def check(
    architecture: Architecture, calls: list[Call], work: Path, flags: list[str], stand_ins: str = ""
) -> bool:
    target = architecture.target
    work.mkdir(parents=True, exist_ok=True)
    inputs = make_inputs()
    sizes = (f"-DROUNDS={ROUNDS}", f"-DINPUT_BYTES={len(inputs) // ROUNDS}",
             f"-DOUTPUT_BYTES={CALLS_PER_FUNCTION * SLOT}")
    run(target.gcc, "-O1", "-c", *sizes, Path(__file__).with_name("main.c"), "-o", work / "main.o")

    def emit_ir(name: str, level: str, definitions: str = "") -> Path:
        source, ir = work / f"{name}.c", work / f"{name}{level}.bc"
        source.write_text(INCLUDES + definitions + write_program(calls))
        # A back end may fuse llvm.fmuladd or not, so two right ones could disagree.
        run("clang-22", *architecture.clang_flags, level, "-ffreestanding", "-ffp-contract=off",
            "-fno-strict-aliasing", "-c", "-emit-llvm", source, "-o", ir)
        return ir

    def execute(ir: Path, compiler: str, *options: str) -> bytes:
        program = work / f"{ir.stem}-{compiler}"
        run(compiler, *options, "-filetype=obj", ir, "-o", f"{program}.o")
        run(target.gcc, "-static", work / "main.o", f"{program}.o", "-lm", "-o", program)
        command = [target.qemu, "-cpu", "max", str(program)]
        return subprocess.run(command, input=inputs, stdout=subprocess.PIPE, check=True).stdout

    modules = {level: emit_ir("calls", level) for level in ("-O2", "-O0")}
    reference = emit_ir("stand-ins", "-O2", stand_ins) if stand_ins else modules["-O2"]
    expected = execute(reference, "llc-22")
    agrees = True
    for level, ir in modules.items():
        actual = execute(ir, "lathe-llc", level, "--check-allocation", *flags)
        for call, difference in find_differences(calls, expected, actual).items():
            print(f"error: {call} at {level}: {difference}", file=sys.stderr)
            agrees = False
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=ARCHITECTURES)
    parser.add_argument("work", type=Path, help="a folder for the programs")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the intrinsics' names")
    parser.add_argument("--lathe-flag", action="append", default=[], help="repeatable")
    options = parser.parse_args()
    architecture = ARCHITECTURES[options.architecture]
    intrinsics, left_out = read(architecture.clang_flags, architecture.features)
    if base := ARCHITECTURES.get(architecture.extends):
        covered = {intrinsic.name for intrinsic in read(base.clang_flags, base.features)[0]}
        intrinsics = [intrinsic for intrinsic in intrinsics if intrinsic.name not in covered]
    left_out += [i.name for i in intrinsics if i.name.startswith(architecture.broken_prefixes)]
    intrinsics = [i for i in intrinsics if not i.name.startswith(architecture.broken_prefixes)]
    intrinsics = [i for i in intrinsics if re.search(options.only, i.name)]
    find_ranges(architecture.clang_flags, intrinsics)
    calls = [call for intrinsic in intrinsics for call in list_calls(intrinsic)]
    print(f"{len(intrinsics)} intrinsics in {len(calls)} calls; {len(left_out)} are left out")
    print(*left_out, sep="\n")
    stand_ins = {i.name: write_stand_in(i) for i in intrinsics if options.architecture == "armv7"}
    plain = [call for call in calls if not stand_ins.get(call.intrinsic.name)]
    others = [call for call in calls if stand_ins.get(call.intrinsic.name)]
    try:
        agrees = check(architecture, plain, options.work, options.lathe_flag)
        if others:
            agrees &= check(architecture, others, options.work / "others", options.lathe_flag,
                            "".join(stand_ins.values()))
        return 0 if agrees else 1
    except CorpusError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
