"""Prints random programs for the toy target, for `toy-opt --split-input-file`.

They have tuples with dead and undefined parts, ties, early clobbers, fixed and low operands, pins,
flags, calls, constants, loops, irreducible cycles and masked regions. Each is given a budget that
its widest instruction fits, often only just.
"""

import argparse
import random
from dataclasses import dataclass

SHAPES = [("s", 1), ("s", 2), ("s", 4), ("v", 1), ("v", 2), ("v", 3), ("v", 4)]
S1, V1, CC = ("s", 1), ("v", 1), ("cc", 1)


def reg(shape, at=None):
    return f"!mach.reg<{shape[0]} x {shape[1]}{'' if at is None else f' at {at}'}>"


@dataclass(frozen=True)
class Value:
    name: str
    shape: tuple
    at: int | None = None

    @property
    def type(self):
        return reg(self.shape, self.at) if self.shape else "!mach.imm"


SEVEN = Value("%seven", ())


def names(values):
    return ", ".join(value.name for value in values)


def types(values):
    return ", ".join(value.type for value in values)


def signature(operands, results):
    return f"({types(operands)}) -> ({types(results)})"


def passed(values):
    return f"({names(values)} : {types(values)})" if values else ""


class Program:
    def __init__(self, rng, budget):
        self.rng = rng
        self.budget = budget
        # An early clobber takes three tuples.
        self.shapes = [shape for shape in SHAPES if 3 * shape[1] <= budget]
        self.is_reducible = rng.random() < 0.6
        self.lines = []
        self.count = 0
        self.scope = []
        # Each pinned value has registers of its own. In a large budget, the last are within it.
        self.pins = list(range(40, 64, 4)) + ([16, 20] if 17 <= budget <= 40 else [])
        self.recent = rng.choice([3, 6, 12, 40, 200])

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def new(self, shape, may_pin=True):
        pinned = may_pin and shape[0] == "v" and self.pins and self.rng.random() < 0.03
        return Value(self.fresh("%x"), shape, self.pins.pop() if pinned else None)

    def emit(self, results, text):
        self.lines.append(f"{names(results)} = {text}" if results else text)
        self.scope += results
        return results[0] if results else None

    def op(self, name, operands, shapes, may_pin=True):
        results = [self.new(shape, may_pin) for shape in shapes]
        return self.emit(results, f"toy.{name} {names(operands)} : {signature(operands, results)}")

    def get(self, shape):
        """A value of this shape: an old one, a part of one, a tuple of others, or undefined."""
        bank, units = shape
        if shape == CC:
            old = [value for value in self.scope[-self.recent:] if value.shape == CC]
            if old and self.rng.random() < 0.6:
                return self.rng.choice(old)
            if self.rng.random() < 0.2:
                return self.op("test_memory", [], [CC])
            return self.op("cmp", [self.get(S1), self.get(S1)], [CC])
        roll = self.rng.random()
        old = [v for v in self.scope[-self.recent:] if v.shape[0] == bank and v.shape[1] >= units]
        if roll < 0.04:
            result = self.new(shape, False)
            return self.emit([result], f"mach.undef : {result.type}")
        if (roll < 0.3 and units > 1) or (not old and units > self.budget):
            parts = []
            while left := units - sum(part.shape[1] for part in parts):
                parts.append(self.get((bank, self.rng.randint(1, min(left, 2, units - 1)))))
            result = self.new(shape)
            text = f"mach.pack {names(parts)} : {types(parts)} -> {result.type}"
            return self.emit([result], text)
        if not old:
            return self.op(f"load {bank}{units}", [], [shape])
        source = self.rng.choice(old)
        if source.shape == shape:
            return source
        result = self.new(shape, False)
        offset = self.rng.randint(0, source.shape[1] - units)
        text = f"mach.extract {source.name}[{offset}] : {source.type} -> {result.type}"
        return self.emit([result], text)

    def instruction(self):
        shape = self.rng.choice(self.shapes)
        variant = f"{shape[0]}{shape[1]}"
        kind = self.rng.choice(["add", "mac", "early", "zip", "load"] + ["store", "other"] * 2)
        if kind == "load":
            self.op(f"load {variant}", [], [shape])
        elif kind == "store":
            self.op(f"store {variant}", [self.get(shape)], [])
        elif kind != "other":
            results = [shape] * (1 + (kind == "zip"))
            self.op(f"{kind} {variant}", [self.get(shape), self.get(shape)], results)
        else:
            self.rng.choice([
                self.widen,
                lambda: self.op("low", [self.get(V1), self.get(V1)], [V1]),
                lambda: self.op("fixed", [self.get(V1), self.get(V1)], [V1], may_pin=False),
                lambda: self.op("inc", [self.get(S1)], self.rng.choice([[S1], [S1, CC]])),
                lambda: self.op("read_flag", [self.get(CC)], [S1]),
                lambda: self.op("splat", [self.get(S1)], [V1]),
                lambda: self.op("splat", [SEVEN], [V1], may_pin=False),
                self.call,
                self.copy,
            ])()

    def widen(self):
        if self.budget >= 4:
            self.op("widen", [self.get(("v", 2)), self.get(V1)], [("v", 4)])

    def call(self):
        arguments = [self.get(V1), self.get(("v", 2)), self.get(S1)]
        result = self.new(V1, False)
        registers = f"({reg(V1, 0)}, {reg(('v', 2), 1)}, {reg(S1, 1)}) -> {reg(V1, 1)}"
        self.emit([result], f"mach.call %callee({names(arguments)}) in {registers}"
                  f" : (!mach.imm, {types(arguments)}) -> {result.type}")

    def copy(self):
        sources = [self.get(shape) for shape in self.rng.sample(self.shapes, 2)]
        results = [self.new(source.shape) for source in sources]
        self.emit(results, f"mach.parallel_copy {names(sources)} : {signature(sources, results)}")

    def parameters(self, banks="sv"):
        shapes = [shape for shape in SHAPES if shape[0] in banks]
        return [self.new(self.rng.choice(shapes)) for _ in range(self.rng.randint(0, 4))]

    def arguments(self, parameters):
        return [self.get(parameter.shape) for parameter in parameters]

    def label(self, block, parameters):
        listed = ", ".join(f"{parameter.name}: {parameter.type}" for parameter in parameters)
        self.lines.append(f"{block}({listed}):" if parameters else f"{block}:")
        self.scope += parameters

    def branch(self, *targets):
        edges = ", ".join(block + passed(self.arguments(wanted)) for block, wanted in targets)
        flag = self.get(CC)
        self.lines.append(f"toy.branch {flag.name} {edges} : ({flag.type}) -> ()")

    def graph(self, depth):
        """A chain of blocks, each of which may also jump to any of them, forward or back."""
        blocks = [(self.fresh("^b"), self.parameters()) for _ in range(self.rng.randint(2, 4))]
        outer = list(self.scope)
        self.branch(blocks[0], self.rng.choice(blocks[:1] * 2 + blocks))
        for index, (current, following) in enumerate(zip(blocks, blocks[1:])):
            targets = blocks[index:] if self.is_reducible else blocks
            self.scope = list(outer)
            self.label(*current)
            self.body(depth + 1)
            if self.rng.random() < 0.25:
                self.lines.append(f"mach.br {following[0]}{passed(self.arguments(following[1]))}")
            else:
                self.branch(*self.rng.sample([following, self.rng.choice(targets)], 2))
        self.scope = outer
        self.label(*blocks[-1])

    def loop(self, depth):
        """What the body defines stays visible after it."""
        head = (self.fresh("^b"), self.parameters())
        done = (self.fresh("^b"), [])
        self.lines.append(f"mach.br {head[0]}{passed(self.arguments(head[1]))}")
        self.label(*head)
        self.body(depth + 1)
        self.branch(head, done)
        self.label(*done)

    def masked(self, depth):
        has_else = self.rng.random() < 0.6
        results = self.parameters("v") if has_else else []
        mask, saved = self.get(S1), self.op("load s1", [], [S1])
        outer = list(self.scope)
        text = f"toy.if {mask.name} save {saved.name} : {signature([mask, saved], results)} {{"
        self.emit(results, text)
        for arm in range(1 + has_else):
            self.scope = list(outer)
            self.body(depth + 1)
            values = passed(self.arguments(results))[1:-1]
            self.lines += [f"mach.yield {values} restore {saved.name} : {saved.type}",
                           "} else {" if has_else and arm == 0 else "}"]
        self.scope = outer + results

    def body(self, depth):
        for _ in range(self.rng.randint(0, 8) if depth else self.rng.randint(4, 20)):
            if depth < 3 and self.rng.random() < 0.12:
                self.rng.choice([self.graph, self.loop, self.masked])(depth)
            else:
                self.instruction()

    def text(self, name):
        self.scope = [Value("%a", S1, 2), Value("%b", ("v", 2), 1), Value("%c", V1, 0)]
        arguments = ", ".join(f"{value.name}: {value.type}" for value in self.scope)
        self.body(0)
        result = self.get(("v", 2))
        return "\n".join([
            'module attributes {mach.target = #mach.target<toy, triple = "toy">,',
            f"    mach.max_registers = {{s = {self.budget}, v = {self.budget}}}}} {{",
            f"mach.func @{name}({arguments}) -> {reg(('v', 2), 2)} {{",
            "%callee = mach.symbol @callee",
            "%seven = mach.imm 7",
            *self.lines,
            f"mach.return {result.name} : {result.type}",
            "}}",
        ])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--budget", type=int, nargs="+", required=True, help="each takes one")
    options = parser.parse_args()
    for number in range(options.first, options.first + options.count):
        generator = random.Random(number)
        print(Program(generator, generator.choice(options.budget)).text(f"program{number}"))
        print("// -----")
