"""Statements that work across the lanes of a wave, where it is certain which lanes are active."""

from generator.builder import Builder, Value
from generator.types import I1, I32, I64, Type
from generator.values import pick, pick_condition

WAVE_SIZE = 64
_DPP_CONTROLS = [*range(0x101, 0x110), *range(0x111, 0x120), *range(0x121, 0x130),
                 *[0x130, 0x138, 0x140, 0x141] * 4]


def _call(b: Builder, name: str, type: Type, *operands: Value | int, uniform: bool) -> Value:
    result = b.call(f"amdgcn.{name}", type, *(b.constant(I32, x) for x in operands))
    result.uniform = uniform and b.program.items <= WAVE_SIZE
    return result


def _move_by_dpp(b: Builder, type: Type) -> Value:
    """Alone, or as the operand of an operation that could absorb it."""
    one = b.rng.choice
    control = b.rng.randrange(256) if b.chance(0.3) else one(_DPP_CONTROLS)
    masks = [15 if b.chance(0.65) else b.rng.randrange(16) for _ in range(2)]
    value = pick(b, type, constant=0.03)
    old = one([pick(b, type), value, b.constant(type, one([0, 0, -1, 1]))])
    bound = b.constant(I1, b.rng.randrange(2))
    moved = _call(b, "update.dpp", type, old, value, control, *masks, bound, uniform=False)
    if b.chance(0.3):
        return moved
    other = one([value, pick(b, type)])
    if type.is_int and b.chance(0.3):
        return b.call(one(["smin", "smax", "umin", "umax"]), type, moved, other)
    names = ["add", "sub", "and", "or", "xor", "mul"] if type.is_int else ["fadd", "fsub", "fmul"]
    return b.binary(one(names), *one([(moved, other), (other, moved)]))


def cross_lanes(b: Builder) -> None:
    if not b.lanes_known:
        return
    b.crosses_lanes = True
    one, type = b.rng.choice, b.any_type()
    if type.bits % 16 or type.bits > 64 or type.width > 256 or type.lanes == 1:
        type = I32
    word = type if type.width == 32 and not type.lanes else I32

    def ballot(condition: Value) -> Value:
        return _call(b, "ballot", I64, condition, uniform=True)

    def uniform(kind: Type) -> Value:
        with b.where(uniform_only=True):
            return pick(b, kind)

    def active_lane() -> Value:
        last = b.call("ctlz", I64, ballot(b.constant(I1, 1)), b.constant(I1, 1))
        return last.resize(32) ^ 63

    def rank() -> Value:
        mask = ballot(pick_condition(b))
        low = _call(b, "mbcnt.lo", I32, mask.resize(32), pick(b, I32, constant=0.7), uniform=False)
        return _call(b, "mbcnt.hi", I32, (mask >> 32).resize(32), low, uniform=False)

    def reduce(kind: Type) -> Value:
        name = one(["add", "and", "or", "xor", "min", "max", "umin", "umax"])
        return _call(b, f"wave.reduce.{name}", kind, pick(b, kind), 0, uniform=True)

    bits = b.rng.getrandbits
    swizzle = one([bits(15), 0x8000 | bits(8), bits(5) << 10 | 31])
    with b.where(uniform_only=b.uniform_only and b.chance(0.3)):
        b.keep(one([
            lambda: ballot(pick_condition(b)),
            lambda: b.compare(one(["eq", "ne"]), ballot(pick_condition(b)), 0),
            lambda: _call(b, "inverse.ballot", I1, uniform(I64), uniform=False),
            lambda: _call(b, "readfirstlane", type, pick(b, type), uniform=True),
            lambda: _call(b, "readlane", type, pick(b, type), active_lane(), uniform=True),
            lambda: _call(b, "writelane", type, uniform(type), active_lane(), pick(b, type),
                          uniform=False),
            lambda: _call(b, "ds.bpermute", I32, pick(b, I32) << 2, pick(b, I32), uniform=False),
            lambda: _call(b, "ds.swizzle", I32, pick(b, I32), swizzle, uniform=False),
            lambda: _move_by_dpp(b, word),
            lambda: _move_by_dpp(b, one([word, I64])),
            lambda: reduce(one([I32, I32, I64])),
            rank,
        ])())


def multiply_matrices(b: Builder) -> None:
    """A short chain of products. They need every lane."""
    if not (b.program.uses_matrices and b.together and b.lanes_known):
        return
    type = b.program.types[-1]
    total, size = pick(b, type), type.lanes
    for _ in range(b.rng.randint(1, 3)):
        operands = [pick(b, I32), pick(b, I32), total, 0, 0, 0]
        total = _call(b, f"mfma.i32.{size}x{size}x4i8", type, *operands, uniform=False)
    b.keep(total)
