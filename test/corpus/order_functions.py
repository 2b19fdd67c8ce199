#!/usr/bin/env python3
"""Prints the functions of lathe-llc that run on the corpus, for the linker to put side by side.

Those that the same targets need come together, so that a run maps few pages of the program.
"""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import build
from harness.cases import discover
from harness.targets import TARGETS
from harness.tools import run

HERE = Path(__file__).resolve().parent
# Neighbours in this order share the most.
NAMES = ("armv7a", "aarch64", "gfx942", "gfx900")


def main() -> None:
    users: dict[str, set[int]] = defaultdict(set)
    with tempfile.TemporaryDirectory(prefix="order-") as work:
        log = Path(work) / "calls"
        for case in discover(HERE / "kernels"):
            for target in (TARGETS[name] for name in NAMES if name in case.targets):
                ir = build.make_ir(case, target, Path(work))
                run("valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no",
                    f"--callgrind-out-file={log}", "lathe-llc", f"-mtriple={target.triple}",
                    *target.llc_flags, "-O3", "-filetype=obj", ir)
                for name in re.findall(r"^fn=([A-Za-z_][\w.$]*)", log.read_text(), re.MULTILINE):
                    users[name].add(NAMES.index(target.name))
    print("# Written by `./run order`. A name that is stale or missing costs only a little time.")
    for name in sorted(users, key=lambda name: (min(users[name]) - max(users[name]),
                                                sorted(users[name]), name)):
        print(name)


if __name__ == "__main__":
    main()
