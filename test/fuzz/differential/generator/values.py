"""Where operands come from, and where results go: the input, the output, and conversions."""

import random
import struct

from generator.builder import Builder, Value
from generator.types import FLOAT_BITS, I1, I8, I32, Type, integer, make_number, spell_lanes

# The input has a part for each kind of number. The same one serves every program.
PART = 1024
_KINDS = ["int", *FLOAT_BITS]
SCALARS = (0x9E3779B9, 0xF1357AEA2E62A9C5)
# The output starts with what the work-items share. Each one's own part follows: an area, and slots.
SHARED, STRIDE = 4096, 2048
# An area is memory of one work-item. A pointer in the pool is aligned to 16, and has ROOM after it.
AREA, ROOM = 112, 80
INT_PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split()


def make_input() -> bytes:
    rng = random.Random(0)
    data = b""
    while len(data) < PART:
        type = integer(rng.choice([8, 16, 32, 32]))
        number = rng.getrandbits(32) if rng.random() < 0.7 else int(make_number(rng, type))
        data += (number % (1 << type.bits)).to_bytes(type.size, "little") * (4 // type.size)
    for kind, bits in FLOAT_BITS.items():
        for _ in range(PART * 8 // bits):
            number = rng.choice([rng.uniform(-8, 8), rng.uniform(-99, 99), rng.randint(-9, 9) / 2])
            code = {"half": "<e", "double": "<d"}.get(kind, "<f")
            data += struct.pack(code, number)[-bits // 8 :]
    return data


def get_alignment(b: Builder, offset: int, most: int = 16) -> int:
    known = min(offset & -offset or most, most)
    return known if b.chance(0.85) else min(known, b.rng.choice([1, 2, 4]))


def offset_by(b: Builder, base: Value, index: Value | int, element: object = I8) -> Value:
    step = b.constant(I32, index)
    type = base.type.times(step.type.lanes)
    return b.emit(type, f"{b.flagged('getelementptr')} {element}, {base}, {step}", base, step)


def _scale(b: Builder, index: Value, bound: int) -> Value:
    """`index * factor + rest`, in the ways that strength reduction must see through."""
    assert index.bound is not None
    factor = b.rng.choice([1, 2, 3, 4, 8])
    if (most := (index.bound + 1) * factor - 1) > bound:
        return index
    if b.chance(0.3):
        index = index.resize(max(index.type.bits, b.rng.choice([32, 64])), b.chance(0.5))
    mask = (1 << factor.bit_length() - 1) - 1
    with b.in_entry():
        invariant = b.roots["id"].resize(index.type.bits) & mask
    if b.uniform_only or b.chance(0.3):
        invariant = b.constant(index.type, b.rng.randint(0, mask))
    result = b.rng.choice([
        lambda: index * factor + invariant,
        lambda: index << mask.bit_length() | invariant,
        lambda: index * invariant + index,
        lambda: (index + 1) * factor - 1,
        lambda: b.constant(index.type, most) - index * factor,
    ])()
    result.bound = most
    return result


def pick_index(b: Builder, bound: int) -> Value:
    """A number from 0 to `bound`, at which a loop's counter has the first chance."""
    index = b.find(lambda x: x.bound is not None and x.bound <= bound)
    if index is None or b.chance(0.2):
        mask = (1 << (bound + 1).bit_length() - 1) - 1
        index = pick(b, I32, constant=0) & mask
        index.bound = mask
    if b.chance(0.5):
        index = _scale(b, index, min(bound, 100))
    assert index.bound is not None
    result = index
    if b.chance(0.3):
        extra = b.rng.randint(0, min(bound, 100) - min(index.bound, bound, 100))
        result = index + extra
    if result.type.bits < 32 or b.chance(0.4):
        return result.resize(b.rng.choice([32, 64]), signed=b.chance(0.5))
    return result


def load_input(b: Builder, type: Type) -> Value:
    if type.bits % 8 or type.size > PART // 4:
        whole = type.ints(min(-(-type.bits // 8) * 8, 16 if type.size > PART // 4 else 1024))
        return convert(b, load_input(b, whole), type)
    grain = type.bits // 8 if type.is_float else b.rng.choice([1, 4, 4, 16, 16])
    offset = _KINDS.index(type.kind) * PART + b.rng.randrange(0, PART // 4, grain)
    address, scale = b.roots["input"], 16
    cursors = [x for x in b.cursors if x.uniform or not b.uniform_only]
    byte = b.find(lambda x: x.type == I8) if b.chance(0.3) else None
    if cursors and b.chance(0.6):
        address, scale = b.rng.choice(cursors), 8
    elif byte and grain <= 2:
        # Where a narrow number wraps, the address does not.
        scale, is_signed = grain, b.chance(0.5)
        address = offset_by(b, address, byte.resize(64, is_signed), integer(scale * 8))
        offset += 128 * scale * is_signed
    elif not b.uniform_only or b.chance(0.3):
        scale = max(grain, b.rng.choice([1, 4, 1 << min(type.size, 16).bit_length() - 1]))
        index = b.roots["id"]
        if b.uniform_only or scale * b.program.items > PART // 2 or (b.pool and b.chance(0.5)):
            index = b.find(lambda x: x.type == I32) or b.constant(I32, 1)
            with b.where(pool=[*b.pool, index]):
                index = pick_index(b, PART // 2 // scale - 1)
        address = offset_by(b, address, index, integer(scale * 8) if scale < 16 else "[16 x i8]")
    address = offset_by(b, address, offset)
    text = f"load {type}, {address}, align {get_alignment(b, offset, scale)}"
    result = b.emit(type, text, address)
    result.is_number = True
    return result


def shuffle(b: Builder, first: Value, second: Value | None, mask: list[int]) -> Value:
    """-1 in `mask` gives poison."""
    other = second or Value(b, first.type, "poison", True)
    lanes = spell_lanes(I32.times(len(mask)), [*mask]).replace("-1", "poison")
    text = f"shufflevector {first}, {other}, <{len(mask)} x i32> {lanes}"
    return b.emit(first.type.times(len(mask)), text, first, other)


def insert(b: Builder, vector: Value, lane: Value, index: Value | int) -> Value:
    place = b.constant(I32, index)
    return b.emit(vector.type, f"insertelement {vector}, {lane}, {place}", vector, lane, place)


def extract(b: Builder, vector: Value, index: Value | int) -> Value:
    place = b.constant(I32, index)
    return b.emit(vector.type.scalar, f"extractelement {vector}, {place}", vector, place)


def splat(b: Builder, value: Value, lanes: int) -> Value:
    start = insert(b, Value(b, value.type.times(lanes), "poison", True), value, 0)
    return shuffle(b, start, None, [0] * lanes)


def _float_to_int(b: Builder, value: Value, type: Type) -> Value:
    name = b.rng.choice(["fptosi", "fptoui"])
    if type.bits == 1 or b.chance(0.4):
        return b.call(f"{name}.sat", type, value)
    size = b.call("fabs", value.type, value)
    limit = 2.0 ** min(type.bits - (name == "fptosi"), 15 if value.type.kind == "half" else 120)
    safe = b.select(b.compare("olt", size, limit), value if name == "fptosi" else size, 1)
    return b.cast(name, safe, type)


def convert(b: Builder, value: Value, type: Type) -> Value:
    """From any type to any other, but for pointers."""
    if value.type == type:
        return value
    if value.type.width == type.width and b.chance(0.6):
        return b.as_number(b.cast("bitcast", b.as_number(value), type))
    if have := value.type.lanes:
        if not type.lanes:
            value = extract(b, value, b.rng.randrange(have))
        elif have != type.lanes:
            start = b.rng.choice([0, max(have - type.lanes, 0), b.rng.randrange(have)])
            value = shuffle(b, value, None, [(start + n) % have for n in range(type.lanes)])
    elif type.lanes:
        return splat(b, convert(b, value, type.scalar), type.lanes)
    source = value.type
    if source == type:
        return value
    if source.is_int and type.is_int:
        return value.resize(type.bits, b.chance(0.5))
    if source.is_int:
        result = b.cast(b.rng.choice(["sitofp", "uitofp"]), value, type)
        result.is_number = True
        return result
    if type.is_int:
        return _float_to_int(b, value, type)
    if source.bits == type.bits:
        value = b.cast("fpext", value, Type("float", 32, type.lanes))
    return b.cast("fpext" if value.type.bits < type.bits else "fptrunc", value, type)


def compare_any(b: Builder, type: Type) -> Value:
    predicate = b.rng.choice(FLOAT_PREDICATES if type.is_float else INT_PREDICATES)
    first = pick(b, type, constant=0)
    if type.is_int and predicate in ("eq", "ne") and b.chance(0.8):
        mask = b.rng.choice([1, 3, 1 << b.rng.randrange(type.bits)])
        return b.compare(predicate, first & mask, 0)
    return b.compare(predicate, first, pick(b, type, constant=0.4))


def pick_condition(b: Builder, lanes: int = 0) -> Value:
    old = b.find(lambda x: x.type == I1.times(lanes))
    if old and b.chance(0.35):
        return old
    type = b.any_type().times(lanes)
    result = compare_any(b, type if type.bits > 1 and type.width <= 1024 else type.ints(8))
    if b.chance(0.1):
        result ^= 1
    if b.chance(0.2):
        other = old or compare_any(b, type.ints(32))
        if b.chance(0.3):
            return b.keep(b.select(result, other, b.rng.randrange(2)))
        name = b.rng.choice(["and", "and", "or", "or", "xor", "eq", "ne"])
        result = (b.compare if name in INT_PREDICATES else b.binary)(name, result, other)
        result = result ^ 1 if b.chance(0.1) else result
    return b.keep(result) if b.chance(0.5) else result


def pick(b: Builder, type: Type, constant: float = 0.15) -> Value:
    """An operand of `type`: from the pool if it has one, or else made here."""
    if b.chance(constant):
        return b.any_constant(type)
    if (old := b.find(lambda x: x.type == type)) and b.chance(0.93):
        return old
    if type.bits == 1 and b.chance(0.7):
        return pick_condition(b, type.lanes)
    other = b.find(lambda x: x.type.kind != "ptr" and x.type.lanes == type.lanes)
    if other is None or b.chance(0.2):
        other = b.find(lambda x: x.type.kind != "ptr")
    return b.keep(convert(b, other, type) if other and b.chance(0.5) else load_input(b, type))


def observe(b: Builder, value: Value) -> None:
    """Stores `value` in a slot of the output."""
    if value.type.kind == "ptr":
        value = b.emit(I32, f"load i32, {value}", value, uniform=False)
    if value.type.width % 8:
        value = value.resize(-(-value.type.bits // 8) * 8, b.chance(0.5))
    value, program, size = b.as_number(value), b.program, value.type.size
    grain = 1 << min(size, 16).bit_length() - 1
    offset = -(-program.next_slot // grain) * grain
    if AREA + offset + size > STRIDE:
        offset = 0
    program.next_slot = offset + size
    address = offset_by(b, b.roots["output"], AREA + offset)
    place = f"{address}, align {get_alignment(b, AREA + offset)}"
    if value.type.is_int and b.weight > 1 and b.chance(0.5):
        value = b.emit(value.type, f"load {value.type}, {place}", uniform=False) + value
    b.do(f"store {value}, {place}", value)


def observe_unused(b: Builder, start: int) -> None:
    for value in b.pool[start:]:
        if not value.is_used:
            observe(b, value)
