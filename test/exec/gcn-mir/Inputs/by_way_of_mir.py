#!/usr/bin/env python3
"""Takes llc's flags. llc compiles up to its -stop-before or -stop-after; Lathe does the rest."""

import subprocess
import sys

*flags, source, _, output = sys.argv[1:]
target = [flag for flag in flags if flag.startswith(("-mtriple", "-mcpu", "-mattr"))]
stop = [flag for flag in flags if flag.startswith("-stop-")]
rest = [flag for flag in flags if flag not in (*stop, "--check-allocation")]
for command in (
    ["llc-22", "-O3", *target, *stop, source, "-o", f"{output}.mir"],
    ["lathe-translate", "--import-mir", *target, f"{output}.mir", "-o", f"{output}.mlir"],
    ["lathe-llc", "--check-allocation", *rest, f"{output}.mlir", "-o", output],
):
    if subprocess.run(command, check=False).returncode:
        sys.exit(1)
