"""Runs the code object that is named on the command line on lathe-sim, and checks y."""

import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

SIZE, N, A = 128, 100, 2.5


def main() -> None:
    x = [float(i) for i in range(SIZE)]
    y = [1000.0 - i for i in range(SIZE)]
    with tempfile.TemporaryDirectory() as work:
        command = ["lathe-sim", sys.argv[1], "--kernel", "saxpy"]
        command += ["--grid", "2,1,1", "--block", "64,1,1"]
        for name, values in ("x", x), ("y", y):
            Path(work, name).write_bytes(array("f", values).tobytes())
            command += ["--arg", f"buf:{work}/{name}"]
        subprocess.run([*command, "--arg", f"f32:{A}", "--arg", f"i32:{N}"], check=True)
        result = array("f", Path(work, "y").read_bytes()).tolist()
    if result != [A * x[i] + y[i] for i in range(N)] + y[N:]:
        sys.exit(f"wrong result: {result}")


if __name__ == "__main__":
    main()
