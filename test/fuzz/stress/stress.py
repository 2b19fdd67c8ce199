#!/usr/bin/env python3
"""Compiles modules from llvm-stress. Each must compile, or get an error that has a location."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness.targets import TARGETS, Target
from harness.tools import TIMEOUT_SECONDS, run

NAMES = ["gfx942", "armv7a", "aarch64"]


def fit(text: str, target: Target) -> str:
    """On AMDGPU, LLVM's verifier wants variables in private memory."""
    if target.kind != "gcn":
        return text
    private = (r"\1.private = alloca \2, addrspace(5)\n"
               r"\1 = addrspacecast ptr addrspace(5) \1.private to ptr")
    return re.sub(r"(%\w+) = alloca (.*)", private, text)


def try_module(path: Path, target: Target, level: int) -> str:
    command = ["lathe-llc", f"-mtriple={target.triple}", *target.llc_flags, f"-O{level}",
               "--check-allocation", "-filetype=obj", "-o", "/dev/null", str(path)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return "FAILED: no end"
    if done.returncode == 0:
        return "compiled"
    located = rf"{re.escape(str(path))}:\d+:\d+: error: (.*?)( \(in function.*)?$"
    error = re.match(located, done.stderr, re.M)
    if done.returncode == 1 and error:
        return f"refused: {error[1]}"
    return f"FAILED: status {done.returncode}: {done.stderr[:200]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for those that do not compile")
    options = parser.parse_args()
    outcomes: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory(prefix="stress-") as work:
        for seed in range(options.first, options.first + options.count):
            text = run("llvm-stress-22", f"-seed={seed}", f"-size={50 + seed % 5 * 100}").stdout
            for name in NAMES:
                path = Path(work, f"{name}-{seed}.ll")
                path.write_text(fit(text, TARGETS[name]))
                outcome = try_module(path, TARGETS[name], 3 if seed % 4 else 0)
                outcomes[name, outcome] += 1
                if outcome != "compiled" and options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / path.name).write_text(path.read_text())
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{name}: {count} {outcome}")
    return any(outcome.startswith("FAILED") for _, outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main())
