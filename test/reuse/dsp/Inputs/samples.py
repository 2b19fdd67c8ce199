"""Writes the buffers of the run tests, or checks them after a run against Python's integers.

  samples.py write DIR    makes DIR/a, DIR/b and DIR/out
  samples.py check DIR    requires out[i] = round_shift(dot(a, b, abs_diff(a, b) + b), 5)
"""

import random
import sys
from array import array
from itertools import product
from pathlib import Path

COUNT = 128
EDGES = [0, 15, 16, 0x7FFFFFFF, 0x80000000, 0xFFFFFFF0, 0xFFFFFFFF]


def make_pairs() -> list[tuple[int, int]]:
    rng = random.Random(1)
    pairs = list(product(EDGES, EDGES))
    return pairs + [(rng.getrandbits(32), rng.getrandbits(32)) for _ in range(COUNT - len(pairs))]


def compute(a: int, b: int) -> int:
    dot = sum(x * y for x, y in zip(a.to_bytes(4, "little"), b.to_bytes(4, "little")))
    return ((abs(a - b) + b + dot) % 2**32 + 16) // 32


def main() -> None:
    command, folder = sys.argv[1], Path(sys.argv[2])
    pairs = make_pairs()
    if command == "write":
        folder.mkdir(exist_ok=True)
        for name, values in zip(["a", "b", "out"], [*zip(*pairs), [0xFFFFFFFF] * COUNT]):
            (folder / name).write_bytes(array("I", values).tobytes())
        return
    for (a, b), got in zip(pairs, array("I", (folder / "out").read_bytes()), strict=True):
        if got != compute(a, b):
            sys.exit(f"{a:#x} and {b:#x} gave {got:#x}, not {compute(a, b):#x}")


if __name__ == "__main__":
    main()
