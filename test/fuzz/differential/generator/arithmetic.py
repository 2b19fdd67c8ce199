"""Statements that compute. Besides single operations, there are the shapes that selectors fold."""

from collections.abc import Callable

from generator import values
from generator.builder import Builder, Value
from generator.types import I1, I32, Type, floating, integer, make_number
from generator.values import convert, extract, insert, pick, pick_condition, shuffle


def _amount(b: Builder, type: Type) -> Value:
    if b.chance(0.65):
        round_ones = [n for n in (1, 8, 16, 24, 31, 32, 48) if n < type.bits] + [type.bits - 1]
        return b.constants(type, lambda: b.rng.choice([*round_ones, b.rng.randrange(type.bits)] * 2
                                                      if b.chance(0.5) else range(type.bits)))
    amount = pick(b, type, constant=0)
    if type.bits & type.bits - 1:
        return b.binary("urem", amount, type.bits)
    return amount & type.bits - 1


def _divide(b: Builder, x: Value, y: Value) -> Value:
    type = x.type
    if type.bits < 3:
        return x * y

    def make_divisor() -> int:
        number = b.rng.choice([b.rng.randint(-20, 20), int(make_number(b.rng, type))])
        return number if (number + 1) % (1 << type.bits) > 1 else 3

    if b.chance(0.6) or type.lanes > 8:
        divisor = b.constants(type, make_divisor)
    else:
        y = b.binary(b.rng.choice(["lshr", "ashr"]), y, _amount(b, type))
        divisor = b.select(b.compare("ugt", y + 1, 1), y, make_divisor())
    return b.binary(b.rng.choice(["udiv", "sdiv", "urem", "srem"]), x, divisor)


def _check_overflow(b: Builder, x: Value, y: Value) -> Value:
    if x.type.lanes or x.type.bits == 1:
        return x - y
    name = b.rng.choice(["sadd", "uadd", "ssub", "usub", "smul", "umul"])
    both = f"{{{x.type}, i1}}"
    pair = b.emit(x.type, f"call {both} @llvm.{name}.with.overflow({x}, {y})", x, y)
    b.keep(b.emit(I1, f"extractvalue {both} {pair.name}, 1", pair))
    return b.emit(x.type, f"extractvalue {both} {pair.name}, 0", pair)


def _widen(b: Builder, x: Value, y: Value) -> Value:
    """Computes at twice the width, and narrows again or not."""
    bits, signed = x.type.bits, b.chance(0.5)
    if bits > 64 or x.type.width > 256:
        return x + y
    wide = bits * b.rng.choice([2, 2, 2, 4] if bits <= 16 else [2])
    p, q = x.resize(wide, signed), y.resize(wide, signed != b.chance(0.1))
    result = b.rng.choice([
        lambda: p + q, lambda: p - q, lambda: p * q, lambda: p * q, lambda: p + q + 1,
        lambda: p + (q + 1), lambda: pick(b, p.type) + pick(b, p.type), lambda: pick(b, p.type),
        lambda: p * q + pick(b, p.type), lambda: pick(b, p.type) - p * q, lambda: p << bits | q,
        lambda: b.call("abs", p.type, p - q, b.constant(I1, 0)), lambda: p + pick(b, p.type),
        lambda: p * b.any_constant(x.type).resize(wide, signed), lambda: p << _amount(b, p.type),
    ])()
    if b.chance(0.3):
        return _reduce(b, result) if result.type.lanes and b.chance(0.4) else result
    if b.chance(0.7):
        amount = b.rng.choice([1, bits, bits - 1, b.rng.randrange(wide)])
        if amount and b.chance(0.3):
            result += 1 << amount - 1
        result = b.binary("ashr" if b.chance(0.5) else "lshr", result, amount)
    if b.chance(0.3):
        low, high = (-1 << bits - 1, (1 << bits - 1) - 1) if b.chance(0.5) else (0, (1 << bits) - 1)
        if low or b.chance(0.6):
            result = b.call("smax", result.type, result, b.constant(result.type, low))
        name = b.rng.choice(["smin", "smin", "umin"])
        result = b.call(name, result.type, result, b.constant(result.type, high))
    return result.resize(bits)


def _keep_bits(b: Builder, x: Value, bits: int, signed: bool) -> Value:
    """The low ones, by a mask, shifts or casts; or the high ones."""
    bits = min(bits, x.type.bits)
    rest = x.type.bits - bits
    if b.chance(0.3) and not (x.type.lanes and bits % 8):
        return x.resize(bits).resize(x.type.bits, signed)
    if b.chance(0.3):
        return x.ashr(rest) if signed else x >> rest
    return (x << rest).ashr(rest) if signed else x & (1 << bits) - 1


def _narrow(b: Builder, x: Value) -> Value:
    bits = b.rng.choice([1, 8, 8, 16, 16, 24, 32, b.rng.randint(1, 32)])
    return _keep_bits(b, x, bits, b.chance(0.4))


def _compute_narrow(b: Builder, type: Type) -> Value:
    """On operands that just fit a narrower instruction, or just do not."""
    bits = b.rng.choice([n for n in (8, 16, 24, 24, 32) if n < type.bits] or [2])
    signed = b.chance(0.5)

    def operand(depth: int) -> Value:
        if depth and b.chance(0.4):
            name = b.rng.choice(["add", "add", "sub", "mul", "or", "and", "xor"])
            return b.binary(name, operand(depth - 1), operand(depth - 1))
        width = bits + b.rng.choice([0, 0, 0, 0, -1, 1])
        return _keep_bits(b, pick(b, type, constant=0.1), width, signed != b.chance(0.1))

    x, y, kind = operand(1), operand(1), b.rng.random()
    if kind < 0.15:
        return _divide(b, x, y)
    if kind < 0.3:
        return b.compare(b.rng.choice(values.INT_PREDICATES), x, y)
    if kind < 0.4:
        return convert(b, x, floating(b.rng.choice(["half", "float", "double"])).times(type.lanes))
    return x * y + pick(b, type) if kind < 0.7 else x * y


def _dot(b: Builder, type: Type) -> Value:
    """A sum of products of bytes: those of two words, or the lanes of two vectors."""
    signs = [b.chance(0.5)] * 2
    signs[1] ^= b.chance(0.15)
    if type.lanes or type.bits != 32 or b.chance(0.3):
        bytes = integer(8).times(b.rng.choice([4, 8, 16, 32]))
        p, q = (pick(b, bytes).resize(32, signed) for signed in signs)
        terms = p * q if b.chance(0.7) else b.call("abs", p.type, p - q, b.constant(I1, 0))
        return b.call("vector.reduce.add", I32, terms)
    words, total = [pick(b, type), pick(b, type)], pick(b, type)
    for place in b.rng.sample([0, 8, 16, 24], b.rng.choice([3, 4, 4, 4])):
        p, q = ((word << 24 - place).ashr(24) if signed else word >> place & 255
                for word, signed in zip(words, signs))
        total += p * q
    return total


def _unary(b: Builder, x: Value) -> Value:
    name = b.rng.choice(["ctpop", "ctlz", "cttz", "abs", "bitreverse", "bswap"])
    if name in ("ctlz", "cttz") and b.chance(0.5):
        count = b.call(name, x.type, x, b.constant(I1, 1))
        return b.select(b.compare("ne", x, 0), count, b.rng.choice([-1, x.type.bits]))
    if name in ("ctlz", "cttz", "abs"):
        return b.call(name, x.type, x, b.constant(I1, 0))
    return b.call("bitreverse" if name == "bswap" and x.type.bits % 16 else name, x.type, x)


def _compute_int(b: Builder, type: Type) -> Value:
    one = b.rng.choice
    x = pick(b, type, constant=0.03)

    def y() -> Value:
        return pick(b, type, constant=0.3)

    def simple(first: Value, second: Value) -> Value:
        first, second = (first, second) if b.chance(0.7) else (second, first)
        return b.binary(one(["add", "add", "sub", "mul", "and", "or", "xor"]), first, second)

    def shifted(value: Value) -> Value:
        return b.binary(one(["shl", "lshr", "ashr"]), value, _amount(b, type))

    def extreme(value: Value) -> Value:
        return b.call(one(["smin", "smax", "umin", "umax"]), type, value, y())

    def choose(other: Value) -> Value:
        condition = b.compare(one(values.INT_PREDICATES), x, other)
        if b.chance(0.3):
            return b.select(condition, x - other, other - x)
        return b.select(condition, *one([(x, other), (other, x), (y(), x)]))

    def blend(mask: Value) -> Value:
        return x & mask | y() & (mask ^ -1)

    def rotate(amount: int) -> Value:
        return x << amount | one([x, y()]) >> (type.bits - amount) % type.bits

    def distance(other: Value, sign: str) -> Value:
        result = b.call(f"{sign}max", type, x, other) - b.call(f"{sign}min", type, x, other)
        return result.resize(type.bits * 2) if type.bits <= 32 and b.chance(0.4) else result

    def flag() -> Value:
        return pick_condition(b, type.lanes).resize(type.bits, b.chance(0.5))

    shapes: list[Callable[[], Value]] = [
        *[lambda: simple(x, y())] * 5,
        lambda: simple(simple(x, y()), y()),
        lambda: x * y() + y(),
        lambda: shifted(x),
        lambda: shifted(simple(x, y())),
        lambda: shifted(shifted(x)),
        lambda: simple(y(), shifted(x)),
        lambda: simple(y(), x ^ -1),
        lambda: simple(x, y()) ^ -1,
        lambda: simple(y(), b.constant(type, 0) - x),
        lambda: simple(x, flag()),
        lambda: simple(y(), _narrow(b, x)),
        lambda: simple(_narrow(b, y()), _narrow(b, shifted(x))),
        lambda: _narrow(b, shifted(x)),
        lambda: shifted(_narrow(b, x)),
        lambda: simple(y(), shifted(_narrow(b, x))),
        lambda: extreme(x),
        lambda: extreme(extreme(x)),
        lambda: choose(y()),
        lambda: choose(b.constant(type, one([0, 0, -1, 1]))),
        lambda: b.select(pick_condition(b, type.lanes), one([x + 1, x ^ -1, x]), one([x, y()])),
        lambda: blend(y()),
        lambda: rotate(b.rng.randrange(type.bits)),
        lambda: b.call(one(["fshl", "fshr"]), type, x, one([x, y()]), one([y(), _amount(b, type)])),
        lambda: b.call(one(["sadd", "uadd", "ssub", "usub"]) + ".sat", type, x, y()),
        lambda: b.call(one(["scmp", "ucmp"]), type.ints(max(type.bits, 2)), x, y()),
        *[lambda: _compute_narrow(b, type)] * 3,
        lambda: _dot(b, type),
        lambda: distance(y(), one("su")),
        lambda: (x + b.any_constant(type)) * (factor := y()) + x * factor,
        lambda: simple(y(), b.call("fshr", type, x, x, _amount(b, type))),
        lambda: _unary(b, x),
        lambda: _divide(b, x, y()),
        lambda: _check_overflow(b, x, y()),
        *[lambda: _widen(b, x, y())] * 3,
    ]
    return one(shapes)()


def _compute_float(b: Builder, type: Type) -> Value:
    one, from_halves = b.rng.choice, b.chance(0.15)

    def y() -> Value:
        source = floating("half").times(type.lanes or 2) if from_halves and b.chance(0.7) else type
        value = convert(b, pick(b, source), type)
        if b.chance(0.1):
            value = b.call("fabs", type, value)
        return b.emit(type, f"fneg {value}", value) if b.chance(0.15) else value

    def simple(first: Value) -> Value:
        first, second = (first, y()) if b.chance(0.6) else (y(), first)
        return b.binary(one(["fadd", "fsub", "fmul"]), first, second)

    def extreme(value: Value, other: Value) -> Value:
        return b.call(one(["minnum", "maxnum", "minnum", "maxnum", "minimum", "maximum"]),
                      type, value, other)

    def choose(first: Value, second: Value) -> Value:
        return b.select(b.compare(one(values.FLOAT_PREDICATES), first, second), first, second)

    def clamp() -> Value:
        low = b.call("maxnum", type, simple(y()), b.constant(type, one([0, 0, -1])))
        return b.call("minnum", type, low, b.constant(type, one([1, 1, 255])))

    def negate(value: Value) -> Value:
        return b.emit(type, f"fneg {value}", value)

    def fuse() -> Value:
        """The product is exact, so it is the same fused or not."""
        p, q = (b.cast("sitofp", pick(b, type.ints(8)).ashr(4), type) for _ in range(2))
        if type.kind != "bfloat" and b.chance(0.4):
            return b.call("fmuladd", type, p, q, y())
        product = b.binary("fmul contract", p, one([q, negate(q)]))
        return b.binary(one(["fadd", "fsub"]) + " contract", *b.rng.sample([product, y()], 2))

    shapes: list[Callable[[], Value]] = [
        *[lambda: simple(y())] * 4,
        fuse,
        lambda: simple(simple(y())),
        lambda: negate(simple(y())),
        lambda: b.binary("fdiv", y(), y()),
        lambda: choose(y(), y()),
        lambda: b.call("copysign", type, y(), b.as_number(y())),
        lambda: extreme(y(), y()),
        lambda: extreme(extreme(y(), y()), y()),
        lambda: b.call("is.fpclass", I1.times(type.lanes), y(),
                       b.constant(I32, b.rng.getrandbits(8) << 2 | one([0, 3]))),
        clamp,
    ]
    # LLVM's constant folder lacks these for bfloat.
    if type.kind != "bfloat":
        roundings = ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"]
        shapes += [
            *[lambda: b.call("fma", type, y(), y(), y())] * 2,
            lambda: negate(b.call("fma", type, y(), y(), y())),
            lambda: b.call(one(roundings), type, y()),
            lambda: convert(b, b.call(one(roundings), type, y()), type.ints(one([32, 64]))),
            lambda: b.call("sqrt", type, b.call("fabs", type, y())),
        ]
    if type.kind != "bfloat" and not type.lanes:
        shapes += [
            lambda: b.call("ldexp", type, y(), pick(b, I32).ashr(one([24, 28]))),
            lambda: b.binary("frem", y(), y()),
        ]
    return one(shapes)()


def compute(b: Builder) -> None:
    type = b.any_type()
    b.keep(_compute_int(b, type) if type.is_int else _compute_float(b, type))


def choose(b: Builder) -> None:
    type = b.any_type()
    condition = pick_condition(b, type.lanes if b.chance(0.6) else 0)
    b.keep(b.select(condition, pick(b, type, constant=0.25), pick(b, type, constant=0.25)))


def change_type(b: Builder) -> None:
    source = pick(b, b.any_type(), constant=0.02)
    type, width = b.rng.choice(b.program.types), source.type.width
    if b.chance(0.4):
        type = type.times(source.type.lanes)
    elif b.chance(0.5):
        lane = b.rng.choice([type.scalar, integer(8), integer(16), I32, I1, floating("float")])
        fits = width % lane.bits == 0 and width // lane.bits <= 32
        type = lane.times(width // lane.bits if width > lane.bits else 0) if fits else type
        type = integer(width) if width <= 128 and b.chance(0.3) else type
    if type.width <= 1024:
        b.keep(convert(b, source, type))


def _reduce(b: Builder, vector: Value) -> Value:
    type = vector.type.scalar
    if type.is_float:
        name = b.rng.choice(["fadd", "fmul"])
        # A chain of products could pass through a denormal unseen.
        name = "fadd" if vector.type.lanes > 4 else name
        return b.call(f"vector.reduce.{name}", type, pick(b, type), vector)
    name = b.rng.choice("add add add mul and or xor smin smax umin umax".split())
    return b.call(f"vector.reduce.{name}", type, vector)


def _make_mask(b: Builder, lanes: int) -> list[int]:
    rng = b.rng
    count = rng.choice([lanes] * 4 + [max(lanes // 2, 1), lanes * 2, rng.randint(1, 8)])
    start, odd, group = rng.randrange(lanes), rng.randrange(2), rng.choice([1, 3, 7])
    rule = rng.choice([
        lambda n: rng.randrange(2 * lanes), lambda n: rng.randrange(lanes), lambda n: start,
        lambda n: n + start, lambda n: n + odd * lanes // 2, lambda n: lanes - 1 - n,
        lambda n: n ^ group, lambda n: 2 * n + odd, lambda n: n + rng.randrange(2) * lanes,
        lambda n: n // 2 + n % 2 * lanes + odd * lanes // 2, lambda n: n // 2,
        lambda n: (n & ~1) + odd + n % 2 * lanes, lambda n: lanes + odd if n == start else n,
    ])
    return [rule(n) % (2 * lanes) for n in range(count)]


def rearrange(b: Builder) -> None:
    type = b.any_type()
    if not type.lanes:
        type = type.times(b.rng.choice([2, 2, 3, 4, 8] if type.bits <= 32 else [2]))
    if b.chance(0.1):
        type = I1.times(type.lanes)
    lanes, kind = type.lanes, b.rng.random()
    if kind < 0.1:
        vector = Value(b, type, "poison", True)
        for lane in b.rng.sample(range(lanes), lanes) if b.chance(0.3) else range(lanes):
            vector = insert(b, vector, pick(b, type.scalar), lane)
        b.keep(vector)
        return
    vector = pick(b, type, constant=0.03)
    if kind < 0.5:
        mask = _make_mask(b, lanes)[: max(1, 512 // type.bits)]
        hole = b.rng.randrange(len(mask)) if b.chance(0.2) else None
        if hole is not None:
            mask[hole] = -1
        result = shuffle(b, vector, pick(b, type) if max(mask) >= lanes else None, mask)
        b.keep(result if hole is None else insert(b, result, pick(b, type.scalar), hole))
    elif kind < 0.56 and type.width <= 256:
        both, whole = f"{{{type}, {type}}}", type.times(2 * lanes)
        if b.chance(0.5):
            b.keep(b.call("vector.interleave2", whole, vector, pick(b, type)))
            return
        source = pick(b, whole)
        pair = b.emit(type, f"call {both} @llvm.vector.deinterleave2({source})", source)
        b.keep(b.emit(type, f"extractvalue {both} {pair.name}, {b.rng.randrange(2)}", pair))
    elif kind < 0.85:
        index = values.pick_index(b, lanes - 1) if b.chance(0.3) else b.rng.randrange(lanes)
        b.keep(extract(b, vector, index) if b.chance(0.5)
               else insert(b, vector, pick(b, type.scalar), index))
    else:
        b.keep(_reduce(b, vector))


def hide(b: Builder) -> None:
    """Passes a value through `freeze`, or through assembly that has no instructions."""
    type = b.any_type()
    value = pick(b, type)
    if b.chance(0.5) or type.bits % 8 or type.kind == "bfloat" or type.lanes == 1:
        b.keep(b.emit(type, f"freeze {value}", value))
        return
    number, other = b.rng.sample(range(0, 8, 2), 2)
    is_a64 = b.program.target == "aarch64"
    if b.program.is_gpu and type.width in (32, 64, 128) and 16 <= type.bits <= 64:
        bank, fixed = "v", f"v[{number}:{number + type.width // 32 - 1}]"
        clobbers = [f"s{20 + other}", f"v{10 + other // 4}", "vcc", "scc"]
    elif b.program.has_neon and type.width in (64, 128) and type.lanes and type.bits <= 64:
        bank, fixed = "w", f"{'v' if is_a64 else 'd' if type.width == 64 else 'q'}{number}"
        clobbers = ["v9" if is_a64 else "q9", "cc"]
    elif not b.program.is_gpu and type == I32:
        bank, fixed = "r", f"{'w' if is_a64 else 'r'}{number}"
        clobbers = [f"{'x' if is_a64 else 'r'}{other}", "lr", "cc"]
    else:
        return
    place = f"{{{fixed}}}" if b.chance(0.4) else bank
    lost = "".join(f",~{{{name}}}" for name in [*clobbers, "memory"] if b.chance(0.3))
    text = f'call {type} asm {b.rng.choice(["", "sideeffect"])} "", "={place},0{lost}"({value})'
    b.keep(b.emit(type, text, value, uniform=False))
