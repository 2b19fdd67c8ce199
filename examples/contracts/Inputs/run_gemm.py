"""Runs the code object that is named on the command line on lathe-sim, and checks the product."""

import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

M, K, N = 128, 10, 128


def main() -> None:
    a = [float(i % 13 - 6) for i in range(M * K)]
    b = [float(i % 7 - 2) for i in range(K * N)]
    with tempfile.TemporaryDirectory() as work:
        command = ["lathe-sim", sys.argv[1], "--kernel", "gemm"]
        command += ["--grid", f"{N // 64},{M // 64}", "--block", "64"]
        for name, values in ("a", a), ("b", b), ("c", [-1.0] * (M * N)):
            Path(work, name).write_bytes(array("f", values).tobytes())
            command.append(f"--arg=buf:{work}/{name}")
        subprocess.run([*command, f"--arg=i32:{N}", f"--arg=i32:{K}"], check=True)
        result = array("f", Path(work, "c").read_bytes())
    sums = [sum(a[i // N * K + k] * b[k * N + i % N] for k in range(K)) for i in range(M * N)]
    print(f"{len(sums)} sums, {sum(x != y for x, y in zip(result, sums, strict=True))} wrong")


if __name__ == "__main__":
    main()
