"""Writes the table and the inputs with which compare_pairs.c runs two builds of each case."""

import random
from dataclasses import dataclass
from pathlib import Path

from .bits import FRACTION_BITS, get_size, pick_bytes
from .operations import SLOT, Case
from .tools import SUPPORT

DRIVER = SUPPORT / "compare_pairs.c"
ROUNDS = 100
# Each round starts one slot after the last, and a case reads no further than this.
READ_SLOTS = 12


@dataclass(frozen=True)
class Pair:
    name: str
    case: Case
    expected: str
    actual: str
    # Either function may take denormals of 32 bits, and their halves in bfloat, for zeros.
    may_flush: bool = False


def _pick_inputs(rng: random.Random, lane: str, may_flush: bool) -> bytes:
    data = bytearray().join(pick_bytes(rng, lane, SLOT) for _ in range(ROUNDS + READ_SLOTS))
    size = get_size(lane)
    for end in range(size, len(data) + 1, size) if may_flush else ():
        if int.from_bytes(data[end - 2 : end], "little") & 0x7F80 == 0:
            data[end - size : end - 1] = bytes(size - 1)
    return bytes(data)


def write_pairs(pairs: list[Pair], work: Path, seed: int = 1) -> Path:
    """Writes `pairs.inc` into `work`, and returns the path of the inputs."""
    inputs = bytearray()
    starts: dict[tuple[str, bool], int] = {}
    lines, rows = [], []
    for pair in pairs:
        case = pair.case
        kind = (case.input_lane, pair.may_flush and case.input_lane in ("float", "bfloat"))
        if kind not in starts:
            starts[kind] = len(inputs)
            inputs += _pick_inputs(random.Random(f"{seed} {kind}"), *kind)
        lines += [f"void {name}(const void *, void *);" for name in (pair.expected, pair.actual)]
        output = f"{{{get_size(case.output_lane)}, {FRACTION_BITS.get(case.output_lane, 0)}}}"
        flushes = int(pair.may_flush and case.output_lane in ("float", "bfloat"))
        fields = (pair.expected, pair.actual, starts[kind], case.output_bytes, output, flushes)
        rows.append(f'{{"{pair.name}", {", ".join(map(str, fields))}}},')
    longest = max(pair.case.output_bytes for pair in pairs)
    lines.append(f"enum {{ kSlot = {SLOT}, kRounds = {ROUNDS} }};")
    lines.append(f"enum {{ kInputBytes = {len(inputs)}, kOutputBytes = {longest} }};")
    lines += ["static const struct Pair pairs[] = {", *rows, "};\n"]
    (work / "pairs.inc").write_text("\n".join(lines))
    (work / "inputs").write_bytes(inputs)
    return work / "inputs"
