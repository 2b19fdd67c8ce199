#!/usr/bin/env python3
"""Prints the figures of docs/benchmarks.md: Lathe's code beside that of llc -O3."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from harness import build, execute
from harness.cases import discover
from harness.targets import TARGETS, Target
from harness.tools import run

HERE = Path(__file__).resolve().parent
COMPILERS = ("lathe-llc", "llc-22")
ARM = (TARGETS["armv7a"], TARGETS["aarch64"])
LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
STB = HERE.parent / "exec/arm-programs/stb.c"
STORE = re.compile(r"^\s*(vst1\S*|vstr|vstmia|str|stp)\s.*$", re.MULTILINE)


def show(title: str, measure: Callable[[str], int]) -> None:
    ours, theirs = map(measure, COMPILERS)
    print(f"{title}: {ours}/{theirs} = {ours / theirs:.3f}", flush=True)


def compare_corpus(work: Path) -> None:
    tools = ("--llc", COMPILERS[0], "--sim", "lathe-sim", "--work", work)
    subprocess.run([sys.executable, HERE / "corpus.py", "compare", *tools], check=True)


def compare_spills(work: Path) -> None:
    case = next(case for case in discover(HERE / "kernels") if case.name == "sort_spill")
    for target in ARM:
        ir = build.make_ir(case, target, work)
        own = len(re.findall(r"store <|@llvm\.arm\.neon\.vst.*%", ir.read_text()))

        def count_stores(compiler: str) -> int:
            flags = (f"-mtriple={target.triple}", *target.llc_flags, "-O3")
            stores = STORE.finditer(run(compiler, *flags, ir, "-o", "-").stdout)
            return round(sum(count_vectors(store[0]) for store in stores)) - own

        show(f"sort_spill on {target.name}, vectors stored to spill slots", count_stores)


def count_vectors(store: str) -> float:
    """In Q registers. AArch64 stores a D register only to save it for the caller."""
    halves = len(re.findall(r"\bd\d+", store)) if store.lstrip().startswith("v") else 0
    return len(re.findall(r"\bq\d+", store)) + halves / 2


def count_stb(compiler: str, ir: Path, target: Target) -> int:
    obj, _ = build.compile_ir(compiler, ir, target, ir.parent / compiler)
    program = obj.with_suffix("")
    run(target.gcc, "-static", obj, "-lm", "-o", program)
    return execute.count_arm_instructions(target, program, "--short")


def make_stb(target: Target, work: Path) -> Path:
    ir = work / "stb.ll"
    run("clang-22", f"--target={target.triple}", *target.clang_flags, "-O2", "-w", "-idirafter",
        "/usr/include", "-S", "-emit-llvm", STB, "-o", ir)
    return ir


def compare_upstream(work: Path) -> None:
    subprocess.run([Path(__file__).with_name("upstream.py"), "--limit=inf", "--work", work],
                   check=True)


def compare_stb(work: Path) -> None:
    for target in ARM:
        ir = make_stb(target, work)
        show(f"stb on {target.name}, instructions executed",
             lambda compiler: count_stb(compiler, ir, target))


def compare_libclc(work: Path) -> None:
    def measure_text(compiler: str) -> int:
        obj = work / "libclc.o"
        flags = ("-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-O3", "-filetype=obj")
        subprocess.run([compiler, *flags, LIBCLC, "-o", obj], check=True)
        sections = run("llvm-size-22", "-A", obj).stdout
        return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE)))

    show("libclc for gfx942, bytes of text", measure_text)


PARTS = {
    "corpus": compare_corpus,
    "upstream": compare_upstream,
    "spills": compare_spills,
    "stb": compare_stb,
    "libclc": compare_libclc,
}


def run_parts(description: str | None, parts: Mapping[str, Callable[[Path], None]]) -> None:
    """Runs the parts that the command line asks for, each in a directory of its own."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", action="append", choices=parts, help="repeatable")
    for name in parser.parse_args().only or parts:
        with tempfile.TemporaryDirectory(prefix="benchmark-") as work:
            parts[name](Path(work))


if __name__ == "__main__":
    run_parts(__doc__, PARTS)
