#!/usr/bin/env python3
"""Takes lathe-llc's flags, and runs upstream's --canonicalize --cse in the middle of its passes.

--after=PASS does so there, and may be repeated. --after=all does so after every pass.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("source")
    parser.add_argument("-o", required=True)
    parser.add_argument("--after", action="append", required=True)
    options, flags = parser.parse_known_args()
    compiler = ["lathe-llc", *flags]
    with tempfile.TemporaryDirectory() as work:
        module = Path(work, "module.mlir")
        subprocess.run([*compiler, options.source, "-stop-after=lathe-set-target", "-o", module],
                       check=True)
        passes = subprocess.check_output([*compiler, module, "--print-passes"], text=True).split()
        if options.after != ["all"] and not set(options.after) & set(passes):
            parser.error("the target has none of these passes")
        start = []
        for name in (name for name in passes if options.after == ["all"] or name in options.after):
            subprocess.run([*compiler, module, *start, f"-stop-after={name}", "-o", module],
                           check=True)
            subprocess.run(["lathe-opt", module, "--canonicalize", "--cse", "-o", module],
                           check=True)
            start = [f"-start-after={name}"]
        subprocess.run([*compiler, module, *start, "-o", options.o], check=True)


if __name__ == "__main__":
    main()
