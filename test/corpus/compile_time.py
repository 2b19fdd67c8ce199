#!/usr/bin/env python3
"""Prints the figures of docs/compile-time.md: Lathe's time and memory beside llc's."""

import math
import os
import shlex
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from benchmark import ARM, HERE, LIBCLC, make_stb, run_parts
from harness import build, shapes
from harness.cases import discover, read_list
from harness.targets import TARGETS, Target
from harness.tools import CorpusError

OURS, THEIRS = "lathe-llc -O3", "llc-22 -O3"
COMPILERS = (OURS, "lathe-llc -O0", THEIRS, "llc-22 -O0")
MAX_RUNS, ENOUGH_SECONDS = 7, 2
SCALE_LIMIT_SECONDS = 60


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    mebibytes: float


def measure(compiler: str, words: Sequence[str | Path], work: Path, limit: int = 0) -> Cost:
    """The best of some runs. One that reaches `limit` seconds of CPU time counts as that."""
    command = [*compiler.split(), *map(str, words), "-filetype=obj", "-o", str(work / "out.o")]
    # Only the first run pays for these. A child of Python would report Python's peak memory.
    wrappers = ["time", "-f", "%M", "-o", str(work / "peak")]
    wrappers += ["prlimit", f"--cpu={limit}"] if limit else []
    runs: list[tuple[float, float]] = []
    while len(runs) < MAX_RUNS and sum(cpu for cpu, _ in runs) < ENOUGH_SECONDS:
        whole = command if runs else wrappers + command
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(whole[0], whole, os.environ), 0)
        runs.append((usage.ru_utime + usage.ru_stime, time.perf_counter() - start))
        code = os.waitstatus_to_exitcode(status)
        if code != 0 and not (limit and code == 128 + signal.SIGKILL):
            raise CorpusError(f"{shlex.join(command)} ended with status {code}")
    cpu, wall = map(min, zip(*runs))
    return Cost(cpu, wall, int((work / "peak").read_text().split()[-1]) / 1024)


def measure_start_up(compiler: str, flags: Sequence[str], work: Path) -> float:
    (work / "empty.ll").write_text("; A file of no bytes is an error.\n")
    return measure(compiler, [*flags, work / "empty.ll"], work).cpu


def get_flags(target: Target) -> list[str]:
    return [f"-mtriple={target.triple}", *target.llc_flags]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def compare(title: str, flags: Sequence[str], inputs: Sequence[Path], work: Path) -> None:
    """Prints geometric means over the inputs."""
    starts = {compiler: measure_start_up(compiler, flags, work) for compiler in COMPILERS}
    costs: dict[str, list[Cost]] = {compiler: [] for compiler in COMPILERS}
    for ir in inputs:
        for compiler in COMPILERS:
            costs[compiler].append(measure(compiler, [*flags, ir], work))

    def get_means(compiler: str) -> list[float]:
        rows = [(cost.cpu, max(cost.cpu - starts[compiler], 1e-4), cost.wall, cost.mebibytes)
                for cost in costs[compiler]]
        return [geometric_mean(column) for column in zip(*rows)]

    peer_cpu, peer_net, _, _ = get_means(THEIRS)
    for compiler in COMPILERS:
        cpu, net, wall, mebibytes = get_means(compiler)
        worst = max(own.cpu / peer.cpu for own, peer in zip(costs[compiler], costs[THEIRS]))
        times = (f"{1000 * seconds:,.1f}" for seconds in (cpu, net, wall))
        ratios = (f"{ratio:.3f}" for ratio in (cpu / peer_cpu, worst, net / peer_net))
        print_row(title, compiler, *times, f"{mebibytes:.0f}", *ratios)


def print_comparison_head() -> None:
    print_head("Input", "Compiler", "CPU ms", "Less start-up", "Wall ms", "MiB", "CPU over llc -O3",
               "The worst", "Less start-up")


def time_corpus(work: Path) -> None:
    cases = discover(HERE / "kernels")
    pairs = read_list(HERE / "passing.txt", cases)
    print_comparison_head()
    for name, target in TARGETS.items():
        inputs = [build.make_ir(case, target, work / case.name)
                  for case in cases if (case.name, name) in pairs]
        if inputs:
            compare(f"corpus, {name}", get_flags(target), inputs, work)


def time_stb(work: Path) -> None:
    print_comparison_head()
    for target in ARM:
        compare(f"stb, {target.name}", get_flags(target), [make_stb(target, work)], work)


def time_libclc(work: Path) -> None:
    flags = get_flags(TARGETS["gfx942"])
    print_comparison_head()
    compare("libclc, gfx942", flags, [LIBCLC], work)
    one, two = (measure(f"{OURS} --threads={count}", [*flags, LIBCLC], work) for count in (1, 2))
    print(f"\nWall time on two threads and on one: {two.wall:.1f} s / {one.wall:.1f} s"
          f" = {two.wall / one.wall:.2f}")


def time_scale(work: Path) -> None:
    print_head("Target", "Shape", "N", "CPU s", "llc's", "Ratio", "MiB", "llc's", "Exponent",
               "Of memory")
    for target, flags in shapes.FLAGS.items():
        start_up = measure_start_up(OURS, flags, work)
        for shape, (_, unit) in shapes.SHAPES.items():

            def measure_at(compiler: str, size: int) -> Cost:
                ir = work / "module.ll"
                ir.write_text(shapes.generate(target, shape, size))
                return measure(compiler, [*flags, ir], work, SCALE_LIMIT_SECONDS)

            size = 10 * unit
            ours, theirs = measure_at(OURS, size), measure_at(THEIRS, size)
            if shape == "loops":
                small, large = measure_at(OURS, unit), ours
            else:
                small, large = ours, measure_at(OURS, 10 * size)
            print_row(target, shape, size, f"{ours.cpu:.2f}", f"{theirs.cpu:.2f}",
                      f"{ours.cpu / theirs.cpu:.3f}", f"{ours.mebibytes:.0f}",
                      f"{theirs.mebibytes:.0f}",
                      f"{math.log10((large.cpu - start_up) / (small.cpu - start_up)):.2f}",
                      f"{math.log10(large.mebibytes / small.mebibytes):.2f}")


PARTS = {"corpus": time_corpus, "stb": time_stb, "libclc": time_libclc, "scale": time_scale}


if __name__ == "__main__":
    run_parts(__doc__, PARTS)
