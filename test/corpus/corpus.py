#!/usr/bin/env python3
"""Checks and measures an llc-compatible compiler on the kernel corpus (see README.md)."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import build, execute, metrics, report
from harness.cases import Case, discover, read_list
from harness.targets import TARGETS, Target
from harness.tools import CorpusError, require

BASELINE = "llc-22"
ONLY_BY_NAME = ("gfx1100", "gfx1201")  # Lathe has no RDNA target yet.
Job = tuple[Case, Target]


def check(jobs: list[Job], options: argparse.Namespace, work: Path) -> int:
    """Compiles, links and runs every job; returns the exit status."""
    tally = report.Tally()
    for case, target in jobs:
        label = f"{case.kind}/{case.name} [{target.name}]"
        folder = work / target.name / case.name
        try:
            ir = build.make_ir(case, target, folder)
            candidate = folder / "candidate"
            obj, _ = build.compile_ir(options.llc, ir, target, candidate, options.llc_flag)
            image = build.link(case, target, obj)
            if target.kind == "gcn" and not options.sim:
                tally.skip(label, "compiled and linked, but not run: no --sim")
                continue
            execute.run_and_verify(case, target, image, options.sim)
            tally.succeed(label)
        except CorpusError as error:
            tally.fail(label, str(error))
    print(tally)
    return 1 if tally.failed else 0


def compare(jobs: list[Job], options: argparse.Namespace, work: Path) -> int:
    """Measures the candidate beside the baseline on the same IR; returns the exit status."""
    rows = []
    for case, target in jobs:
        row = report.Row(case.name, target.name)
        rows.append(row)
        folder = work / target.name / case.name
        stage = "front end"
        try:
            ir = build.make_ir(case, target, folder)
            stage = "baseline"
            row.baseline = metrics.measure(
                BASELINE, ir, case, target, folder / stage, options.sim, options.repeat
            )
            stage = "candidate"
            row.candidate = metrics.measure(
                options.llc, ir, case, target, folder / stage, options.sim, options.repeat
            )
            row.verified = target.kind == "neon" or bool(options.sim)
        except CorpusError as error:
            row.error = f"{stage}: {error}"
    report.print_comparison(rows)
    if options.json:
        report.write_json(rows, options.llc, BASELINE, options.json)
    return 1 if any(row.error for row in rows) else 0


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("--llc", required=True, metavar="PATH", help="compiler under test; takes llc's flags")
    add("--sim", metavar="PATH", help="AMDGPU simulator with the lathe-sim command line")
    add("--root", type=Path, default=Path(__file__).parent / "kernels", metavar="DIR")
    add("--target", action="append", choices=[*TARGETS, "gcn", "neon"], help="repeatable")
    add("--only", action="append", metavar="NAME", help="kernel name; repeatable")
    add("--list", type=Path, metavar="FILE", help="only the kernels and targets listed there")
    add("--work", type=Path, metavar="DIR", help="keep IR, objects and buffers here")

    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="{check,compare}")
    checker = commands.add_parser("check", parents=[common], help="run and verify the kernels")
    checker.add_argument(
        "--llc-flag", action="append", default=[], help="as in --llc-flag=-O0; repeatable"
    )
    checker.set_defaults(action=check)
    comparer = commands.add_parser("compare", parents=[common], help=f"measure beside {BASELINE}")
    comparer.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    comparer.add_argument("--repeat", type=int, default=3, help="compilations timed (least wins)")
    comparer.set_defaults(action=compare)
    return parser.parse_args()


def select(options: argparse.Namespace) -> list[Job]:
    cases = discover(options.root)
    if unknown := set(options.only or ()) - {case.name for case in cases}:
        raise CorpusError(f"no such kernel under {options.root}: {', '.join(sorted(unknown))}")
    wanted = options.target or ["gcn", "neon"]
    jobs = [
        (case, target)
        for target in TARGETS.values()
        if target.name in wanted or (target.kind in wanted and target.name not in ONLY_BY_NAME)
        for case in cases
        if target.name in case.targets and (not options.only or case.name in options.only)
    ]
    if options.list:
        listed = read_list(options.list, cases)
        jobs = [(case, target) for case, target in jobs if (case.name, target.name) in listed]
    if not jobs:
        raise CorpusError(f"nothing under {options.root} matches the selection")
    return jobs


def main() -> int:
    options = parse_arguments()
    action: Callable[[list[Job], argparse.Namespace, Path], int] = options.action
    try:
        options.llc = require(options.llc)
        options.sim = options.sim and require(options.sim)
        jobs = select(options)
    except CorpusError as error:
        print(f"corpus.py: error: {error}", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory(prefix="corpus-") as temporary:
        return action(jobs, options, (options.work or Path(temporary)).resolve())


if __name__ == "__main__":
    sys.exit(main())
