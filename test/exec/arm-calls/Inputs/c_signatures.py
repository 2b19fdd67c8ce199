"""Calls random C signatures from GCC's code into Lathe's, and from Lathe's into GCC's.

Both compilers build the same functions, each under its own prefix, and call the other's. A
function compares each scalar that it gets with the global from which the caller took it.
"""

import random
from dataclasses import dataclass

import abis
from harness.tools import CorpusError, run

PRELUDE = """#include <stdarg.h>
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define VECTOR(name, lane, bytes) typedef lane name __attribute__((vector_size(bytes)));
VECTOR(u8x8, unsigned char, 8) VECTOR(f32x2, float, 8) VECTOR(i16x8, short, 16)
VECTOR(f32x4, float, 16) VECTOR(i64x2, long long, 16)
#ifdef __clang__
#define MUSTTAIL __attribute__((musttail))
#else
#define MUSTTAIL
#endif
void report(int signature, int parameter);
void compare(const void *, const void *, unsigned, int signature, int parameter);
"""
MAIN = """int printf(const char *, ...);
void report(int signature, int parameter) {
  printf("signature %d, parameter %d differs\\n", signature, parameter);
}
void compare(const void *a, const void *b, unsigned size, int signature, int parameter) {
  if (__builtin_memcmp(a, b, size))
    report(signature, parameter);
}
void lathe_run(void);
int main(void) { gcc_run(); lathe_run(); }
"""
NARROW = ["_Bool", "signed char", "unsigned char", "short", "unsigned short"]
INTEGERS = ["int", "unsigned", "long long", "char *"]
VECTORS = ["u8x8", "f32x2", "i16x8", "f32x4", "i64x2"]


@dataclass
class Type:
    name: str
    # For each scalar: how to reach it from the whole, and its type.
    leaves: list


class Writer:
    def __init__(self, abi, seed):
        self.abi = abi
        self.random = random.Random(seed)
        self.floats = ["float", "double"] + (["_Float16", "long double"] if abi.is_a64 else [])
        self.integers = NARROW + INTEGERS + (["__int128"] if abi.is_a64 else [])
        self.shared, self.data = [], []

    def scalar(self, choices):
        name = self.random.choice(choices)
        return Type(name, [("", name)])

    def record(self, members, first_attribute=""):
        name = f"struct s{len(self.shared)}"
        fields, leaves = [], []
        for index, (member, length) in enumerate(members):
            bounds = f"[{length}]" if length else ""
            fields.append(f"{member.name} m{index}{bounds}{'' if index else first_attribute};")
            for step in [f"[{at}]" for at in range(length)] or [""]:
                leaves += [(f".m{index}{step}{path}", leaf) for path, leaf in member.leaves]
        self.shared.append(f"{name} {{ {' '.join(fields)} }};")
        return Type(name, leaves)

    def type(self, bias, depth=0):
        pick, between = self.random.choice, self.random.randint
        kind = pick(["integer", "float", "vector", "homogeneous", "mixed", "bytes", *bias])
        if kind == "integer" or depth > 1:
            return self.scalar(self.integers)
        if kind == "float":
            return self.scalar(self.floats + ["_Complex float", "_Complex double"])
        if kind == "vector":
            return self.scalar(VECTORS)
        if kind == "bytes":
            element = self.scalar(["unsigned char", "short", "int", "long long"])
            return self.record([(element, pick([between(1, 5), between(1, 18), between(60, 140)]))])
        aligned = pick(["", "", "", *(f" __attribute__((aligned({size})))" for size in (8, 16))])
        if kind == "homogeneous":
            member = self.scalar(self.floats + VECTORS)
            return self.record([(member, 0)] * between(1, 5), aligned)
        members = [(self.type([], depth + 1), pick([0, 0, 2])) for _ in range(between(1, 3))]
        return self.record([(self.scalar(NARROW + INTEGERS), 0), *members], aligned)

    def literal(self, leaf):
        number = self.random.randint(-1000, 1000)
        if leaf in VECTORS:
            lanes = int(leaf.split("x")[1])
            return "{" + ", ".join(str(self.random.randint(1, 255)) for _ in range(lanes)) + "}"
        if leaf.startswith("_Complex"):
            return f"{number} + {number + 1}.5i"
        if leaf in self.floats:
            return f"{number}.0L / 7"
        if leaf == "_Bool":
            return str(number % 2)
        bits = f"{self.random.getrandbits(64)}ULL"
        return f"(__int128){bits} * {bits}" if leaf == "__int128" else f"({leaf}){bits}"

    def define(self, name, type_):
        self.shared.append(f"extern {type_.name} {name};")
        values = [f"{path}{' = ' if path else ''}{self.literal(leaf)}"
                  for path, leaf in type_.leaves]
        text = "{" + ", ".join(values) + "}" if type_.leaves[0][0] else values[0]
        self.data.append(f"{type_.name} {name} = {text};")

    def check(self, value, expected, type_, where):
        leaves = type_.leaves
        if len(leaves) > 8:
            leaves = leaves[:3] + self.random.sample(leaves[3:-2], 3) + leaves[-2:]
        for path, leaf in leaves:
            a, b = value + path, expected + path
            if leaf in NARROW + INTEGERS + ["float", "double"]:
                yield f"if ({a} != {b}) report({where});"
            else:
                yield f"compare(&{a}, &{b}, sizeof({a}), {where});"

    def signature(self, number):
        pick = self.random.choice
        bias = pick([["integer"] * 8, ["float"] * 8, ["vector", "homogeneous"] * 2, []])
        types = [self.type(bias) for _ in range(self.random.randint(1, 14))]
        result = self.type(bias)
        named = self.random.randint(1, len(types)) if self.random.random() < 0.3 else None
        if named:
            promoted = NARROW + ["float", "_Float16"]
            types[named - 1:] = [self.scalar(["int", "double"]) if own.name in promoted else own
                                 for own in types[named - 1:]]
        names = [f"g{number}_{index}" for index in range(len(types))]
        for name, own in zip([f"r{number}", *names], [result, *types]):
            self.define(name, own)
        convention = ""
        if self.abi.is_a64 and self.random.random() < 0.15:
            convention = "__attribute__((aarch64_vector_pcs))"
        elif self.abi.name == "hard" and not named and self.random.random() < 0.15:
            convention = '__attribute__((pcs("aapcs")))'
        parameters = [f"{own.name} a{index}" for index, own in enumerate(types[:named])]
        listed = ", ".join(parameters + (["..."] if named else []))

        def head(prefix, stem):
            return f"{convention} {result.name} JOIN({prefix}, {stem}{number})({listed})"

        body = []
        if named:
            body.append(f"va_list first, list; va_start(first, a{named - 1});")
            body.append("va_copy(list, first); va_end(first);")
            body += [f"{types[index].name} a{index} = va_arg(list, {types[index].name});"
                     for index in range(named, len(types))]
            body.append("va_end(list);")
        for index, own in enumerate(types):
            body += self.check(f"a{index}", names[index], own, f"{number}, {index}")
        self.shared += [f"{head('OTHER', 'f')};", f"{head('SELF', 'f')} {{", *body,
                        f"return r{number}; }}"]

        calls = [f"JOIN(OTHER, f{number})({', '.join(names)})"]
        if not named:
            calls.append(self.relay(number, types, names, head))
        self.shared.append(f"__attribute__((noinline)) void JOIN(SELF, call{number})(void) {{")
        for call in calls:
            self.shared += [f"{{ {result.name} r = {call};",
                            *self.check("r", f"r{number}", result, f"{number}, -1"), "}"]
        self.shared.append("}")

    def relay(self, number, types, names, head):
        """A function that puts its arguments back in order, and passes them on by a tail call."""
        order = list(range(len(types)))
        for name in sorted({own.name for own in types}):
            alike = [index for index, own in enumerate(types) if own.name == name]
            for index, other in zip(alike, self.random.sample(alike, len(alike))):
                order[index] = other
        passed = [self.random.choice([f"a{order.index(index)}"] * 3 + [name])
                  for index, name in enumerate(names)]
        # clang gives a tail call the address of a copy in the frame that the call removes.
        is_direct = not self.abi.is_a64 or not any(own.leaves[0][0] for own in types)
        mark = self.random.choice(["", "MUSTTAIL"]) if is_direct else ""
        self.shared += [f"{head('OTHER', 'relay')};", f"{head('SELF', 'relay')} {{",
                        f"{mark} return JOIN(OTHER, f{number})({', '.join(passed)}); }}"]
        return f"JOIN(OTHER, relay{number})({', '.join(names[index] for index in order)})"


def check(abi, seed, count, folder):
    writer = Writer(abi, seed)
    for number in range(count):
        writer.signature(number)
    calls = "".join(f"JOIN(SELF, call{number})();" for number in range(count))
    shared = PRELUDE + "\n".join(writer.shared) + f"\nvoid JOIN(SELF, run)(void) {{ {calls} }}\n"
    theirs, ours, ir = folder / "theirs.c", folder / "ours.c", folder / "ours.ll"
    theirs.write_text(f"#define SELF gcc_\n#define OTHER lathe_\n{shared}"
                      + "\n".join(writer.data) + f"\n{MAIN}")
    ours.write_text(f"#define SELF lathe_\n#define OTHER gcc_\n{shared}")
    other = abi.compile_c(theirs)
    for index, setting in enumerate(abis.SETTINGS):
        if index < 2:
            run("clang-22", f"--target={abi.triple}", *abi.c_flags, setting[0], "-w", "-S",
                "-emit-llvm", ours, "-o", ir)
        try:
            abi.expect_silence(other, abi.compile("lathe-llc", ir, *setting))
        except CorpusError as error:
            raise CorpusError(f"with {' '.join(setting)}: {error}") from error


if __name__ == "__main__":
    abis.main(__doc__, check)
