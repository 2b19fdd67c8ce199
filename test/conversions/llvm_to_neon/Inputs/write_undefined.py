"""Writes calls of ARMv7's intrinsics with each mixture of real, undefined and null operands.

The argument is `today`, or `old` for typed pointers, named structures and no pointer suffixes.
"""

import itertools
import sys

OLD = sys.argv[1] == "old"
POINTER, SUFFIX = ("i8*", "") if OLD else ("ptr", ".p0")
LANES = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "float": 32}
numbers = itertools.count()
declared = set()


def vector(lane, size):
    count = size // LANES[lane]
    return f"<{count} x {lane}>", f"v{count}{'f32' if lane == 'float' else lane}"


def record(member, mangled, count):
    literal = "{ " + ", ".join([member] * count) + " }"
    if not OLD:
        return literal
    name = f"%{mangled}x{count}"
    if name not in declared:
        declared.add(name)
        print(f"{name} = type {literal}")
    return name


def call(name, result, types, constants=()):
    """`constants` are the last arguments, as pairs of a type and a value."""
    name = f"@llvm.arm.neon.{name}"
    print(f"declare {result} {name}({', '.join([*types, *(t for t, _ in constants)])})")
    print(f"define void @f{next(numbers)}({POINTER} %p) {{")
    for index, kinds in enumerate([("undef",), ("poison",), ("zero",), ("real", "undef"),
                                   ("undef", "real"), ("zero", "real", "poison")]):
        arguments = []
        for place, (type_, kind) in enumerate(zip(types, itertools.cycle(kinds))):
            is_pointer = type_ == POINTER
            value = {"zero": "null" if is_pointer else "zeroinitializer"}.get(kind, kind)
            if kind == "real":
                value = "%p" if is_pointer else f"%a{index}_{place}"
                if not is_pointer:
                    print(f"  {value} = load volatile {type_}, ptr %p")
            arguments.append(f"{type_} {value}")
        arguments += [f"{type_} {value}" for type_, value in constants]
        text = f"call {result} {name}({', '.join(arguments)})"
        print(f"  {text}" if result == "void" else
              f"  %r{index} = {text}\n  store volatile {result} %r{index}, ptr %p")
    print("  ret void\n}")


def write_structures(lane, size):
    v, m = vector(lane, size)
    align, last = [("i32", 1)], [("i32", size // LANES[lane] - 1), ("i32", 1)]
    call(f"vld1.{m}{SUFFIX}", v, [POINTER], align)
    call(f"vst1{SUFFIX}.{m}", "void", [POINTER, v], align)
    for n in 2, 3, 4:
        several = record(v, m, n)
        call(f"vld1x{n}.{m}{SUFFIX}", several, [POINTER])
        call(f"vst1x{n}{SUFFIX}.{m}", "void", [POINTER] + [v] * n)
        if (lane, size) == ("i64", 128):
            continue
        call(f"vld{n}.{m}{SUFFIX}", several, [POINTER], align)
        call(f"vld{n}dup.{m}{SUFFIX}", several, [POINTER], align)
        call(f"vst{n}{SUFFIX}.{m}", "void", [POINTER] + [v] * n, align)
        if lane != "i64" and (lane, size) != ("i8", 128):
            call(f"vld{n}lane.{m}{SUFFIX}", several, [POINTER] + [v] * n, last)
            call(f"vst{n}lane{SUFFIX}.{m}", "void", [POINTER] + [v] * n, last)


def write_arithmetic(lane, wide_lane):
    for size in 64, 128:
        v, m = vector(lane, size)
        for name in "vabs", "vqabs", "vqneg":
            call(f"{name}.{m}", v, [v])
        for name, sign in itertools.product(["vmax", "vmin", "vabd", "vhadd", "vqrshift"], "su"):
            call(f"{name}{sign}.{m}", v, [v, v])
    (n, mn), (w, mw) = vector(lane, 64), vector(wide_lane, 128)
    for sign in "su":
        call(f"vmull{sign}.{mw}", w, [n, n])
        call(f"vqmovn{sign}.{mn}", n, [w])
    shifts = ["vrshiftn", *(f"vq{r}shiftn{s}" for r in ("", "r") for s in ("s", "u", "su"))]
    for name in shifts + ["vshiftn"] * OLD:
        call(f"{name}.{mn}", n, [w], [(w, f"splat ({wide_lane} -3)")])


for lane, size in itertools.product(LANES, (64, 128)):
    write_structures(lane, size)
for lane, wide_lane in ("i8", "i16"), ("i16", "i32"), ("i32", "i64"):
    write_arithmetic(lane, wide_lane)
