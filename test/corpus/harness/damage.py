"""Holds --gcn-check-hazards against the simulator, on assembly that is whole and that is damaged.

Usage: python3 -m harness.damage [--deletions N] WORK

WORK holds CHIP/KERNEL/kernel.ll, as `corpus.py check --work` leaves it. For Lathe's and llc's
assembly of each kernel:

- nothing is missing;
- it still runs after all advice on weaker waits has been taken;
- with every wait and nop deleted, it runs after the reported fixes have been made;
- it still runs after any single deletion that the checker lets pass.
"""

import argparse
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .cases import Case, discover
from .execute import run_gcn
from .targets import GCN_TRIPLE
from .tools import CorpusError, run

PADDING = re.compile(r"\s*s_(waitcnt|nop)\b")


class Finding(NamedTuple):
    line: int
    severity: str
    instructions: list[str]


def check(lines: list[str], path: Path) -> list[Finding]:
    path.write_text("\n".join(lines) + "\n")
    module = run("lathe-translate", "--import-asm", "--mlir-print-debuginfo", path).stdout
    done = subprocess.run(["lathe-opt", "--gcn-check-hazards", "-o", "/dev/null"], input=module,
                          capture_output=True, text=True, check=False)
    findings = [Finding(int(line) - 1, severity, re.findall(r"'(.*?)'", text.rpartition(";")[2]))
                for line, severity, text
                in re.findall(r"\.s:(\d+):\d+: (error|warning|remark): (.*)", done.stderr)]
    assert done.returncode == bool(get_errors(findings)), done.stderr
    return findings


def get_errors(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def simulate(case: Case, chip: str, lines: list[str], path: Path, what: str) -> None:
    path.write_text("\n".join(lines) + "\n")
    obj, image = path.with_suffix(".o"), path.with_suffix(".hsaco")
    run("llvm-mc-22", f"-triple={GCN_TRIPLE}", f"-mcpu={chip}", "-filetype=obj", path, "-o", obj)
    run("ld.lld-22", "-shared", obj, "-o", image)
    try:
        run_gcn(case, image, "lathe-sim")
    except CorpusError as error:
        raise SystemExit(f"{path}, {what}: {error}") from error


def follow(lines: list[str], findings: list[Finding]) -> list[str]:
    """An error's instructions go before its line, and a remark's replace it."""
    lines = list(lines)
    for line, severity, instructions in sorted(findings, reverse=True):
        if severity != "warning":
            lines[line:line + (severity == "remark")] = instructions
    return lines


def review(case: Case, chip: str, lines: list[str], path: Path, deletions: int) -> Counter[str]:
    findings = check(lines, path)
    assert not get_errors(findings), f"{path}: {get_errors(findings)}"
    counts = Counter(finding.severity for finding in findings)
    if counts["remark"]:
        weaker = follow(lines, findings)
        assert not get_errors(check(weaker, path)), f"{path}: the advice makes an error"
        simulate(case, chip, weaker, path, "with weaker waits")

    bare = [line for line in lines if not PADDING.match(line)]
    fixes = get_errors(check(bare, path))
    counts["fix"] = len(fixes)
    simulate(case, chip, follow(bare, fixes), path, "repaired")

    places = [number for number, line in enumerate(lines) if PADDING.match(line)]
    for place in random.Random(f"{case.name} {chip}").sample(places, min(deletions, len(places))):
        damaged = lines[:place] + lines[place + 1:]
        if get_errors(check(damaged, path)):
            counts["found"] += 1
        else:
            counts["harmless"] += 1
            simulate(case, chip, damaged, path, f"without line {place + 1}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--deletions", type=int, default=2, help="single ones, for each kernel")
    options = parser.parse_args()
    cases = {case.name: case for case in discover(Path(__file__).parent.parent / "kernels")}
    for folder in sorted(options.work.glob("gfx*")):
        for compiler in ("lathe-llc", "llc-22"):
            counts: Counter[str] = Counter()
            for ir in sorted(folder.glob("*/kernel.ll")):
                text = run(compiler, "-O3", f"-mcpu={folder.name}", ir, "-o", "-").stdout
                counts += review(cases[ir.parent.name], folder.name, text.splitlines(),
                                 ir.with_name(f"{compiler}.s"), options.deletions)
            print(f"{folder.name} {compiler}: {counts['fix']} fixes,",
                  f"{counts['found']} deletions found and {counts['harmless']} harmless,",
                  f"{counts['remark']} weaker waits, {counts['warning']} warnings", flush=True)


if __name__ == "__main__":
    main()
