"""The cases that harness.operations leaves out: more types, and what needs a library or a CPU."""

import itertools
import random
from collections.abc import Callable, Iterator

from harness import operations
from harness.operations import Case, Type, simple, types

I32 = Type("i32")
DECLARATIONS = "declare i32 @feclearexcept(i32)\ndeclare i32 @fetestexcept(i32)\n"


def constant(t: Type, lanes: list[int]) -> str:
    return "<" + ", ".join(f"{t.lane} {lane}" for lane in lanes) + ">"


def shuffle(case: Case, t: Type, a: str, b: str, mask: list[int]) -> str:
    indices = Type("i32", len(mask))
    return case.add(f"shufflevector {t} {a}, {t} {b}, {indices} {constant(indices, mask)}")


def integer_cases() -> Iterator[Case]:
    yield from operations.integer_cases(
        types("i7 i33 i200 i256 3xi1 32xi1 4xi4 1xi8 8xi8 63xi8 2xi16 4xi16 8xi16 4xi32 128xi32")
    )
    yield from operations.division_cases(types("i256 i320 3xi8 16xi8 4xi16 4xi32 2xi24"))
    for t, operation in itertools.product(types("8xi16 4xi32"), ("udiv", "srem", "lshr", "shl")):
        case = Case(f"{operation} {t} by different constants")
        yield case.apply(operation, t, case.load(t), constant(t, list(range(2, 2 + t.count))))
    for t, operation in itertools.product(types("i32 i64 i128 4xi32"), ("fshl", "fshr")):
        for amount, user in itertools.product(("7", "variable"), ("xor", "add")):
            case = Case(f"{user} of rotation {operation} {t} by {amount}")
            a, b = case.load(t), case.load(t)
            rotated = case.call(operation, t, t, a, a, t.splat(7) if amount == "7" else b)
            yield case.apply(user, t, b, rotated)
    for t, predicate in itertools.product(types("i8 i32 i64"), ("ult", "uge", "ugt")):
        for operation in ("add", "sub"):
            case = Case(f"{operation} of icmp {predicate} {t}")
            a, b = case.load(t), case.load(t)
            bit = case.add(f"zext i1 {case.add(f'icmp {predicate} {t} {a}, {b}')} to {t}")
            yield case.apply(operation, t, case.add(f"{operation} {t} {case.load(t)}, 5"), bit)


def float_cases() -> Iterator[Case]:
    yield from operations.float_cases(
        types("fp128 2xfp128 4xhalf 8xhalf 8xbfloat 2xfloat 4xfloat 1xdouble 5xdouble")
    )
    for t in types("half float double fp128 3xhalf 4xfloat 2xdouble"):
        yield from simple("@exp @exp2 @exp10 @log @log2 @log10 @sin @cos @tan", t, 1)
        yield from simple("@asin @acos @atan @sinh @cosh @tanh", t, 1)
        yield from simple("@pow @atan2", t, 2)
        case = Case(f"powi {t}")
        base, exponent = case.load(t), case.add(f"srem i32 {case.load(I32)}, 9")
        yield case.apply("@powi", t, base, tail=f", i32 {exponent}")
        case, pair = Case(f"sincos {t}"), f"{{{t}, {t}}}"
        both = case.call("sincos", pair, t, case.load(t))
        case.store(t, case.add(f"extractvalue {pair} {both}, 1"), 1)
        yield case.store(t, case.add(f"extractvalue {pair} {both}, 0"))
        # These are exact, so they may be fused and reordered.
        case, small = Case(f"fmuladd {t}"), t.of("i4")
        terms = [case.add(f"sitofp {small} {case.load(small)} to {t}") for _ in range(3)]
        yield case.apply("@fmuladd", t, *terms)
    for t, step in itertools.product(types("2xfloat 4xfloat 11xfloat 4xdouble"), ("fadd", "fmul")):
        case, small, lane = Case(f"reassociated reduce.{step} {t}"), t.of("i2"), Type(t.lane)
        vector = case.add(f"sitofp {small} {case.load(small)} to {t}")
        call = f"call reassoc {lane} @llvm.vector.reduce.{step}({lane} 3.0, {t} {vector})"
        yield case.store(lane, case.add(call))
    for t, step in itertools.product(types("2xfloat 7xfloat 8xhalf 2xdouble"), ("fmin", "fmax")):
        case, lane = Case(f"reduce.{step} {t}"), Type(t.lane)
        result = case.call(f"vector.reduce.{step}", lane, t, case.load(t))
        yield case.apply("fadd", lane, result, "0.0")  # Either zero is right.
    for t in types("half float double 3xfloat"):
        case = Case(f"unaligned copy of {t}")
        case.store(t, case.load(t), 1)
        source, place = (case.add(f"getelementptr i8, ptr {at}, i32 1") for at in ("%in", "%out"))
        value = case.add(f"fneg {t} {case.add(f'load {t}, ptr {source}, align 1')}")
        case.lines.append(f"store {t} {value}, ptr {place}, align 1")
        yield case
    for value in ("0xL00000000000000000000000000000000", "0xL0123456789ABCDEFC000921FB54442D1"):
        for t in types("fp128 2xfp128"):
            case = Case(f"constant {t} {value}")
            yield case.apply("fsub", t, t.splat(value), case.load(t))


def conversion_cases() -> Iterator[Case]:
    for count in (2, 4, 16):
        integers = [Type(f"i{bits}", count) for bits in (1, 8, 16, 32, 64)]
        floats = [Type(lane, count) for lane in ("half", "bfloat", "float", "double")]
        yield from operations.resize_cases(integers, floats)
        yield from operations.rounding_cases(integers, floats)
    for count in (0, 2):
        for lane in ("half", "bfloat", "float", "double"):
            yield from operations.resize_cases([], [Type(lane, count), Type("fp128", count)])
        integers = [Type(f"i{bits}", count) for bits in (1, 8, 24, 32, 64, 100, 128)]
        yield from operations.rounding_cases(integers, [Type("fp128", count)])
    yield from operations.resize_cases(types("i1 i33 i64 i200 i256"), [])
    yield from operations.rounding_cases(types("i256"), types("float double"))
    yield from operations.bitcast_cases(
        "i8 8xi1 2xi4",
        "i32 32xi1 2xi16",
        "i64 64xi1 8xi8 2xfloat double 4xhalf",
        "fp128 i128 4xi32 2xdouble 1xfp128",
        "2xfp128 i256 32xi8",
        "i5 5xi1",
        "i72 72xi1 9xi8",
    )


def lane_cases() -> Iterator[Case]:
    shapes = types("2xi1 33xi1 4xi8 8xi8 63xi8 2xi16 4xi16 8xi16 2xi32 7xi32 128xi32 2xi64 5xi24")
    shapes += types("3xbfloat 2xfloat 4xfloat 5xfloat 2xdouble 3xfp128")
    yield from operations.shape_cases(shapes)
    yield from operations.compaction_cases(types("16xi8 3xi16 2xi64"))
    yield from operations.phi_cases(shapes + types("half fp128 i256"))
    for t, bits in itertools.product(types("2xi64 4xi32 8xi16 16xi8 32xi8 9xi32"), (False, True)):
        case, flags = Case(f"{'bits' if bits else 'count'} of a comparison of {t}"), t.of("i1")
        mask = case.add(f"icmp slt {t} {case.load(t)}, {case.load(t)}")
        if bits:
            whole = Type(f"i{t.count}")
            yield case.store(whole, case.add(f"bitcast {flags} {mask} to {whole}"))
        else:
            ones = case.add(f"zext {flags} {mask} to {t.of('i32')}")
            yield case.store(I32, case.call("vector.reduce.add", I32, t.of("i32"), ones))


def shuffle_cases() -> Iterator[Case]:
    """Masks of runs with random starts and strides, as vectorisers write them, and of any lanes."""
    rng = random.Random(1)
    lanes = "i1 i8 i8 i8 i16 i16 i24 i32 i32 i64 half bfloat float double".split()
    counts = (1, 2, 2, 3, 4, 4, 5, 8, 8, 12, 16, 16, 24, 31, 32, 48)
    for number in range(600):
        t, count = Type(rng.choice(lanes), rng.choice(counts)), rng.choice(counts)
        case = Case(f"random shuffle {number} of {t}")
        a, b = case.load(t), case.load(t)
        for _ in range(rng.choice((1, 1, 2))):
            ways, stride = rng.choice((1, 1, 2, 3, 4, count)), rng.choice((-1, 0, 1, 1, 1, 2, 3))
            starts = [rng.choice((0, t.count, rng.randrange(2 * t.count))) for _ in range(ways)]
            runs = (starts[at % ways] + at // ways * stride for at in range(count))
            mask = [at % (2 * t.count) for at in runs]
            a, b = shuffle(case, t, a, b, mask), shuffle(case, t, b, a, mask)
            t, count = Type(t.lane, count), rng.choice(counts)
        yield case.store(t, a)


def interleave(t: Type, ways: int, by_intrinsic: bool) -> Case:
    case = Case(f"interleave{ways} {t}{' by a shuffle' * (not by_intrinsic)}")
    whole = Type(t.lane, ways * t.count)
    joined = case.load(whole)
    if not by_intrinsic:
        mask = [at % ways * t.count + at // ways for at in range(whole.count)]
        return case.store(whole, shuffle(case, whole, joined, "poison", mask))
    runs = (list(range(way * t.count, (way + 1) * t.count)) for way in range(ways))
    members = [shuffle(case, whole, joined, "poison", run) for run in runs]
    return case.store(whole, case.call(f"vector.interleave{ways}", whole, t, *members))


def deinterleave(t: Type, ways: int, by_intrinsic: bool) -> Case:
    case = Case(f"deinterleave{ways} {t}{' by shuffles' * (not by_intrinsic)}")
    whole, parts = Type(t.lane, ways * t.count), "{" + ", ".join([str(t)] * ways) + "}"
    value = case.load(whole)
    if by_intrinsic:
        value = case.call(f"vector.deinterleave{ways}", parts, whole, value)
    for slot, way in enumerate((0, ways - 1)):
        if by_intrinsic:
            member = case.add(f"extractvalue {parts} {value}, {way}")
        else:
            member = shuffle(case, whole, value, "poison", list(range(way, whole.count, ways)))
        case.store(t, member, slot)
    return case


def interleaving_cases() -> Iterator[Case]:
    members = types("4xi8 8xi8 16xi8 48xi8 3xi16 8xhalf 2xi32 8xfloat 2xi64")
    for t, ways, make in itertools.product(members, (2, 3, 4, 5, 8), (interleave, deinterleave)):
        case = make(t, ways, True)
        case.reference = make(t, ways, False)
        yield from (case, case.reference)


def widen(kind: str, t: Type, wide: Type, extensions: tuple[str, str]) -> Case:
    case = Case(f"{kind} of {' and '.join(extensions)} {t} to {wide.lane}")
    a, b = (case.add(f"{how} {t} {case.load(t)} to {wide}") for how in extensions)
    step = {"add": "add", "average": "add", "mul": "mul", "high": "mul", "dot": "mul"}
    value = case.add(f"{step.get(kind.split()[-1], 'sub')} {wide} {a}, {b}")
    if kind.endswith("difference"):
        value = case.call("abs", wide, wide, value, tail=", i1 false")
    if kind == "average":
        value = case.add(f"add {wide} {value}, {wide.splat(1)}")
    if kind in ("average", "high"):
        value = case.add(f"lshr {wide} {value}, {wide.splat(t.bits if kind == 'high' else 1)}")
    if kind == "clamp":
        value = case.call("smax", wide, wide, value, wide.splat(0))
        value = case.call("smin", wide, wide, value, wide.splat((1 << t.bits) - 1))
    if kind in ("average", "high", "clamp"):
        return case.store(t, case.add(f"trunc {wide} {value} to {t}"))
    if kind.endswith("term"):
        value = a
    if kind.startswith("partial"):
        # Which lanes are added together is left open, so only the total can be compared.
        case.reference = widen(kind.replace("partial", "total"), t, wide, extensions)
        tail, wide = f", {wide} {value}", Type(wide.lane, t.count // 4)
        value = case.call("vector.partial.reduce.add", wide, wide, "zeroinitializer", tail=tail)
    if kind.startswith(("partial", "total")):
        return case.store(Type(wide.lane), case.call("vector.reduce.add", wide.lane, wide, value))
    return case.store(wide, value)


def widening_cases() -> Iterator[Case]:
    """What C's promotions leave of arithmetic on narrow lanes."""
    kinds = ["add", "sub", "mul", "difference", "average", "high", "clamp"]
    kinds += [f"{a} {b}" for a in ("total", "partial") for b in ("dot", "difference", "term")]
    shapes = zip(types("4xi8 8xi8 16xi8 16xi8 32xi8 8xi16 4xi32"), (32, 32, 16, 32, 32, 32, 64))
    extensions = (("zext", "zext"), ("sext", "sext"), ("zext", "sext"), ("sext", "zext"))
    for (t, bits), pair, kind in itertools.product(shapes, extensions, kinds):
        yield widen(kind, t, t.of(f"i{bits}"), pair)
    t = Type("i64", 4)
    halves = (("and", 0xFFFFFFFF), ("and", 0xFF00), ("lshr", 32), ("ashr", 33), ("lshr", 31))
    for first, second in itertools.product(halves, halves):
        case = Case(f"mul of {first} and {second} {t}")
        a, b = (case.add(f"{how} {t} {case.load(t)}, {t.splat(by)}") for how, by in (first, second))
        yield case.apply("mul", t, a, b)
    t, wide = Type("i16", 8), Type("i32", 8)
    clamps = (("ashr", "s", -32768, 32767), ("ashr", "s", 0, 65535), ("lshr", "u", 0, 65535))
    for (shift, sign, low, high), amount in itertools.product(clamps, (4, 16, 17)):
        case = Case(f"clamp to {low} of {shift} by {amount}")
        value = case.add(f"{shift} {wide} {case.load(wide)}, {wide.splat(amount)}")
        value = case.call(f"{sign}max", wide, wide, value, wide.splat(low))
        value = case.call(f"{sign}min", wide, wide, value, wide.splat(high))
        yield case.store(t, case.add(f"trunc {wide} {value} to {t}"))
    for how, step, factor in itertools.product(("zext", "sext"), ("mul", "sub"), (-3, 77, 200)):
        case, t = Case(f"{step} of {how} and {factor}"), Type("i8", 8)
        value = case.add(f"{how} {t} {case.load(t)} to {wide}")
        yield case.apply(step, wide, value, wide.splat(factor))


def grow(rng: random.Random, case: Case, t: Type, depth: int, made: dict[Type, list[str]]) -> str:
    """A random value of type `t`, which may share parts with those that are `made`."""

    def operand(of: Type = t) -> str:
        return grow(rng, case, of, depth - 1, made)

    def second() -> str:
        power = 1 << rng.randrange(t.bits - 1)
        return t.splat(rng.choice((power, power - 1, -power))) if rng.random() < 0.3 else operand()

    if made.get(t) and rng.random() < 0.2:
        return rng.choice(made[t])
    kinds = "resize resize binary binary binary intrinsic shift abs select mask shuffle".split()
    kind = rng.choice(kinds if depth > 0 else ("resize", "load") if depth == 0 else ("load",))
    other = t.of(rng.choice([lane for lane in ("i8", "i8", "i16", "i32", "i64") if lane != t.lane]))
    if kind == "load":
        value = case.load(t) if case.inputs < 6 or t not in made else rng.choice(made[t])
    elif kind == "resize":
        how = "trunc" if other.bits > t.bits else rng.choice(("zext", "sext"))
        value = case.add(f"{how} {other} {operand(other)} to {t}")
    elif kind == "binary":
        step = rng.choice("add add sub sub mul mul and or xor".split())
        value = case.add(f"{step} {t} {operand()}, {second()}")
    elif kind == "intrinsic":
        name = rng.choice("smin smax umin umax uadd.sat ssub.sat".split())
        value = case.call(name, t, t, operand(), second())
    elif kind == "shift":
        amount = t.splat(rng.choice((1, t.bits // 2, t.bits - 1, rng.randrange(t.bits))))
        value = case.add(f"{rng.choice(('shl', 'lshr', 'ashr'))} {t} {operand()}, {amount}")
    elif kind == "abs":
        value = case.call("abs", t, t, operand(), tail=", i1 false")
    elif kind == "shuffle":
        start, stride = rng.randrange(t.count), rng.choice((-1, 0, 1, 2))
        mask = [(start + at * stride) % (2 * t.count) for at in range(t.count)]
        value = shuffle(case, t, operand(), operand(), mask)
    else:
        predicate = rng.choice(("eq", "ne", "slt", "ult", "uge"))
        test = f"icmp {predicate} {other} {operand(other)}, {operand(other)}"
        if kind == "select":
            value = case.select(t, test, second(), operand())
        else:
            value = case.add(f"{rng.choice(('zext', 'sext'))} {t.of('i1')} {case.add(test)} to {t}")
    made.setdefault(t, []).append(value)
    return value


def expression_cases() -> Iterator[Case]:
    """Random integer expressions, in which patterns and narrowing meet each other."""
    rng = random.Random(1)
    for number in range(600):
        t = Type(rng.choice(("i8", "i16", "i32", "i32", "i64")), rng.choice((2, 3, 4, 8, 8, 16)))
        case = Case(f"random expression {number} of {t}")
        value = grow(rng, case, t, rng.choice((1, 2, 3, 4)), {})
        total = case.call("vector.reduce.add", t.lane, t, value)
        yield case.store(Type(t.lane), total, 1).store(t, value)


def point_into(case: Case, base: str, t: Type) -> str:
    """Pointers to lanes of `t` at random places among the first 16."""
    small = t.of("i4")
    indices = case.add(f"zext {small} {case.load(small)} to {t.of('i32')}")
    return case.add(f"getelementptr {t.lane}, ptr {base}, {t.of('i32')} {indices}")


def pointer_cases() -> Iterator[Case]:
    for t in types("2xi64 3xi16 4xfloat 16xi8 5xdouble"):
        flags, pointers, numbers = t.of("i1"), t.of("ptr"), t.of("i64")
        for kind, is_constant in itertools.product(("load", "gather", "expandload"), (False, True)):
            case = Case(f"masked {kind} {t}{' with a constant mask' * is_constant}")
            rest = case.load(t)
            mask = constant(flags, [at % 3 % 2 for at in range(t.count)])
            mask = mask if is_constant else case.load(flags)
            source, place = "ptr %in", "ptr %out"
            if kind == "gather":
                source, place = (f"{pointers} {point_into(case, at, t)}" for at in ("%in", "%out"))
            value = case.add(f"call {t} @llvm.masked.{kind}({source}, {flags} {mask}, {t} {rest})")
            store = {"load": "store", "gather": "scatter", "expandload": "compressstore"}[kind]
            value = case.call("vector.reverse", t, t, value)
            arguments = f"{t} {value}, {place}, {flags} {mask}"
            case.lines.append(f"call void @llvm.masked.{store}({arguments})")
            yield case.store(t, value, 1)
        case = Case(f"compare and select {pointers}")
        a, b = point_into(case, "%in", t), point_into(case, "%in", t)
        lower = case.select(pointers, f"icmp ult {pointers} {a}, {b}", a, b)
        case.lines.append(f"store {pointers} {lower}, ptr %out, align 8")
        stored = case.add(f"load {pointers}, ptr %out, align 8")
        yield case.store(numbers, case.add(f"ptrtoint {pointers} {stored} to {numbers}"), 1)
        case = Case(f"address arithmetic {pointers}")
        made = case.add(f"inttoptr {numbers} {case.load(numbers)} to {pointers}")
        indices = f"i32 1, i32 1, {t.of('i16')} {case.load(t.of('i16'))}"
        moved = case.add(f"getelementptr {{i8, [3 x i32]}}, {pointers} {made}, {indices}")
        yield case.store(numbers, case.add(f"ptrtoint {pointers} {moved} to {numbers}"))


def predicated_cases() -> Iterator[Case]:
    steps = {
        "4xi32": "add mul and or xor smin smax umin umax",
        "6xi8": "add and umin",
        "4xfloat": "fadd fmul fmaximum",
    }
    for shape, reductions in steps.items():
        t = types(shape)[0]
        lane, flags = Type(t.lane), t.of("i1")
        binary = "fsub fdiv" if t.lane == "float" else "sub udiv smax"
        for name in [f"reduce.{step}" for step in reductions.split()] + binary.split() + ["load"]:
            case = Case(f"vp.{name} {t}")
            a, b, mask = case.load(t), case.load(t), case.load(flags)
            length = case.add(f"urem i32 {case.load(I32)}, {t.count + 1}")
            tail = f", {flags} {mask}, i32 {length}"
            if name.startswith("reduce"):
                start = case.add(f"extractelement {t} {a}, i32 0")
                yield case.apply(f"@vp.{name}", lane, start, tail=f", {t} {b}{tail}")
            elif name == "load":
                value = case.add(f"call {t} @llvm.vp.load(ptr %in{tail})")
                case.lines.append(f"call void @llvm.vp.store({t} {value}, ptr %out{tail})")
                yield case.store(t, b, 1)
            else:
                if name == "udiv":
                    odd = case.add(f"or {t} {b}, {t.splat(1)}")
                    b = case.add(f"select {flags} {mask}, {t} {odd}, {t} zeroinitializer")
                value = case.call(f"vp.{name}", t, t, a, b, tail=tail)
                arguments = f"{flags} {mask}, {t} {value}, {t} {a}, i32 {length}"
                yield case.store(t, case.add(f"call {t} @llvm.vp.merge({arguments})"))
    for lane_name in ("i16", "double"):
        a_type, b_type, product = (Type(lane_name, count) for count in (6, 12, 8))
        case = Case(f"matrix.multiply {lane_name}")
        a, tail = case.load(a_type), f", {b_type} {case.load(b_type)}, i32 2, i32 3, i32 4"
        yield case.store(product, case.call("matrix.multiply", product, a_type, a, tail=tail))
        yield from simple("@matrix.transpose", b_type, 1, ", i32 3, i32 4")
        case, size = Case(f"matrix.column.major {lane_name}"), "i1 false, i32 3, i32 2"
        case.store(a_type, case.load(a_type), 1)
        value = case.add(f"call {a_type} @llvm.matrix.column.major.load(ptr %in, i32 5, {size})")
        arguments = f"{a_type} {value}, ptr %out, i32 4, {size}"
        case.lines.append(f"call void @llvm.matrix.column.major.store({arguments})")
        yield case


def strict_case(name: str, source: Type, result: Type, arity: int, notes: str) -> Case:
    """One operation in each rounding mode, with the exceptions that it raises."""
    case = Case(f"constrained.{name} {notes} {source} to {result}")
    case.attributes = "strictfp"
    values = [case.load(source) for _ in range(arity)]
    tail = "".join(f', metadata !"{note}"' for note in [*notes.split(), "fpexcept.strict"])
    for mode in (0, 2, 3, 1):
        case.lines.append(f"call void @llvm.set.rounding(i32 {mode}) strictfp")
        case.add("call i32 @feclearexcept(i32 31) strictfp")
        value = case.call(f"experimental.constrained.{name}", result, source, *values, tail=tail)
        case.lines[-1] += " strictfp"
        case.store(I32, case.add("call i32 @fetestexcept(i32 31) strictfp"), 4 + mode)
        case.store(I32, case.add("call i32 @llvm.get.rounding() strictfp"), 8 + mode)
        case.store(result, value, mode)
    return case


def strict_cases() -> Iterator[Case]:
    dynamic = "round.dynamic"
    for t in types("float double fp128 3xfloat 4xfloat 2xdouble"):
        for name, arity in dict(fadd=2, fmul=2, fdiv=2, sqrt=1, fma=3, frem=2).items():
            yield strict_case(name, t, t, arity, dynamic)
        yield from (strict_case(name, t, t, 1, dynamic) for name in ("rint", "nearbyint", "sin"))
        yield from (strict_case(name, t, t, 1, "") for name in ("floor", "trunc", "roundeven"))
        yield strict_case("sitofp", t.of("i32"), t, 1, dynamic)
        yield strict_case("uitofp", t.of("i32"), t, 1, dynamic)
        if t.count == 0:
            yield strict_case("fptosi", t, I32, 1, "")
        if t.lane != "fp128":
            yield strict_case("fcmp", t, t.of("i1"), 2, "ueq")
            yield strict_case("fcmps", t, t.of("i1"), 2, "olt")
    for small, large in (types("float double"), types("half float"), types("double fp128")):
        yield strict_case("fpext", small, large, 1, "")
        yield strict_case("fptrunc", large, small, 1, dynamic)


GROUPS: dict[str, Callable[[], Iterator[Case]]] = operations.GROUPS | {
    "more-integer": integer_cases,
    "more-float": float_cases,
    "more-conversion": conversion_cases,
    "more-lane": lane_cases,
    "shuffle": shuffle_cases,
    "interleaving": interleaving_cases,
    "widening": widening_cases,
    "expression": expression_cases,
    "pointer": pointer_cases,
    "predicated": predicated_cases,
    "strict": strict_cases,
}
