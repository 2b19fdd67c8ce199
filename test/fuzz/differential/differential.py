#!/usr/bin/env python3
"""Compiles random programs, runs them, and compares their output with an interpreter's."""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from harness.targets import TARGETS
from harness.tools import CorpusError
from trial import NAMES, Invalid, Trial, check, generate, interpret


@cache
def get_folder(parent: Path) -> Path:
    """One for each process."""
    return Path(tempfile.mkdtemp(dir=parent))


def try_seed(options: argparse.Namespace, work: Path, name: str, seed: int) -> str | None:
    trial, program, expected = generate(name, seed, get_folder(work))
    trial.compiler, trial.optimizes = options.compiler, options.optimize
    failure = check(trial, program, expected)
    if failure is None:
        return None
    options.keep.mkdir(parents=True, exist_ok=True)
    kept = shutil.copy(program, options.keep / f"{name}-{seed}.ll")
    again = shlex.join(["differential.py", "check", str(kept), *trial.arguments])
    return f"FAILED {name} {seed}: {failure.kind}\n$ {again}\n{failure.details}"


def run_seeds(options: argparse.Namespace, work: Path) -> int:
    seeds, total = range(options.first, options.first + options.count), 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in options.target or NAMES:
            failures = 0
            for report in pool.map(partial(try_seed, options, work, name), seeds, chunksize=5):
                if report:
                    failures += 1
                    print(report, flush=True)
            print(f"{name}: {len(seeds) - failures} passed, {failures} failed", flush=True)
            total += failures
    return int(total > 0)


def make_trial(options: argparse.Namespace, work: Path) -> Trial:
    target = TARGETS[options.target]
    return Trial(target, work, options.items, options.flag, options.compiler, options.optimize)


def check_file(options: argparse.Namespace, work: Path) -> int:
    trial = make_trial(options, work)
    failure = check(trial, options.file, interpret(trial, options.file))
    if options.fails_with:
        return int(failure is None or failure.kind != options.fails_with)
    if failure:
        print(f"FAILED: {failure.kind}\n{failure.details}")
    return int(failure is not None)


def reduce_file(options: argparse.Namespace, work: Path) -> int:
    """The interpreter rejects each step that would bring in undefined behaviour."""
    trial = make_trial(options, work)
    failure = check(trial, options.file, interpret(trial, options.file))
    if failure is None:
        raise CorpusError("the program does not fail")
    words = [__file__, "check", *trial.arguments, f"--fails-with={failure.kind}"]
    small = options.file.with_suffix(".reduced.ll")
    print(f"Shrinking to {small}", flush=True)
    return subprocess.run(
        ["llvm-reduce-22", options.file, "-o", small, f"--test={sys.executable}",
         *(f"--test-arg={word}" for word in words), "--max-pass-iterations=2"],
        stderr=subprocess.DEVNULL,
    ).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    many = commands.add_parser("run", help="try the programs of a range of seeds")
    many.add_argument("--target", action="append", choices=NAMES, help="repeatable; all by default")
    many.add_argument("--first", type=int, default=0, metavar="SEED")
    many.add_argument("--count", type=int, default=100)
    many.add_argument("--jobs", type=int, default=1)
    many.add_argument("--keep", type=Path, default=Path("failures"), metavar="DIR",
                      help="for the programs that fail")
    one = commands.add_parser("check", help="try one file")
    one.add_argument("--fails-with", metavar="KIND", help="succeed only on this kind of failure")
    small = commands.add_parser("reduce", help="shrink a file that fails, with llvm-reduce")
    for command in (one, small):
        command.add_argument("file", type=Path)
        command.add_argument("--target", required=True, choices=NAMES)
        command.add_argument("--items", type=int, default=1, help="the size of the workgroup")
        command.add_argument("--flag", action="append", default=[], help="for the compiler")
    for command, action in ((many, run_seeds), (one, check_file), (small, reduce_file)):
        command.add_argument("--compiler", default="lathe-llc", help="llc-22 tests the interpreter")
        command.add_argument("--optimize", action="store_true", help="run `opt -O3` first")
        command.set_defaults(action=action)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="differential-") as work:
        try:
            return options.action(options, Path(work))
        except (CorpusError, Invalid) as error:
            print(f"error: {error}", file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
