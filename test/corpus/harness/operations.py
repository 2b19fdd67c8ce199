"""Generates LLVM IR with one function for each pair of an operation and a type.

Every function is `void (ptr in, ptr out)`. It reads its operands from `in`, 256 bytes apart, and
has a defined result for any bits.
"""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128}
SLOT = 256


@dataclass(frozen=True)
class Type:
    lane: str
    count: int = 0  # Zero for a scalar.

    def __str__(self) -> str:
        return f"<{self.count} x {self.lane}>" if self.count else self.lane

    @property
    def bits(self) -> int:
        return FLOAT_BITS.get(self.lane) or int(self.lane[1:])

    def of(self, lane: str) -> "Type":
        return Type(lane, self.count)

    def splat(self, value: object) -> str:
        return f"splat ({self.lane} {value})" if self.count else str(value)


def types(text: str) -> list[Type]:
    """Reads a list such as `i8 4xfloat`."""
    words = re.findall(r"(?:(\d+)x)?(\w+)", text)
    return [Type(lane, int(count or 0)) for count, lane in words]


INTEGERS = types(
    "i1 i8 i16 i24 i32 i48 i64 i96 i128 4xi1 2xi8 4xi8 16xi8 3xi16 16xi16 2xi32 5xi32 "
    "1xi64 2xi64 4xi64 2xi24"
)
DIVIDENDS = types("i8 i16 i24 i32 i48 i64 i96 i128 8xi8 8xi16 3xi32 2xi64 2xi128")
FLOATS = types("half bfloat float double 3xhalf 4xbfloat 3xfloat 8xfloat 2xdouble")
SHAPES = types("4xi1 16xi1 2xi8 7xi8 16xi8 48xi8 3xi16 8xhalf 4xi32 9xi32 16xfloat 3xi64 2xi128")


class Case:
    """The body of one function."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.inputs = 0
        self.input_lane = ""
        self.output_lane = ""
        self.output_bytes = 0
        self.attributes = ""
        # The same in plainer operations, for llc where it cannot compile this.
        self.reference: Case | None = None

    def add(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def load(self, type_: Type) -> str:
        self.input_lane = self.input_lane or type_.lane
        address = self.add(f"getelementptr i8, ptr %in, i32 {SLOT * self.inputs}")
        self.inputs += 1
        if type_.bits % 8 == 0:
            return self.add(f"load {type_}, ptr {address}, align 8")
        wide = type_.of(f"i{type_.bits // 8 * 8 + 8}")
        value = self.add(f"load {wide}, ptr {address}, align 8")
        return self.add(f"trunc {wide} {value} to {type_}")

    def call(self, name: str, result: object, type_: Type, *values: str, tail: str = "") -> str:
        arguments = ", ".join(f"{type_} {value}" for value in values)
        return self.add(f"call {result} @llvm.{name}({arguments}{tail})")

    def select(self, type_: Type, test: str, if_true: str, if_false: str) -> str:
        condition = f"{type_.of('i1')} {self.add(test)}"
        return self.add(f"select {condition}, {type_} {if_true}, {type_} {if_false}")

    def store(self, type_: Type, value: str, slot: int = 0) -> "Case":
        if type_.bits % 8 != 0:
            wide = type_.of(f"i{type_.bits // 8 * 8 + 8}")
            type_, value = wide, self.add(f"sext {type_} {value} to {wide}")
        address = self.add(f"getelementptr i8, ptr %out, i32 {SLOT * slot}")
        self.lines.append(f"store {type_} {value}, ptr {address}, align 8")
        self.output_lane = type_.lane
        size = type_.bits // 8 * max(type_.count, 1)
        self.output_bytes = max(self.output_bytes, SLOT * slot + size)
        return self

    def apply(self, operation: str, type_: Type, *values: str, tail: str = "") -> "Case":
        """Stores an instruction's result or, if its name starts with `@`, an intrinsic's."""
        if operation.startswith("@"):
            return self.store(type_, self.call(operation[1:], type_, type_, *values, tail=tail))
        return self.store(type_, self.add(f"{operation} {type_} {', '.join(values)}"))


def simple(operations: str, type_: Type, arity: int, tail: str = "") -> Iterator[Case]:
    for operation in operations.split():
        case = Case(f"{operation} {type_}")
        yield case.apply(operation, type_, *[case.load(type_) for _ in range(arity)], tail=tail)


def comparisons(instruction: str, predicates: str, t: Type) -> Iterator[Case]:
    for predicate in predicates.split():
        case = Case(f"{instruction} {predicate} {t}")
        a, b = case.load(t), case.load(t)
        yield case.store(t, case.select(t, f"{instruction} {predicate} {t} {a}, {b}", a, b))


def three_way_cases(t: Type) -> Iterator[Case]:
    for operation in ("scmp", "ucmp"):
        case, result = Case(f"{operation} {t}"), t.of("i8")
        yield case.store(result, case.call(operation, result, t, case.load(t), case.load(t)))


def fixed_point_cases() -> Iterator[Case]:
    for t in types("i8 i16 i32 4xi16"):
        for operation in "smul.fix umul.fix smul.fix.sat umul.fix.sat".split():
            yield from simple(f"@{operation}", t, 2, ", i32 5")
        for operation in "sdiv.fix.sat udiv.fix.sat".split():
            case = Case(f"{operation} {t}")
            a, b = case.load(t), case.add(f"or {t} {case.load(t)}, {t.splat(4)}")
            yield case.apply(f"@{operation}", t, a, b, tail=", i32 3")


def integer_cases(shapes: list[Type] = INTEGERS) -> Iterator[Case]:
    for t in shapes:
        yield from simple("add sub mul and or xor @smin @smax @umin @umax", t, 2)
        if t.bits * max(t.count, 1) <= 256 and t.bits <= 128:
            yield from simple("@clmul", t, 2)
        yield from simple("@sadd.sat @ssub.sat @uadd.sat @usub.sat", t, 2)
        yield from simple("@fshl @fshr", t, 3)
        yield from simple("@ctpop @bitreverse" + " @bswap" * (t.bits % 16 == 0), t, 1)
        yield from simple("@ctlz @cttz @abs", t, 1, ", i1 false")
        yield from comparisons("icmp", "eq ne ult ule ugt uge slt sle sgt sge", t)
        yield from three_way_cases(t)
        for operation in "shl lshr ashr @sshl.sat @ushl.sat".split():
            case = Case(f"{operation} {t}")
            a, b = case.load(t), case.load(t)
            amount = case.add(f"urem {t} {b}, {t.splat(t.bits)}")
            yield case.apply(operation, t, a, amount)
        for operation in "sadd uadd ssub usub smul umul".split() if t.bits > 1 else ():
            case, pair = Case(f"{operation}.with.overflow {t}"), f"{{{t}, {t.of('i1')}}}"
            both = case.call(f"{operation}.with.overflow", pair, t, case.load(t), case.load(t))
            case.store(t, case.add(f"extractvalue {pair} {both}, 0"))
            yield case.store(t.of("i1"), case.add(f"extractvalue {pair} {both}, 1"), 1)


def division_cases(shapes: list[Type] = DIVIDENDS) -> Iterator[Case]:
    for t in shapes:
        for operation in "udiv sdiv urem srem".split():
            for divisor in (7, 10, 16, -8, -3, -(1 << t.bits - 1)):
                case = Case(f"{operation} {t} by {divisor}")
                yield case.apply(operation, t, case.load(t), t.splat(divisor))
            case = Case(f"{operation} {t}")
            a, b = case.load(t), case.load(t)
            b = case.select(t, f"icmp eq {t} {b}, zeroinitializer", t.splat(1), b)
            if operation[0] == "s":
                b = case.select(t, f"icmp eq {t} {b}, {t.splat(-1)}", t.splat(3), b)
            yield case.apply(operation, t, a, b)
        case = Case(f"sdiv exact {t}")
        small = case.add(f"ashr {t} {case.load(t)}, {t.splat(5)}")
        multiple = case.add(f"mul {t} {small}, {t.splat(12)}")
        yield case.apply("sdiv exact", t, multiple, t.splat(-12))


def choose_extreme(operation: str, t: Type) -> Case:
    """llc crashes on `minimum` and `maximum` of wide floats, and on ARMv7 flushes the others."""
    case, bits = Case(f"{operation} by comparison {t}"), t.of(f"i{t.bits}")
    a, b = case.load(t), case.load(t)
    order, merge = ("olt", "or") if operation == "minimum" else ("ogt", "and")
    a_bits, b_bits = (case.add(f"bitcast {t} {value} to {bits}") for value in (a, b))
    merged = case.add(f"bitcast {bits} {case.add(f'{merge} {bits} {a_bits}, {b_bits}')} to {t}")
    result = case.select(t, f"fcmp {order} {t} {a}, {b}", a, b)
    result = case.select(t, f"fcmp oeq {t} {a}, {b}", merged, result)
    nan = case.add(f"fadd {t} {a}, {b}")
    return case.store(t, case.select(t, f"fcmp uno {t} {a}, {b}", nan, result))


def float_cases(shapes: list[Type] = FLOATS) -> Iterator[Case]:
    for t in shapes:
        yield from simple("fadd fsub fmul fdiv frem @copysign", t, 2)
        for operation in ("minimum", "maximum"):
            (case,) = simple(f"@{operation}", t, 2)
            case.reference = choose_extreme(operation, t)
            yield case
        yield from simple("@minimumnum @maximumnum", t, 2)
        yield from simple("fneg @fabs @sqrt @canonicalize", t, 1)
        yield from simple("@round @roundeven @floor @ceil @trunc @rint @nearbyint", t, 1)
        yield from comparisons("fcmp", "oeq one ord ogt oge olt ole", t)
        yield from comparisons("fcmp", "ueq une uno ugt uge ult ule", t)
        for operation in ("minnum", "maxnum"):
            case = Case(f"{operation} {t}")
            result = case.call(operation, t, t, case.load(t), case.load(t))
            # Either zero is right.
            yield case.apply("fadd", t, result, "zeroinitializer")
        for classes in (0x3, 0x204, 0x1F8, 0x92, 0x161):
            case, flags = Case(f"is.fpclass {classes} {t}"), t.of("i1")
            result = case.call("is.fpclass", flags, t, case.load(t), tail=f", i32 {classes}")
            yield case.store(flags, result)
        if t.lane == "bfloat":
            continue  # llc, the reference, cannot select the rest, or rounds twice.
        if t.lane != "half":
            yield from simple("@fma", t, 3)
        exponents = t.of("i32")
        case = Case(f"ldexp {t}")
        value = case.load(t)
        exponent = case.add(f"sext {t.of('i8')} {case.load(t.of('i8'))} to {exponents}")
        yield case.apply("@ldexp", t, value, tail=f", {exponents} {exponent}")
        case, pair = Case(f"frexp {t}"), f"{{{t}, {exponents}}}"
        value = case.load(t)
        both = case.call("frexp", pair, t, value)
        is_finite = f"call {t.of('i1')} @llvm.is.fpclass({t} {value}, i32 504)"
        exponent = case.add(f"extractvalue {pair} {both}, 1")
        case.store(exponents, case.select(exponents, is_finite, exponent, "zeroinitializer"), 1)
        yield case.store(t, case.add(f"extractvalue {pair} {both}, 0"))
        if t.lane == "half":
            continue  # As above.
        case, pair = Case(f"modf {t}"), f"{{{t}, {t}}}"
        both = case.call("modf", pair, t, case.load(t))
        case.store(t, case.add(f"extractvalue {pair} {both}, 1"), 1)
        yield case.store(t, case.add(f"extractvalue {pair} {both}, 0"))


def convert(operation: str, source: Type, result: Type) -> Case:
    case = Case(f"{operation} {source} to {result}")
    value = case.load(source)
    if operation.startswith("@"):
        return case.store(result, case.call(operation[1:], result, source, value))
    if (source.lane, result.lane) == ("double", "bfloat"):
        # llc, the reference, rounds a NaN whose high payload bits are all set to a zero.
        is_nan = f"fcmp uno {source} {value}, {value}"
        value = case.select(source, is_nan, source.splat("0x7FF8000000000000"), value)
    return case.store(result, case.add(f"{operation} {source} {value} to {result}"))


def round_to_integer(operation: str, source: Type, result: Type) -> Case:
    """Converts only the numbers that the result can hold."""
    case = Case(f"{operation} {source} to {result}")
    value = case.load(source)
    magnitude = case.call("fabs", source, source, value)
    wide = source.of("double") if source.bits < 64 else source
    exact = magnitude if source == wide else case.add(f"fpext {source} {magnitude} to {wide}")
    limit = wide.splat(f"{2 ** (result.bits - 1) - 1}.0")
    if source.lane == "fp128":
        limit = wide.splat(f"0xL{0:016X}{0x3FFD + result.bits:04X}{0:012X}")
    fits = f"fcmp olt {wide} {exact}, {limit}"
    value = magnitude if operation == "fptoui" else value
    value = case.select(source, fits, value, "zeroinitializer")
    if operation.startswith("@"):
        return case.store(result, case.call(operation[1:], result, source, value))
    return case.store(result, case.add(f"{operation} {source} {value} to {result}"))


def resize_cases(integers: list[Type], floats: list[Type]) -> Iterator[Case]:
    for group, widen, narrow in (integers, "zext sext", "trunc"), (floats, "fpext", "fptrunc"):
        for small, large in ((a, b) for a in group for b in group if a.bits < b.bits):
            yield from (convert(operation, small, large) for operation in widen.split())
            # llc, the reference, loses a lane when it stores these.
            if not (small.count == 3 and small.lane == "i8" and large.bits >= 64):
                yield convert(narrow, large, small)


def rounding_cases(integers: list[Type], floats: list[Type]) -> Iterator[Case]:
    for integer, real in ((i, f) for i in integers for f in floats):
        if real.lane != "bfloat" or integer.bits <= 16:
            yield from (convert(operation, integer, real) for operation in ("sitofp", "uitofp"))
        if integer.bits > 1:
            yield from (convert(f"@fpto{sign}i.sat", real, integer) for sign in "su")
            yield from (round_to_integer(f"fpto{sign}i", real, integer) for sign in "su")
        if integer.bits == 64 and real.bits >= 32:
            yield from (round_to_integer(f"@ll{x}", real, integer) for x in ("rint", "round"))


def bitcast_cases(*groups: str) -> Iterator[Case]:
    for group in groups:
        yield from (convert("bitcast", a, b) for a in types(group) for b in types(group) if a != b)


def conversion_cases() -> Iterator[Case]:
    for count in (0, 3, 8):
        integers = [Type(f"i{bits}", count) for bits in (1, 8, 16, 24, 32, 64, 128)]
        floats = [Type(lane, count) for lane in ("half", "bfloat", "float", "double")]
        yield from resize_cases(integers, floats)
        if count < 8:
            yield from rounding_cases(integers, floats)
    yield from bitcast_cases(
        "i16 2xi8 16xi1",
        "i16 half",  # llc, the reference, cannot select a cast of half to 2xi8.
        "i24 3xi8",
        "i32 4xi8 2xhalf 8xi4 float 1xi32",
        "i48 3xi16 6xi8 2xi24",
        "i96 3xfloat 6xi16",
        "i128 2xi64 16xi8",
        "4xi128 16xfloat 64xi8",
    )


def shape_cases(shapes: list[Type]) -> Iterator[Case]:
    rng = random.Random(1)
    for t in shapes:
        lane = Type(t.lane)
        for count in (1, 2, 3, t.count, 2 * t.count):
            case = Case(f"shufflevector {t} to {count}")
            mask = ", ".join(f"i32 {rng.randrange(2 * t.count)}" for _ in range(count))
            inputs = f"{t} {case.load(t)}, {t} {case.load(t)}"
            result = case.add(f"shufflevector {inputs}, <{count} x i32> <{mask}>")
            yield case.store(Type(t.lane, count), result)
        for is_variable in (False, True):
            case = Case(f"extract and insert {t}, {'variable' if is_variable else 'constant'}")
            a, b, index = case.load(t), case.load(t), str(t.count - 1)
            if is_variable:
                index = case.add(f"urem i32 {case.load(Type('i32'))}, {t.count}")
            scalar = case.add(f"extractelement {t} {a}, i32 {index}")
            yield case.store(t, case.add(f"insertelement {t} {b}, {lane} {scalar}, i32 {index}"))
        yield from simple("@vector.reverse", t, 1)
        yield from simple("@vector.splice.left @vector.splice.right", t, 2, ", i32 1")
        is_integer = t.lane[0] == "i"
        steps = "add mul and or xor smin smax umin umax" if is_integer else "fmaximum fminimum"
        for step in ("fadd", "fmul") if t.lane == "float" else ():
            case = Case(f"reduce.{step} {t}")
            rest, start = f", {t} {case.load(t)}", case.load(lane)
            yield case.apply(f"@vector.reduce.{step}", lane, start, tail=rest)
        for step in steps.split():
            case = Case(f"reduce.{step} {t}")
            yield case.store(lane, case.call(f"vector.reduce.{step}", lane, t, case.load(t)))


def choose_last_active(t: Type) -> Case:
    """llc's code for AArch64 takes the wrong lane for the intrinsic."""
    case, lane = Case(f"last active lane of {t}"), Type(t.lane)
    vector, keys, result = case.load(t), case.load(t), case.load(lane)
    for index in range(t.count):
        value, key = (case.add(f"extractelement {t} {v}, i32 {index}") for v in (vector, keys))
        result = case.select(lane, f"icmp sgt {lane} {key}, 0", value, result)
    return case.store(lane, result)


def compaction_cases(shapes: list[Type]) -> Iterator[Case]:
    for t in shapes:
        flags, lane, wide = t.of("i1"), Type(t.lane), Type(t.lane, 2 * t.count)
        case = Case(f"interleave {t}")
        yield case.store(wide, case.call("vector.interleave2", wide, t, case.load(t), case.load(t)))
        case, parts = Case(f"deinterleave {t}"), f"{{{t}, {t}}}"
        whole = case.call("vector.deinterleave2", parts, wide, case.load(wide))
        yield case.store(t, case.add(f"extractvalue {parts} {whole}, 1"))
        for operation, result in (("compress", t), ("extract.last.active", lane)):
            case = Case(f"{operation} {t}")
            vector = case.load(t)
            mask = case.add(f"icmp sgt {t} {case.load(t)}, zeroinitializer")
            rest = f", {flags} {mask}, {result} {case.load(result)}"
            name = f"experimental.vector.{operation}"
            case.reference = choose_last_active(t) if result == lane else None
            yield case.store(result, case.call(name, result, t, vector, tail=rest))
        case = Case(f"cttz.elts {t}")
        index = case.call("experimental.cttz.elts", lane, flags, case.load(flags), tail=", i1 0")
        yield case.store(lane, index)


def phi_cases(shapes: list[Type]) -> Iterator[Case]:
    for t in shapes:
        case = Case(f"phi {t}")
        a, b, flag = case.load(t), case.load(t), case.load(Type("i1"))
        pair = f"{{i8, [2 x {t}]}}"
        first = case.add(f"insertvalue {pair} zeroinitializer, {t} {a}, 1, 1")
        case.lines += [f"br i1 {flag}, label %other, label %join", "other:"]
        second = case.add(f"insertvalue {pair} {first}, {t} {b}, 1, 1")
        case.lines += ["br label %join", "join:"]
        chosen = case.add(f"phi {pair} [{first}, %entry], [{second}, %other]")
        yield case.store(t, case.add(f"extractvalue {pair} {chosen}, 1, 1"))


def lane_cases() -> Iterator[Case]:
    yield from shape_cases(SHAPES)
    yield from compaction_cases(types("4xi32 8xi16"))
    yield from phi_cases(SHAPES + types("i24 i128"))


def memory_cases() -> Iterator[Case]:
    byte = Type("i8")
    for length in ("0", "7", "31", "128", "203", "variable"):
        for operation in ("memcpy", "memset", "memmove up", "memmove down"):
            case = Case(f"{operation} {length}")
            case.store(Type("i8", 128), case.load(Type("i8", 128)))
            size = length
            if length == "variable":
                size = case.add(f"zext i8 {case.load(byte)} to i32")
            above = case.add("getelementptr i8, ptr %out, i32 5")
            arguments = {
                "memcpy": f"ptr {above}, ptr %in",
                "memset": f"ptr {above}, i8 {case.load(byte)}",
                "memmove up": f"ptr {above}, ptr %out",
                "memmove down": f"ptr %out, ptr {above}",
            }[operation]
            name = operation.split()[0]
            case.lines.append(f"call void @llvm.{name}({arguments}, i32 {size}, i1 false)")
            case.output_bytes = 5 + 255
            yield case
    for t in types("4xi32 3xi16"):
        case, flags = Case(f"masked load and store {t}"), t.of("i1")
        rest, first, second = case.load(t), case.load(flags), case.load(flags)
        source = case.add("getelementptr i8, ptr %in, i32 64")
        value = case.add(f"call {t} @llvm.masked.load(ptr {source}, {flags} {first}, {t} {rest})")
        case.lines.append(f"call void @llvm.masked.store({t} {value}, ptr %out, {flags} {second})")
        yield case.store(t, value, 1)
    for t in types("i8 i24 i32"):
        case = Case(f"switch {t}")
        key = case.add(f"ashr {t} {case.load(t)}, {t.bits - 4}")
        arms = {-8: 0, -2: 1, -1: 1, 0: 1, 1: 2, 3: 0, 4: 3, 5: 3, 7: 2}
        table = " ".join(f"{t} {value}, label %arm{arm}" for value, arm in arms.items())
        case.lines.append(f"switch {t} {key}, label %join [{table}]")
        for arm in range(4):
            case.lines += [f"arm{arm}:", "br label %join"]
        case.lines.append("join:")
        incoming = ", ".join(f"[{arm}, %arm{arm}]" for arm in range(4))
        yield case.store(byte, case.add(f"phi i8 {incoming}, [9, %entry]"))


GROUPS: dict[str, Callable[[], Iterator[Case]]] = {
    "integer": integer_cases,
    "division": division_cases,
    "fixed": fixed_point_cases,
    "float": float_cases,
    "conversion": conversion_cases,
    "lane": lane_cases,
    "memory": memory_cases,
}


def format_functions(cases: list[Case], prefix: str) -> str:
    """Defines the functions PREFIX0, PREFIX1 and so on."""
    return "".join(
        f"define void @{prefix}{number}(ptr %in, ptr %out) {case.attributes} {{\nentry:\n"
        + "".join(f"  {line}\n" for line in case.lines)
        + "  ret void\n}\n"
        for number, case in enumerate(cases)
    )
