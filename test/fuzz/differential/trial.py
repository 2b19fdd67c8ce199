"""One program on one target: Lathe's code, the reference, and what differs."""

import random
import re
import shlex
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from generator.functions import write_program
from generator.values import SCALARS, SHARED, STRIDE, make_input
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, run

NAMES = ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "armv7a", "aarch64"]
_UNSPECIFIED = 2  # The interpreter's exit status.
_SECONDS = 60
_FEATURES = {
    "armv7a": ["+neon,+vfp4", "+neon,+vfp4", "+neon", "-neon",
               "+neon,+vfp4,+hwdiv-arm,+strict-align",
               "+v8.2a,+neon,+fp-armv8,+fullfp16,+dotprod"],
    "aarch64": ["+neon", "+neon", "+neon,+strict-align", "+v8.6a,+fullfp16"],
}


class Invalid(Exception):
    """The program has no one right result."""

    def __init__(self, message: str, is_unspecified: bool) -> None:
        super().__init__(message)
        self.is_unspecified = is_unspecified


@dataclass
class Failure:
    kind: str  # The same for a program and for what it is shrunk to.
    details: str


@dataclass
class Trial:
    target: Target
    work: Path  # Of one process, which may run many trials in it.
    items: int = 1
    flags: list[str] = field(default_factory=list)
    compiler: str = "lathe-llc"
    optimizes: bool = False

    @property
    def output_size(self) -> int:
        return SHARED + STRIDE * self.items

    @property
    def arguments(self) -> list[str]:
        """Those of `differential.py check`."""
        return [f"--target={self.target.name}", f"--items={self.items}",
                *(f"--flag={flag}" for flag in self.flags), *["--optimize"] * self.optimizes,
                *[f"--compiler={self.compiler}"] * (self.compiler != Trial.compiler)]


def _try(*words: str | Path, stdin: Path | None = None) -> subprocess.CompletedProcess[bytes]:
    with open(stdin or "/dev/null", "rb") as source:
        try:
            return subprocess.run(words, stdin=source, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(words, -1, b"", b"error: it does not end")


@cache
def _get_input(work: Path) -> Path:
    (work / "input.bin").write_bytes(make_input())
    return work / "input.bin"


@cache
def _get_header(target: Target) -> str:
    empty = run("clang-22", f"--target={target.triple}", "-nogpulib", "-xc", "-S", "-emit-llvm",
                "-", "-o", "-").stdout
    return "".join(line + "\n" for line in empty.splitlines() if line.startswith("target "))


@cache
def _get_link_command(target: Target, work: Path, output_size: int) -> list[str]:
    """GCC's, for lld: that links several times faster than GCC's own linker."""
    driver = work / f"{target.name}.o"
    run(target.gcc, "-O1", "-c", Path(__file__).with_name("driver.c"), "-o", driver,
        f"-DOUTPUT_SIZE={output_size}", f"-DSCALARS={','.join(map(hex, SCALARS))}")
    plan = _try(target.gcc, "-###", "-static", "-fno-use-linker-plugin", driver, work / "program.o",
                "-lm", "-latomic", "-o", work / "program")
    line = next(line for line in plan.stderr.decode().splitlines() if "collect2" in line)
    return ["ld.lld-22", "--threads=1", "-s", *shlex.split(line)[1:]]


def interpret(trial: Trial, program: Path, *flags: str) -> bytes:
    if trial.target.name == "armv7a":
        flags += ("--may-flush-vectors",)
    done = _try("interpret", *flags, f"--items={trial.items}", f"--output-size={trial.output_size}",
                program, _get_input(trial.work), *map(str, SCALARS))
    if done.returncode:
        raise Invalid(done.stderr.decode(), done.returncode == _UNSPECIFIED)
    return done.stdout


def _choose_flags(rng: random.Random, target: Target, items: int) -> list[str]:
    """No budget is below what the widest instruction needs."""
    flags = [f"-O{rng.choice([0, 1, 2, 2, 3, 3])}"]
    if target.kind == "gcn":
        budgets = {"vgpr": [12, 16, 24, 32, 48, 64], "sgpr": [24, 32, 40, 64]}
        flags += rng.choice([[], ["-mattr=-xnack"], ["-mattr=+xnack"]])
        if target.name != "gfx900":
            budgets["agpr"] = [0, 8]
        if target.name != "gfx900" and items % 64 == 0:  # There may be matrices.
            budgets |= {"vgpr": [24, 32, 48, 64], "agpr": [16, 20, 36]}
    else:
        budgets = {"gpr": [8, 9, 10, 12], "vector": [4, 5, 6, 8, 12]}
        flags += [f"-mattr={rng.choice(_FEATURES[target.name])}",
                  f"-relocation-model={rng.choice(['pic', 'static'])}"]
    if rng.random() < 0.1:
        flags.append(f"--branch-reach={rng.choice([64, 256])}")
    limits = [f"{bank}={rng.choice(budgets[bank])}" for bank in budgets if rng.random() < 0.5]
    return flags + [f"--max-registers={','.join(limits)}"] * bool(limits)


def generate(name: str, seed: int, work: Path) -> tuple[Trial, Path, bytes]:
    """The program of a seed, and its output. One whose output is unspecified is drawn again."""
    target, rng, program = TARGETS[name], random.Random(f"{name} {seed}"), work / "program.ll"
    items = rng.choice([1, 5, 5, 13, 13, 20, 35, 64, 64, 70, 128]) if target.kind == "gcn" else 1
    trial = Trial(target, work, items, _choose_flags(rng, target, items))
    has_neon = target.kind != "gcn" and "-mattr=-neon" not in trial.flags
    while True:
        program.write_text(_get_header(target) + write_program(rng, name, items, has_neon))
        try:
            return trial, program, interpret(trial, program, "--drop-false-flags")
        except Invalid as error:
            if not error.is_unspecified:
                raise CorpusError(f"the program of seed {seed} is invalid: {error}") from error


def _describe(step: str, done: subprocess.CompletedProcess[bytes]) -> Failure:
    text = done.stderr.decode(errors="replace")
    line = re.search(r"error: (.*)", text) or re.search(r"warning: (.*)", text)
    rule = re.search(r"\[[a-z-]+\]$", line[1]) if line else None
    gist = rule[0] if rule else re.sub(r"\d+|\(in function.*", "", line[1])[:60] if line else ""
    return Failure(f"{step} {done.returncode} {gist}".strip(), text[:2000])


def _execute(trial: Trial) -> bytes | Failure:
    work, target = trial.work, trial.target
    link = ["ld.lld-22", "--threads=1", "-shared", f"{work}/program.o", "-o", f"{work}/program"]
    if target.qemu:
        link = _get_link_command(target, work, trial.output_size)
    if (done := _try(*link)).returncode:
        return _describe("link", done)
    if target.qemu:
        done = _try(target.qemu, work / "program", stdin=_get_input(work))
        return _describe("run", done) if done.returncode else done.stdout
    (work / "output.bin").write_bytes(bytes(trial.output_size))
    arguments = [f"buf:{work / 'output.bin'}", f"buf:{_get_input(work)}",
                 f"i32:{SCALARS[0]:#x}", f"i64:{SCALARS[1]:#x}"]
    done = _try("lathe-sim", work / "program", "--kernel=run", "--grid=1", f"--block={trial.items}",
                "--max-steps=5000000", *(f"--arg={argument}" for argument in arguments))
    if done.returncode or done.stderr:
        return _describe("run", done)
    return (work / "output.bin").read_bytes()


def check(trial: Trial, program: Path, expected: bytes) -> Failure | None:
    flags = [f"-mtriple={trial.target.triple}", *trial.flags]
    if trial.target.kind == "gcn":
        flags += trial.target.llc_flags
    if trial.optimizes:
        optimized = trial.work / "optimized.ll"
        machine = [flag for flag in flags if flag.startswith(("-mcpu", "-mattr"))]
        if (done := _try("opt-22", "-O3", "-S", *machine, program, "-o", optimized)).returncode:
            return _describe("opt", done)
        program = optimized
    if trial.compiler == Trial.compiler:
        flags.append("--check-allocation")
    else:
        flags = [flag for flag in flags if not flag.startswith("--")]
    done = _try(trial.compiler, *flags, "-filetype=obj", program, "-o", trial.work / "program.o")
    if done.returncode:
        return _describe("compile", done)
    output = _execute(trial)
    if isinstance(output, Failure) or output == expected:
        return output if isinstance(output, Failure) else None
    wrong = [n for n, (got, want) in enumerate(zip(output, expected)) if got != want]
    start = wrong[0] & ~7 if wrong else 0
    item, offset = divmod(start - SHARED, STRIDE)
    place = f"{offset} of work-item {item}" if item >= 0 else f"{start} of the shared part"
    return Failure("difference", f"{len(wrong)} bytes differ. From byte {place}:\n"
                   f"     got {output[start:start + 16].hex(' ', 4)}\n"
                   f"expected {expected[start:start + 16].hex(' ', 4)}\n")
