"""Statements that use memory. A work-item touches only its own, but for `share` and `count`."""

from generator import values
from generator.builder import Builder, Value
from generator.types import I1, I8, I32, I64, Type, floating, integer, spell
from generator.values import AREA, ROOM, get_alignment, offset_by, pick, pick_index

FLAT, GLOBAL, LOCAL, CONSTANT, PRIVATE, BUFFER = 0, 1, 3, 4, 5, 7
_ORDERINGS = ["monotonic", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
_COMMUTING = ["add", "sub", "and", "or", "xor", "max", "min", "umax", "umin"]
# In the shared part of the output: a counter for each update and width, then the exchange.
_EXCHANGE = 1024


def allocate(b: Builder, type: object, alignment: int = 16, count: Value | None = None) -> Value:
    space = b.space(PRIVATE)
    sizes = [count] if count else []
    words = [f"alloca {type}", *map(str, sizes), f"align {alignment}", f"addrspace({space.bits})"]
    return b.emit(space, ", ".join(words), *sizes, uniform=False)


def fill(b: Builder, area: Value, size: int) -> Value:
    source = offset_by(b, b.roots["input"], b.rng.randrange(0, 512, 16))
    b.do(f"call void @llvm.memcpy({area.type} align 4 {area.name}, "
         f"{source.type} align 16 {source.name}, i32 {size}, i1 false)")
    return area


def get_area(b: Builder, space: int) -> Value:
    """The start of one of the work-item's areas, made in the entry block on first use."""
    if space == GLOBAL:
        return b.roots["output"]
    key = (space, b.rng.randrange(2) if space == PRIVATE else 0)
    if key not in b.roots:
        with b.in_entry():
            if space == PRIVATE:
                # Now and then, offsets in the frame outgrow the immediate fields.
                gap = b.rng.choice([1024, 4096] if b.program.is_gpu else [1024, 4096, 70000])
                gap *= b.chance(0.1) and not b.has_small_stack
                area = allocate(b, f"[{gap + AREA} x i8]", b.rng.choice([16, 16, 16, 64]))
                b.roots[key] = fill(b, offset_by(b, area, gap) if gap else area, AREA)
            elif space == BUFFER:
                b.roots[key] = _get_buffer_area(b)
            else:
                b.roots[key] = get_local_area(b)
    return b.roots[key]


def _define(b: Builder, name: str, space: int, size: int) -> Value:
    """LDS, which has no initial value, or on Arm a variable."""
    type = b.space(space)
    initial = "poison" if type.bits == LOCAL else "zeroinitializer"
    b.program.globals[name] = (
        f"internal addrspace({type.bits}) global [{size} x i8] {initial}, align 16")
    return Value(b, type, f"@{name}", True)


def get_local_area(b: Builder) -> Value:
    """The entry function fills it, if the program has it."""
    areas = _define(b, "areas", LOCAL, AREA * b.program.items)
    return offset_by(b, areas, b.roots["id"], f"[{AREA} x i8]")


def _get_buffer_area(b: Builder) -> Value:
    """The global area again, by a descriptor that all work-items share, or by one of its own."""
    is_shared = b.chance(0.8)
    sizes = [b.constant(integer(16), 0), b.constant(I64, 1 << 30), b.constant(I32, 0x27000)]
    base = b.call("amdgcn.make.buffer.rsrc", b.space(BUFFER),
                  b.roots["shared" if is_shared else "output"], *sizes)
    if not is_shared:
        return base
    return offset_by(b, offset_by(b, base, values.SHARED), b.roots["id"], f"[{values.STRIDE} x i8]")


def pick_pointer(b: Builder, type: Type | None = None) -> Value:
    with b.where(uniform_only=False):
        old = b.find(lambda x: x.type.kind == "ptr" and type in (None, x.type))
    if old and b.chance(0.7):
        return old
    space = type.bits if type and type.bits else b.rng.choice([GLOBAL, LOCAL, PRIVATE, PRIVATE])
    if type is None and b.program.uses_buffers and b.chance(0.5):
        space = BUFFER
    result = get_area(b, space)
    if b.chance(0.5):
        steps = (AREA - ROOM) // 16
        index = pick_index(b, steps) if b.chance(0.5) else b.rng.randint(0, steps)
        result = offset_by(b, result, index, "[16 x i8]")
    wants_flat = type == b.space(FLAT) or (type is None and b.chance(0.2))
    if wants_flat and result.type.bits not in (FLAT, BUFFER):
        result = b.cast("addrspacecast", result, b.space(FLAT))
    return b.keep(result) if b.chance(0.5) else result


def pick_any(b: Builder, type: Type) -> Value:
    return pick_pointer(b, type) if type.kind == "ptr" else pick(b, type)


def pick_address(b: Builder, size: int, grain: int = 1) -> tuple[Value, int]:
    """Where `size` bytes are, at a multiple of `grain`; and an alignment that it has."""
    address, room, known = pick_pointer(b), ROOM - size, 16
    natural = 1 << min(size, 16).bit_length() - 1
    if b.chance(0.4):
        known = max(grain, b.rng.choice([1, 4, natural, natural]))
        bound = room // known // b.rng.choice([1, 2])
        address = offset_by(b, address, pick_index(b, bound), f"[{known} x i8]")
        room -= bound * known
    offset = b.rng.randrange(0, room + 1, max(grain, b.rng.choice([1, 4, natural, natural])))
    if b.chance(0.1):
        back = b.rng.choice([16, 256, 4096, 1 << 16])
        address = offset_by(b, offset_by(b, address, back), -back)
    return offset_by(b, address, offset) if offset else address, get_alignment(b, offset, known)


def _memory_type(b: Builder) -> Type:
    type = b.any_type()
    if type.size > 64 or type.width % 8:
        return integer(b.rng.choice([8, 16, 32, 64]))
    return type


def _load(b: Builder, type: Type, address: Value, alignment: int, how: str = "") -> Value:
    text = f"load {how} {type}, {address}, align {alignment}"
    return b.as_number(b.emit(type, text, address, uniform=False))


def read_input(b: Builder) -> None:
    b.keep(values.load_input(b, b.any_type()))


def access(b: Builder) -> None:
    """Loads or stores neighbours, which a compiler may merge or reorder unless they overlap."""
    usual = _memory_type(b) if b.chance(0.4) else integer(b.rng.choice([8, 16, 32, 32, 64]))
    count = min(b.rng.choice([1, 1, 2, 2, 3, 4, 4, 8]), 64 // usual.size)
    base, known = pick_address(b, usual.size * count)
    places = [(usual, index * usual.size) for index in range(count)]
    for _ in range(b.rng.choice([0, 0, 1, 3])):
        type = b.rng.choice([usual, I8, integer(16), I32, I64])
        if type.size <= usual.size * count:
            places.append((type, b.rng.randrange(0, usual.size * count - type.size + 1, type.size)))
    if b.chance(0.7):
        b.rng.shuffle(places)
    storing = b.rng.choice([0, 0.5, 0.8, 1])
    stored = [b.as_number(pick(b, type)) if b.chance(storing) else None for type, _ in places]
    for (type, offset), value in zip(places, stored):
        # The same memory, or not, by way of another pointer.
        start = pick_pointer(b) if b.chance(0.1) else base
        address = offset_by(b, start, offset) if offset else start
        alignment, how = get_alignment(b, offset, known), "volatile" if b.chance(0.03) else ""
        if value:
            b.do(f"store {how} {value}, {address}, align {alignment}", value, address)
        else:
            b.keep(_load(b, type, address, alignment, how))
    if storing and len(places) > count:
        # Before later stores hide the order of these.
        values.observe(b, _load(b, I8.times(usual.size * count), base, 1, "volatile"))


def access_interleaved(b: Builder) -> None:
    """Fields of an array of structures, as LLVM's vectoriser loads and stores them."""
    lane, fields = _memory_type(b).scalar, b.rng.randint(2, 4)
    if lane.bits not in (8, 16, 32):
        return
    type = lane.times(b.rng.choice([64, 128]) // lane.bits)
    lanes, whole = type.lanes, lane.times(type.lanes * fields)
    address, alignment = pick_address(b, whole.size)
    if b.chance(0.5):
        text = f"load {whole}, {address}, align {alignment}"
        loaded = b.emit(whole, text, address, uniform=False)
        for field in b.rng.sample(range(fields), b.rng.randint(1, fields)):
            mask = [*range(field, whole.lanes, fields)]
            b.keep(b.as_number(values.shuffle(b, loaded, None, mask)))
        return
    parts = [b.as_number(pick(b, type)) for _ in range(fields)]
    if fields > 2:
        halves = [parts[:2], [*parts[2:], None][:2]]
        parts = [values.shuffle(b, *half, [*range(2 * lanes)]) for half in halves]
    mask = [n % fields * lanes + n // fields for n in range(whole.lanes)]
    b.do(f"store {values.shuffle(b, *parts, mask)}, {address}, align {alignment}", address)


def access_masked(b: Builder) -> None:
    type = _memory_type(b)
    if type.bits not in (8, 16, 32, 64):
        return
    type = type.times(min(type.lanes or 4, 8))
    mask, value = values.pick_condition(b, type.lanes), b.as_number(pick(b, type))
    names, alignment = ("load", "store"), 1
    if b.chance(0.5):
        address, alignment = pick_address(b, type.size)
    else:
        indices = pick(b, I32.times(type.lanes)) & 7
        address = offset_by(b, pick_pointer(b), indices, type.scalar)
        names, alignment = ("gather", "scatter"), type.bits // 8
    place = f"{address.type} align {alignment} {address.name}"
    if b.chance(0.5):
        text = f"call {type} @llvm.masked.{names[0]}({place}, {mask}, {value})"
        b.keep(b.as_number(b.emit(type, text, address, mask, value, uniform=False)))
    else:
        b.do(f"call void @llvm.masked.{names[1]}({value}, {place}, {mask})", address, mask, value)


def move(b: Builder) -> None:
    most = b.rng.choice([1, 3, 8, 15, 16, 31, 32, 63, b.rng.randint(0, 64)])
    size = pick_index(b, most) if b.chance(0.4) else b.constant(b.rng.choice([I32, I64]), most)
    to, alignment = pick_address(b, most or 1)
    name, kind = "memmove", b.rng.random()
    if kind < 0.3:
        name, source = "memset", pick(b, I8, constant=0.5)
        second = str(source)
    elif kind < 0.6:
        name, source = "memcpy", offset_by(b, b.roots["input"], b.rng.randrange(512))
        second = str(source)
    else:
        source, other = pick_address(b, most or 1)
        second = f"{source.type} align {other} {source.name}"
    b.do(f"call void @llvm.{name}({to.type} align {alignment} {to.name}, {second}, {size}, i1 0)",
         to, source, size)


def use_table(b: Builder) -> None:
    type, space = b.any_type().scalar, b.space(CONSTANT)
    name = f"table{len(b.program.globals)}"
    rows = ", ".join(f"{type} {spell(type, b.rng.randint(-120, 120))}" for _ in range(8))
    b.program.globals[name] = (
        f"private addrspace({space.bits}) constant [8 x {type}] [{rows}], align 32")
    address = offset_by(b, Value(b, space, f"@{name}", True), pick_index(b, 7), type)
    b.keep(b.emit(type, f"load {type}, {address}", address))


def use_pointers(b: Builder) -> None:
    first, kind = pick_pointer(b), b.rng.random()
    if kind < 0.5:
        b.keep(b.select(values.pick_condition(b), first, pick_pointer(b, first.type)))
    elif kind < 0.85:
        x, y = (offset_by(b, first, pick_index(b, 15)) for _ in range(2))
        if b.chance(0.5):
            b.keep(b.compare(b.rng.choice(["eq", "ne", "ult", "uge"]), x, y))
        else:
            type = b.rng.choice([I32, I64])
            p, q = (b.cast("ptrtoint", z, type) for z in (x, y))
            b.keep(b.emit(type, f"sub {p}, {q.name}", p, q))
    elif b.weight == 1:
        size = pick_index(b, 63) + ROOM
        b.keep(fill(b, allocate(b, I8, b.rng.choice([16, 32]), size), ROOM))


def _scope(b: Builder) -> str:
    names = ["", "agent", "workgroup", "wavefront", "agent-one-as"] if b.program.is_gpu else [""]
    name = b.rng.choice([*names, "singlethread"] if b.chance(0.2) else names)
    return f'syncscope("{name}")' if name else ""


def update(b: Builder) -> None:
    one = b.rng.choice
    type = one([I8, integer(16), I32, I32, I32, I64, I64, floating("float"), floating("double")])
    address, _ = pick_address(b, type.size, type.size)
    value, kind = b.as_number(pick(b, type)), b.rng.random()

    def ending(*orderings: str) -> str:
        return f"{_scope(b)} {' '.join(orderings)}, align {type.size}"

    if type.is_float or kind < 0.1:
        start = values.load_input(b, type)
        ordering = one(["monotonic", "release", "seq_cst"])
        b.do(f"store atomic {start}, {address} {ending(ordering)}", start, address)
    if kind < 0.2:
        text = f"load atomic {type}, {address} {ending(one(['monotonic', 'acquire', 'seq_cst']))}"
        b.keep(b.emit(type, text, address, uniform=False))
    elif kind < 0.45 and type.is_int:
        expected = b.select(values.pick_condition(b), _load(b, type, address, type.size), value)
        new, both = pick(b, type), f"{{{type}, i1}}"
        text = f"cmpxchg {address}, {expected}, {new} {ending(one(_ORDERINGS), 'monotonic')}"
        pair = b.emit(type, text, address, expected, new, uniform=False)
        for index, member in enumerate((type, I1)):
            b.keep(b.emit(member, f"extractvalue {both} {pair.name}, {index}", pair))
    else:
        name = one(["fadd", "fsub", "xchg"] if type.is_float
                   else [*_COMMUTING, "xchg", "nand", "uinc_wrap", "udec_wrap"])
        text = f"atomicrmw {name} {address}, {value} {ending(one(_ORDERINGS))}"
        old = b.emit(type, text, address, value, uniform=False)
        old.is_used = b.chance(0.3)
        b.keep(old)
    if b.chance(0.2):
        b.do(f"fence {_scope(b)} {one(_ORDERINGS[2:])}")


def count(b: Builder) -> None:
    """Updates a counter that all work-items share, in a way that no order changes."""
    row, column = b.rng.randrange(len(_COMMUTING)), b.rng.randrange(4)
    value = pick(b, integer(8 << column))
    offset = row * 64 + column * 16
    address = offset_by(b, offset_by(b, b.roots["shared"], offset), pick_index(b, 1), value.type)
    b.do(f"atomicrmw {_COMMUTING[row]} {address}, {value} monotonic", value)


def _synchronize(b: Builder) -> None:
    b.do('fence syncscope("workgroup") release')
    b.do("call void @llvm.amdgcn.s.barrier()")
    b.do('fence syncscope("workgroup") acquire')


def share(b: Builder) -> None:
    """Each work-item writes a value, and after a barrier reads another's."""
    type, items = _memory_type(b), b.program.items
    if not b.together or type.size > 16:
        return
    in_lds = b.chance(0.6)
    base = (_define(b, "exchange", LOCAL, 16 * items) if in_lds
            else offset_by(b, b.roots["shared"], _EXCHANGE))
    grain = 1 << (type.size - 1).bit_length()
    row, value = f"[{grain} x i8]", b.as_number(pick(b, type))
    b.do(f"store {value}, {offset_by(b, base, b.roots['id'], row)}, align {grain}", value)
    _synchronize(b)
    for _ in range(b.rng.randint(1, 3)):
        address = offset_by(b, base, b.binary("urem", pick(b, I32), items), row)
        b.keep(b.emit(type, f"load {type}, {address}, align {grain}", address))
    _synchronize(b)
