"""LLVM's types, and constants of them."""

import random
import struct
from dataclasses import dataclass, replace

FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
INFINITY = float("inf")
# Every float type holds these exactly.
_FLOATS = (0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, 0.125, 1.5, 3.0, 10.0, -31.0, 255.0)


@dataclass(frozen=True)
class Type:
    kind: str  # "int", "ptr", or a key of FLOAT_BITS.
    bits: int  # Of one lane. For a pointer, its address space.
    lanes: int = 0  # 0 for a scalar.

    def __str__(self) -> str:
        name = f"i{self.bits}" if self.is_int else self.kind
        if self.kind == "ptr" and self.bits:
            name = f"ptr addrspace({self.bits})"
        return f"<{self.lanes} x {name}>" if self.lanes else name

    @property
    def is_int(self) -> bool:
        return self.kind == "int"

    @property
    def is_float(self) -> bool:
        return self.kind in FLOAT_BITS

    @property
    def width(self) -> int:
        return self.bits * max(self.lanes, 1)

    @property
    def size(self) -> int:
        return (self.width + 7) // 8

    @property
    def scalar(self) -> "Type":
        return self.times(0)

    def times(self, lanes: int) -> "Type":
        return replace(self, lanes=lanes)

    def ints(self, bits: int) -> "Type":
        """As many lanes, of integers."""
        return Type("int", bits, self.lanes)


def integer(bits: int) -> Type:
    return Type("int", bits)


def floating(kind: str) -> Type:
    return Type(kind, FLOAT_BITS[kind])


def pointer(space: int) -> Type:
    return Type("ptr", space)


I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))


def make_type(rng: random.Random, oddness: float, vectors: float) -> Type:
    is_odd = rng.random() < oddness
    if rng.random() < 0.3:
        scalar = floating(rng.choice(["half", "float", "float", "double"] + ["bfloat"] * is_odd))
    elif is_odd and rng.random() < 0.6:
        scalar = integer(rng.choice([1, 2, 3, 7, 13, 24, 31, 33, 48, 63, 65, 96, 128, 128, 160]))
    else:
        scalar = integer(rng.choice([8, 16, 32, 32, 64]))
    if rng.random() >= vectors:
        return scalar
    if rng.random() < oddness:
        lanes = rng.choice([1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 12, 16])
    else:
        lanes = rng.choice([32, 64, 128, 128, 256]) // scalar.bits
    most = 512 // scalar.bits if scalar.bits in (8, 16, 32, 64) else 4
    return scalar.times(max(1, min(lanes, most)))


def spell(type: Type, number: float) -> str:
    """A constant with `number` in every lane."""
    if type.lanes:
        return f"splat ({type.scalar} {spell(type.scalar, number)})"
    if type.is_float:
        return "0x" + struct.pack(">d", number).hex().upper()
    value = int(number) % (1 << type.bits)
    return str(value - (value >> (type.bits - 1) << type.bits))


def spell_lanes(type: Type, numbers: list[float]) -> str:
    return "<" + ", ".join(f"{type.scalar} {spell(type.scalar, x)}" for x in numbers) + ">"


def make_number(rng: random.Random, type: Type) -> float:
    """Favours the edges of immediate fields."""
    if type.is_float:
        kind = rng.random()
        if kind < 0.03:
            return rng.choice([INFINITY, -INFINITY, float("nan")])
        if kind < 0.7:
            return rng.choice(_FLOATS)
        digits = {"bfloat": 8, "half": 11, "float": 24, "double": 53}[type.kind]
        return rng.choice([1, -1]) * rng.getrandbits(digits) * 2.0 ** (rng.randint(-2, 8) - digits)
    place, other = rng.randrange(type.bits), rng.randrange(type.bits)
    return rng.choice([
        rng.randint(-2, 4), rng.randint(-17, 65), rng.randint(-4100, 4100), 1 << place,
        (1 << place) - 1, -1 << place, (1 << place) + 1, (1 << place) - (1 << other),
        rng.getrandbits(8) << place, rng.getrandbits(16), rng.getrandbits(type.bits),
        rng.getrandbits(8) * 0x0101010101010101, (1 << type.bits - 1) - rng.randrange(2),
        rng.choice([0xFF, 0xFFFF, 0xFF00, 0xFFFFFF, 0xFFFF0000, 0xFFFFFFFF, 0x3F800000]),
    ])
