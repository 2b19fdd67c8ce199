"""Prints random toy programs, or checks that two printed versions of them behave alike.

Running a program gives each value a hash of how it was made. Its addresses really overlap, its
flag register holds one value at a time, and each barrier or volatile access sees all of memory.
"""

import argparse
import random
import re
import sys
from pathlib import Path

S, V, V2, CC = (f"!mach.reg<{shape}>" for shape in ("s x 1", "v x 1", "v x 2", "cc x 1"))
ADDRESSES = [0, 4, 0]  # Of the function's arguments.
TRIPS = 2


class Program:
    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.count = 0
        self.values = {S: [], V: [], V2: []}
        self.flag = None
        self.recent = rng.choice([3, 8, 40])
        self.effects = rng.choice([0, 0.03, 0.2])

    def emit(self, text, *types):
        names = [f"%x{self.count + index}" for index in range(len(types))]
        self.count += len(types)
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        for name, kind in zip(names, types):
            if kind == CC:
                self.flag = name
            else:
                self.values[kind].append(name)
        return names[0] if names else None

    def pick(self, kind):
        return self.rng.choice(self.values[kind][-self.recent:])

    def op(self, name, operands, results):
        names = ", ".join(self.pick(kind) for kind in operands)
        self.emit(f"toy.{name} {names} : ({', '.join(operands)}) -> ({', '.join(results)})",
                  *results)

    def access(self, is_store):
        rng = self.rng
        head = f"{rng.choice(['far', 'near'])} %p{rng.randrange(3)}"
        tail = f"offset({rng.choice([-4, 0, 4, 8])})" + " volatile" * (rng.random() < self.effects)
        base = "!mach.reg<s x 1 at " + head[-1] + ">"
        if is_store:
            self.emit(f"toy.put {head}, {self.pick(V)} {tail} : ({base}, {V}) -> ()")
        else:
            self.emit(f"toy.get {head} {tail} : ({base}) -> {V}", V)

    def constant(self):
        self.count += 1
        number = f"%c{self.count}"
        self.lines.append(f"{number} = mach.imm {self.rng.randrange(256)}")
        name = self.rng.choice(["splat"] * 5 + ["splat_cc"])
        self.flag = self.flag if name == "splat" else None
        return self.emit(f"toy.{name} {number} : (!mach.imm) -> {V}", V)

    def pack(self, first, second):
        self.emit(f"mach.pack {first}, {second} : {V}, {V} -> {V2}", V2)

    def clobber(self):
        self.op("inc", [S], [S])
        self.flag = None

    def read_flag(self):
        if not self.flag:
            self.op("cmp", [S, S], [CC])
        scalar = self.emit(f"toy.read_flag {self.flag} : ({CC}) -> {S}", S)
        self.emit(f"toy.splat {scalar} : ({S}) -> {V}", V)

    def instruction(self):
        if self.rng.random() < self.effects / 2:
            self.emit(self.rng.choice(["toy.barrier",
                                       f"toy.store v1 {self.pick(V)} : ({V}) -> ()"]))
        self.rng.choice([
            lambda: self.access(False),
            lambda: self.access(True),
            lambda: self.emit(f"toy.get far %table offset({self.rng.choice([0, 4, 8])}) invariant"
                              f" : ({S}) -> {V}", V),
            self.constant,
            lambda: self.pack(self.constant(), self.constant()),
            lambda: self.pack(self.pick(V), self.pick(V)),
            lambda: self.emit(f"mach.extract {self.pick(V2)}[{self.rng.randrange(2)}]"
                              f" : {V2} -> {V}", V),
            lambda: self.op("add v1", [V, V], [V]),
            lambda: self.op("mac v1", [V, V], [V]),
            lambda: self.op("early v2", [V2, V2], [V2]),
            lambda: self.op("cmp", [S, S], [CC]),
            lambda: self.op("inc", [S], [S, CC]),
            self.clobber,
            self.read_flag,
        ])()

    def block(self):
        self.flag = None
        for _ in range(self.rng.choice([2, 10, 40, 40, 400])):
            self.instruction()

    def text(self, name):
        self.lines.append(f"%table = toy.load s1 invariant : () -> {S}")
        self.values[S].append("%table")
        self.pack(self.constant(), self.constant())
        self.block()
        self.lines += [f"mach.br ^loop({self.pick(V)} : {V})", f"^loop(%carried: {V}):"]
        self.values[V].append("%carried")
        self.block()
        self.op("cmp", [S, S], [CC])
        self.lines += [f"toy.branch {self.flag} ^loop({self.pick(V)} : {V}), ^done : ({CC}) -> ()",
                       "^done:"]
        self.block()
        for value in self.rng.sample(self.values[V], min(len(self.values[V]), self.recent)):
            self.emit(f"toy.store v1 {value} : ({V}) -> ()")
        arguments = ", ".join(f"%p{n}: !mach.reg<s x 1 at {n}>" for n in range(3))
        budget = self.rng.choice([4, 6, 12, 64])
        return "\n".join([
            f"mach.func @{name}({arguments})"
            f" attributes {{mach.max_registers = {{v = {budget}}}}} {{",
            *self.lines, "toy.halt", "}"])


class Machine:
    """Runs one function, as toy-opt prints it."""

    def __init__(self, lines):
        self.lines = [line.split("//")[0].strip() for line in lines]
        self.values = {f"%arg{n}": (address,) for n, address in enumerate(ADDRESSES)}
        self.memory = {}
        self.trace = []
        self.flag = None
        self.trips = 0

    def observe(self, *event):
        self.trace.append((event, sorted(self.memory.items())))

    def jump(self, edge):
        label = re.match(r"\^\w+", edge)[0]
        at = next(n for n, line in enumerate(self.lines) if re.match(rf"\{label}[(:]", line))
        passed = [self.values[name] for name in re.findall(r"%\w+", edge)]
        self.values.update(zip(re.findall(r"%\w+", self.lines[at]), passed))
        return at

    def access(self, text, operands):
        space = "near" if " near " in text else "far"
        offset = re.search(r"offset\((-?\d+)\)", text)
        address = (space, operands[0][0] + (int(offset[1]) if offset else 0))
        if "volatile" in text:
            self.observe(address)
        if text.startswith("toy.put"):
            self.memory[address] = operands[1]
        return hash((address, None if "invariant" in text else self.memory.get(address)))

    def execute(self, results, text, signature):
        name = text.split()[0]
        names = re.findall(r"%[\w#-]+", text)
        operands = [self.values[operand] for operand in names]
        if name == "mach.pack":
            return [sum(operands, ())]
        if name == "mach.extract":
            return [(operands[0][int(re.search(r"\[(\d)\]", text)[1])],)]
        if name in ("toy.read_flag", "toy.branch"):
            assert self.flag == names[0], f"{names[0]} was overwritten before '{text}'"
        if name in ("toy.cmp", "toy.inc", "toy.splat_cc"):
            self.flag = results[-1] if signature.rstrip(")").endswith(CC) else None
        if name in ("toy.barrier", "toy.store"):
            self.observe(name, *operands)
            self.memory = {address: (hash(old),) for address, old in self.memory.items()}
        if name in ("toy.get", "toy.put"):
            return [(self.access(text, operands),)]
        digest = hash((re.sub(r"%[\w#-]+", "", text), *operands))
        return [(digest, digest + 1) if " v2 " in text else (digest,), (digest + 2,)]

    def run(self):
        at = 0
        while (line := self.lines[(at := at + 1)]) != "toy.halt":
            target, _, text = line.rpartition(" = ")
            results = [target] if target else []
            if several := re.fullmatch(r"(%\w+):(\d)", target):
                results = [f"{several[1]}#{n}" for n in range(int(several[2]))]
            edges = re.findall(r"\^\w+(?:\([^)]*\))?", text)
            text, _, signature = text.partition(" : ")
            self.values.update(zip(results, self.execute(results, text.split("^")[0], signature)))
            if edges:
                self.trips += len(edges) - 1
                at = self.jump(edges[0] if self.trips < TRIPS else edges[-1])
        self.observe("halt")
        return self.trace


def read_functions(path):
    return [text.splitlines() for text in path.read_text().split("mach.func ")[1:]]


def compare(before, after):
    pairs = list(zip(read_functions(before), read_functions(after), strict=True))
    for old, new in pairs:
        if Machine(old).run() != Machine(new).run():
            sys.exit(f"{old[0].split('(')[0]} behaves differently")

    def get_names(lines):
        return re.findall(r"toy\.\w+", "".join(lines))

    changed = sum(get_names(old) != get_names(new) for old, new in pairs)
    grown = sum(len(get_names(old)) < len(get_names(new)) for old, new in pairs)
    print(f"{len(pairs)} alike, {changed} changed, {grown} with repeated instructions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--count", type=int, default=0)
    parser.add_argument("--compare", type=Path, nargs=2)
    options = parser.parse_args()
    if options.compare:
        compare(*options.compare)
    else:
        print('module attributes {mach.target = #mach.target<toy, triple = "toy">} {')
        for seed in range(options.first, options.first + options.count):
            print(Program(random.Random(seed)).text(f"program{seed}"))
        print("}")
