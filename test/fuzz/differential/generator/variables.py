"""Statements on small stack objects, which a compiler may split or keep in registers."""

from collections.abc import Iterator
from dataclasses import dataclass

from generator.builder import Builder, Value
from generator.memory import allocate, pick_address, pick_pointer
from generator.types import I8, I32, I64, Type, make_type
from generator.values import get_alignment, offset_by, pick, pick_index


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@dataclass
class Shape:
    """A type with its layout. `leaves` has the path, the offset and the type of each member."""

    name: str
    size: int
    alignment: int
    leaves: list[tuple[list[int], int, Type]]


def _make_leaf(b: Builder) -> Shape:
    type = b.rng.choice([*b.program.types, make_type(b.rng, 0.3, 0.3), I8, I32])
    if type.width % 8 or type.size > 32:
        type = type.ints(1).times(16) if b.chance(0.2) else I64
    alignment = 1 << (type.size - 1).bit_length()
    if not type.lanes:
        alignment = min(alignment, 16 if b.program.target == "aarch64" else 8)
    elif type.size == 16 and b.program.target == "armv7a":
        alignment = 8
    return Shape(str(type), _round_up(type.size, alignment), alignment, [([], 0, type)])


def _make_shape(b: Builder, depth: int) -> Shape:
    if depth == 0 or b.chance(0.3):
        return _make_leaf(b)
    count, is_array = b.rng.randint(1, 3), b.chance(0.3)
    is_packed = not is_array and b.chance(0.15)
    members = [_make_shape(b, depth - 1) for _ in range(1 if is_array else count)]
    names = ", ".join(member.name for member in members)
    name = f"[{count} x {names}]" if is_array else f"<{{{names}}}>" if is_packed else f"{{{names}}}"
    shape = Shape(name, 0, 1, [])
    for index, member in enumerate(members * count if is_array else members):
        alignment = 1 if is_packed else member.alignment
        start = _round_up(shape.size, alignment)
        shape.leaves += [([index, *path], start + at, type) for path, at, type in member.leaves]
        shape.size, shape.alignment = start + member.size, max(shape.alignment, alignment)
    shape.size = _round_up(shape.size, shape.alignment)
    return shape


@dataclass
class Record:
    shape: Shape
    start: Value
    is_filled: bool  # Whether its padding has values too.
    punning: float
    by_bytes: float


def _copy(b: Builder, to: Value, source: Value, size: int) -> None:
    name = b.rng.choice(["memcpy", "memcpy", "memmove"])
    b.do(f"call void @llvm.{name}({to}, {source}, i32 {size}, i1 false)", to, source)


def _get_member(b: Builder, record: Record, path: list[int], offset: int) -> Value:
    if b.chance(record.by_bytes) or not path:
        return offset_by(b, record.start, offset) if offset else record.start
    indices = "".join(f", i32 {index}" for index in [0, *path])
    text = f"{b.flagged('getelementptr')} {record.shape.name}, {record.start}{indices}"
    return b.emit(record.start.type, text, record.start)


def _make_record(b: Builder) -> Record:
    shape = next(x for x in _draw_shapes(b) if x.size <= 64)
    start, kind = allocate(b, shape.name, max(shape.alignment, 16)), b.rng.random()
    record = Record(shape, start, kind < 0.6, b.rng.choice([0, 0.4]), b.rng.choice([0, 0.5, 1]))
    if kind < 0.4:
        _copy(b, start, offset_by(b, b.roots["input"], b.rng.randrange(512)), shape.size)
    elif kind < 0.6:
        b.do(f"call void @llvm.memset({start}, {pick(b, I8, 0.7)}, i32 {shape.size}, i1 false)")
    else:
        for path, offset, type in shape.leaves:
            value, member = b.as_number(pick(b, type)), _get_member(b, record, path, offset)
            b.do(f"store {value}, {member}, align {get_alignment(b, offset)}")
    return record


def _draw_shapes(b: Builder) -> Iterator[Shape]:
    while True:
        yield _make_shape(b, 2)


def use_record(b: Builder) -> None:
    """Uses a struct as C does a struct or a union."""
    key = ("record", b.rng.randrange(3))
    if key not in b.roots:
        with b.in_entry():
            b.roots[key] = _make_record(b)
    record: Record = b.roots[key]
    shape, kind = record.shape, b.rng.random()
    path, offset, type = b.rng.choice(shape.leaves)
    if kind < 0.15 and record.is_filled:
        other, _ = pick_address(b, shape.size)
        _copy(b, *b.rng.sample([other, record.start], 2), shape.size)
        for at in range(0, shape.size, 4):
            b.keep(b.emit(I8, f"load i8, {offset_by(b, other, at + at // 4 % 2)}", uniform=False))
        return
    if kind < 0.22 and path:
        whole = b.emit(type, f"load {shape.name}, {record.start}", uniform=False)
        text = f"extractvalue {shape.name} {whole.name}, {', '.join(map(str, path))}"
        b.keep(b.as_number(b.emit(type, text, whole)))
        return
    if b.chance(record.punning):
        other_type, room = _make_leaf(b).leaves[0][2], type.size
        room = shape.size - offset if record.is_filled and b.chance(0.3) else room
        if other_type.size <= room:
            type = other_type
            if b.chance(0.3):
                path, offset = [], offset + b.rng.randrange(0, room - type.size + 1, type.size)
    place = f"{_get_member(b, record, path, offset)}, align {get_alignment(b, offset)}"
    if b.chance(0.5):
        value = b.as_number(pick(b, type))
        b.do(f"store {value}, {place}", value)
    else:
        b.keep(b.as_number(b.emit(type, f"load {type}, {place}", uniform=False)))


def keep_pointer(b: Builder) -> None:
    """A pointer that has been in memory may alias what it did before."""
    target = pick_pointer(b)
    with b.in_entry():
        slot = allocate(b, f"[2 x {target.type}]", 32)
    address = offset_by(b, slot, pick_index(b, 1) if b.chance(0.6) else 1, target.type)
    b.do(f"store {target}, {address}", target)
    b.keep(b.emit(target.type, f"load {target.type}, {address}", uniform=False))


def use_array(b: Builder) -> None:
    """A variable or a small array of any type, which a compiler may keep in registers."""
    type = b.rng.choice(b.program.types)
    if ("array", type) not in b.roots:
        count = b.rng.choice([1, 1, 2, 3, 4, 8] if type.size <= 16 else [1, 2])
        with b.in_entry():
            array = allocate(b, f"[{count} x {type}]", 128 if type.size > 16 else 16)
            for index in range(count):
                value = b.as_number(b.any_constant(type))
                b.do(f"store {value}, {offset_by(b, array, index, type)}")
        b.roots["array", type] = array, count, b.chance(0.5)
    array, count, is_indexed = b.roots["array", type]
    index = pick_index(b, count - 1) if is_indexed and b.chance(0.5) else b.rng.randrange(count)
    address = offset_by(b, array, index, type)
    if b.chance(0.5):
        value = b.as_number(pick(b, type))
        b.do(f"store {value}, {address}", value)
    else:
        b.keep(b.emit(type, f"load {type}, {address}", address))
