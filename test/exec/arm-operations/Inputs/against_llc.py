"""Compiles each operation on each type with Lathe and with llc, and compares under qemu."""

import argparse
import hashlib
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from cpu_operations import DECLARATIONS, GROUPS
from harness.operations import Case, format_functions
from harness.pairs import DRIVER, Pair, write_pairs
from harness.tools import CorpusError, run

CASES_PER_OBJECT = 200
# On these llc crashes, calls what no library has, or is wrong. known-values.c has those of the
# last kind.
NO_REFERENCE = re.compile(
    r"@clmul <. x i64>|bitcast <. x i8> to <. x half>|@fsh. i200|reduce.fm..imum .*fp128"
    r"|fpext .*bfloat.* to .*fp128|sat \w+ to i256|itofp i256 to float"
)
NO_A32_REFERENCE = re.compile(
    r"bitcast <. x half> to <\d+ x i[14]>|reduce.fm..imum .*double|@fsh. i96|sat .* to .*i128"
    r"|constrained.(.itofp|fptosi|fcmps|fptrunc .* to half)"
)
# ARMv7's libgcc has no arithmetic on fp128.
MOVES = re.compile(r"fneg|@fabs|@copysign|is.fpclass|bitcast|shuffle|extract|phi|@vector.[rs]")


@dataclass(frozen=True)
class Machine:
    """The flags are Lathe's. llc's depend on the triple alone."""

    triple: str
    gcc: str
    qemu: str
    flags: tuple[str, ...]

    @property
    def is_a32(self) -> bool:
        return self.triple.startswith("arm")


HARD = ("armv7a-linux-gnueabihf", "arm-linux-gnueabihf-gcc", "qemu-arm")
A64 = ("aarch64-linux-gnu", "aarch64-linux-gnu-gcc", "qemu-aarch64")
MACHINES = {
    "a64": Machine(*A64, ()),
    "a64-v8.6": Machine(*A64, ("-mattr=+v8.6a,+fullfp16",)),
    "a32": Machine(*HARD, ("-mcpu=cortex-a15",)),
    "a32-v8.6": Machine(*HARD, ("-mattr=+v8.6a,+fullfp16",)),
    "a32-no-neon": Machine(*HARD, ("-mattr=-neon,-d32",)),
    "a32-softfp": Machine(
        "armv7a-linux-gnueabi", "arm-linux-gnueabi-gcc", "qemu-arm", ("-mcpu=cortex-a8",)
    ),
}


def has_reference(case: Case, machine: Machine) -> bool:
    if machine.is_a32 and "fp128" in case.name and not MOVES.match(case.name):
        return False
    # Without VFPv4 this is a call, and the soft-float libm knows nothing of FPSCR.
    if machine.triple.endswith("eabi") and "constrained.fma" in case.name:
        return False
    crashes = [NO_REFERENCE, NO_A32_REFERENCE] if machine.is_a32 else [NO_REFERENCE]
    return not any(pattern.search(case.name) for pattern in crashes)


def build_reference(cases: list[Case], prefix: str, machine: Machine, work: Path) -> Path:
    """Keeps the object for later runs, as llc takes most of the time."""
    text = DECLARATIONS + format_functions([case.reference or case for case in cases], prefix)
    triple = f"-mtriple={machine.triple}"
    flags = [triple, "-O0", "-fast-isel=0", "-global-isel=0", "-filetype=obj"]
    # It must not call libgcc for wider integers than that converts.
    flags.append(f"-expand-fp-convert-bits={64 if machine.is_a32 else 128}")
    flags.append("-mattr=+neon,+vfp4" if machine.is_a32 else "-mattr=+neon")
    obj = work / f"{hashlib.sha1(f'{flags}{text}'.encode()).hexdigest()}.o"
    if not obj.exists():
        # llc fails on some operations of odd vectors, and leaves matrices to opt.
        passes = "-passes=lower-matrix-intrinsics,scalarizer"
        text = run("opt-22", "-S", triple, passes, stdin=text).stdout
        run("llc-22", *flags, "-o", obj, stdin=text)
    return obj


def build(cases: list[Case], prefix: str, machine: Machine, options: argparse.Namespace) -> Path:
    source, obj = (options.work / f"{prefix}.{suffix}" for suffix in ("ll", "o"))
    source.write_text(DECLARATIONS + format_functions(cases, prefix))
    flags = (f"-mtriple={machine.triple}", *machine.flags, *options.lathe_flag)
    run("lathe-llc", *flags, "--check-allocation", "-filetype=obj", source, "-o", obj)
    if re.search(b"fbf2|__aeabi_d2h", obj.read_bytes()):
        raise CorpusError(f"{obj} calls a function that libgcc lacks")
    return obj


def check(cases: list[Case], machine: Machine, options: argparse.Namespace) -> bool:
    work: Path = options.work
    objects, pairs = [], []
    for first in range(0, len(cases), CASES_PER_OBJECT):
        chunk = cases[first : first + CASES_PER_OBJECT]
        theirs, ours = f"llc_{first}_", f"lathe_{first}_"
        objects.append(build_reference(chunk, theirs, machine, work))
        objects.append(build(chunk, ours, machine, options))
        for number, case in enumerate(chunk):
            in_neon = machine.is_a32 and re.search(r"x b?float>", "".join(case.lines))
            may_flush = bool(in_neon) and not case.attributes
            pairs.append(Pair(case.name, case, f"{theirs}{number}", f"{ours}{number}", may_flush))
    inputs = write_pairs(pairs, work, options.seed)
    sources = (DRIVER, Path(__file__).with_name("runtime.c"))
    program = work / "compare"
    run(machine.gcc, "-O1", "-static", "-I", work, *sources, *objects, "-lm", "-o", program)
    return subprocess.run([machine.qemu, program, inputs], check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("machine", choices=MACHINES)
    parser.add_argument("groups", nargs="*", default=list(GROUPS))
    parser.add_argument("--every", type=int, default=1, help="take only every Nth operation")
    parser.add_argument("--only", default="", help="a regular expression for the names to take")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lathe-flag", action="append", default=[])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    machine = MACHINES[options.machine]
    cases = [case for group in options.groups for case in GROUPS[group]()]
    cases = [c for c in cases if re.search(options.only, c.name) and has_reference(c, machine)]
    try:
        return 0 if check(cases[:: options.every], machine, options) else 1
    except CorpusError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
