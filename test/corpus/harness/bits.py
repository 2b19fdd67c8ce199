"""Picks the bit patterns on which arithmetic goes wrong, and compares results that may be NaNs."""

import random

from .operations import Type

FRACTION_BITS = {"half": 10, "bfloat": 7, "float": 23, "double": 52, "fp128": 112}


def get_size(lane: str) -> int:
    return (Type(lane).bits + 7) // 8


def pick_integer(rng: random.Random, bits: int) -> int:
    any_, power, half = rng.getrandbits(bits), 1 << rng.randrange(bits), 1 << bits - 1
    choices = (any_, any_, any_ & power - 1, any_ | -power, 0, -1, power, power - 1, half - 1, half)
    return rng.choice(choices) % (1 << bits)


def pick_float(rng: random.Random, bits: int, fraction_bits: int) -> int:
    top = (1 << bits - 1 - fraction_bits) - 1
    near_one = top // 2 + rng.randrange(-3, 4)
    whole = top // 2 + rng.randrange(70)
    exponent = rng.choice((0, top, rng.randrange(top), near_one, near_one, whole)) & top
    fraction = pick_integer(rng, fraction_bits)
    # What a signalling NaN gives is often a matter of choice.
    if exponent == top and fraction != 0:
        fraction |= 1 << fraction_bits - 1
    return rng.getrandbits(1) << bits - 1 | exponent << fraction_bits | fraction


def pick_bytes(rng: random.Random, lane: str, size: int) -> bytes:
    """Lanes of random and edge values."""
    step = get_size(lane)
    data = bytearray()
    while len(data) < size:
        if lane in FRACTION_BITS:
            value = pick_float(rng, 8 * step, FRACTION_BITS[lane])
        else:
            value = pick_integer(rng, 8 * step)
        data += value.to_bytes(step, "little")
    return bytes(data[:size])


def find_difference(lane: str, first: bytes, second: bytes) -> int | None:
    """The offset of the first lane that differs, other than as one NaN from another."""
    if first == second:
        return None
    step = get_size(lane)
    magnitude = (1 << 8 * step - 1) - 1
    infinity = magnitude & -(1 << FRACTION_BITS[lane]) if lane in FRACTION_BITS else magnitude
    for at in range(0, len(first), step):
        a, b = (int.from_bytes(data[at : at + step], "little") for data in (first, second))
        if a != b and min(a & magnitude, b & magnitude) <= infinity:
            return at
    return None
