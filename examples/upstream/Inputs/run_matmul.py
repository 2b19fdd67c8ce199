"""Runs the code object that is named on the command line on lathe-sim, and checks the product."""

import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

M, K, N = 32, 24, 64


def main() -> None:
    a = [float(i % 13 - 6) for i in range(M * K)]
    b = [float(i % 7 - 2) for i in range(K * N)]
    c = [float(i) for i in range(M * N)]
    with tempfile.TemporaryDirectory() as work:
        command = ["lathe-sim", sys.argv[1], "--kernel", "matmul_kernel"]
        command += ["--grid", "2,2", "--block", "8,8"]
        for name, values, columns in ("a", a, K), ("b", b, N), ("c", c, N):
            Path(work, name).write_bytes(array("f", values).tobytes())
            # A memref is two pointers, an offset, its sizes and its strides.
            rest = [f"i64:{x}" for x in (0, len(values) // columns, columns, columns, 1)]
            command += [f"--arg={x}" for x in ("i64:0", f"buf:{work}/{name}", *rest)]
        subprocess.run(command, check=True)
        result = array("f", Path(work, "c").read_bytes())
    sums = [c[i] + sum(a[i // N * K + k] * b[k * N + i % N] for k in range(K))
            for i in range(M * N)]
    print(f"{len(sums)} sums, {sum(x != y for x, y in zip(result, sums, strict=True))} wrong")


if __name__ == "__main__":
    main()
