#!/usr/bin/env python3
"""Runs kernels with random control flow on lathe-sim, against an interpreter of the same graphs.

The graphs mix uniform and divergent branches, loops with several exits and entries, early returns,
stores, and integer and boolean values that merge. Some branches are switches, whose default traps.
"""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LANES = 70  # One full wave and a partial one.
SLOTS = 4  # Words of output for each lane.
MASK = 0xFFFFFFFF
UNIFORM, DIVERGENT, FLAGS = ["u0", "u1", "u2"], ["d0", "d1", "d2"], ["f0", "f1"]
SEED_ARGUMENT = 12345


@dataclass
class Block:
    # ("mix", to, a, b, k), ("set", to, k), ("flag", to, a, bit) or ("store", slot, a).
    statements: list[tuple]
    # No targets is a return. With two, the first is taken if `test` holds and `fuel` remains.
    targets: list[int]
    test: tuple[str, int]
    fuel: int | None


def make_graph(rng: random.Random) -> list[Block]:
    size = rng.randint(3, 22)
    divergence = rng.choice([0.15, 0.5, 0.9])

    def pick() -> str:
        return rng.choice(DIVERGENT if rng.random() < divergence else UNIFORM)

    def statement() -> tuple:
        kind, to = rng.random(), pick()
        sources = UNIFORM if to in UNIFORM else UNIFORM + DIVERGENT
        if kind < 0.6:
            return ("mix", to, to, rng.choice(sources), rng.randrange(1, 99, 2))
        if kind < 0.68:
            return ("set", rng.choice(UNIFORM), rng.randrange(200))
        if kind < 0.85:
            return ("flag", rng.choice(FLAGS), pick(), rng.randrange(6))
        return ("store", rng.randrange(1, SLOTS), pick())

    def forward(index: int) -> int:
        return min(size - 1, index + rng.choice([1, 1, 2, 2, 3, 5, 9]))

    blocks = []
    for index in range(size):
        kind, fuel = rng.random(), None
        if index == size - 1 or (index > 1 and kind < 0.04):
            targets = []
        elif kind < 0.25:
            targets = [forward(index)]
        elif kind < 0.75:
            targets = [forward(index), index + 1]
        else:
            targets, fuel = [max(0, index - rng.randrange(6)), forward(index)], rng.randint(1, 4)
        test = (rng.choice(FLAGS) if rng.random() < 0.2 else pick(), rng.randrange(6))
        blocks.append(Block([statement() for _ in range(rng.randrange(4))], targets, test, fuel))
    return blocks


def interpret(blocks: list[Block], lane: int) -> list[int]:
    values = {name: SEED_ARGUMENT + 7 * n for n, name in enumerate(UNIFORM)}
    values |= {name: lane * (2 * n + 1) for n, name in enumerate(DIVERGENT)}
    values |= {name: 0 for name in FLAGS}
    out, visits, index = [0] * SLOTS, [0] * len(blocks), 0
    while True:
        block = blocks[index]
        for kind, to, *rest in block.statements:
            if kind == "mix":
                values[to] = (values[rest[0]] * rest[2] + (values[rest[1]] >> 1)) & MASK
            elif kind == "set":
                values[to] = rest[0]
            elif kind == "flag":
                values[to] = values[rest[0]] >> rest[1] & 1
            else:
                out[to] = values[rest[0]]
        if not block.targets:
            for name in UNIFORM + DIVERGENT + FLAGS:
                out[0] = (out[0] * 31 + values[name]) & MASK
            return out
        name, bit = block.test
        taken = values[name] if name in FLAGS else values[name] >> bit & 1
        visits[index] += 1
        if block.fuel is not None and visits[index] > block.fuel:
            taken = 0
        index = block.targets[0 if taken else -1]


def type_of(name: str) -> str:
    return "i1" if name in FLAGS else "i32"


# The two kinds of callee for --calls. The second makes a call of its own.
CALLEES = """
define internal i32 @leaf(i32 %a, i32 %k) noinline {
  %product = mul i32 %a, %k
  ret i32 %product
}
define internal i32 @branch(i32 %a, i32 %k) noinline {
  %less = sub i32 %k, 1
  %part = call i32 @leaf(i32 %a, i32 %less)
  %product = add i32 %part, %a
  ret i32 %product
}"""


class Writer:
    """Writes a graph as LLVM IR in which every variable is an alloca."""

    def __init__(self, calls: bool) -> None:
        self.lines: list[str] = [CALLEES] * calls
        self.calls = calls

    def multiply(self, name: str, factor: int) -> str:
        value = self.load(name)
        if not self.calls or factor % 3 == 0:
            return self.value(f"mul i32 {value}, {factor}")
        callee = "@branch"
        if factor % 3 == 1:
            callee = self.value(f"select i1 {self.test(name, 2)}, ptr @leaf, ptr @branch")
        return self.value(f"call i32 {callee}(i32 {value}, i32 {factor})")

    def value(self, text: str) -> str:
        self.lines.append(f"%t{len(self.lines)} = {text}")
        return f"%t{len(self.lines) - 1}"

    def load(self, name: str) -> str:
        return self.value(f"load {type_of(name)}, ptr addrspace(5) %{name}")

    def store(self, name: str, value: str | int) -> None:
        self.lines.append(f"store {type_of(name)} {value}, ptr addrspace(5) %{name}")

    def test(self, name: str, bit: int) -> str:
        if name in FLAGS:
            return self.load(name)
        return self.value(f"icmp ne i32 {self.value(f'and i32 {self.load(name)}, {1 << bit}')}, 0")

    def output(self, slot: int, value: str) -> None:
        address = self.value(
            f"getelementptr [{SLOTS} x i32], ptr addrspace(1) %out, i32 %id, i32 {slot}"
        )
        self.lines.append(f"store i32 {value}, ptr addrspace(1) {address}")

    def statement(self, kind: str, to, *rest) -> None:
        if kind == "mix":
            product = self.multiply(rest[0], rest[2])
            half = self.value(f"lshr i32 {self.load(rest[1])}, 1")
            self.store(to, self.value(f"add i32 {product}, {half}"))
        elif kind == "set":
            self.store(to, rest[0])
        elif kind == "flag":
            self.store(to, self.test(*rest))
        else:
            self.output(to, self.load(rest[0]))

    def terminator(self, index: int, block: Block) -> None:
        if not block.targets:
            total = "0"
            for name in UNIFORM + DIVERGENT + FLAGS:
                value = self.load(name)
                if name in FLAGS:
                    value = self.value(f"zext i1 {value} to i32")
                total = self.value(f"add i32 {self.value(f'mul i32 {total}, 31')}, {value}")
            self.output(0, total)
            self.lines.append("ret void")
        elif len(block.targets) == 1:
            self.lines.append(f"br label %b{block.targets[0]}")
        else:
            taken = self.test(*block.test)
            if block.fuel is not None:
                visits = self.value(f"add i32 {self.load(f'visits{index}')}, 1")
                self.store(f"visits{index}", visits)
                has_fuel = self.value(f"icmp ule i32 {visits}, {block.fuel}")
                taken = self.value(f"and i1 {taken}, {has_fuel}")
            first, second = block.targets
            if index % 4 != 3:
                self.lines.append(f"br i1 {taken}, label %b{first}, label %b{second}")
                return
            key = self.value(f"select i1 {taken}, i32 5, i32 9")
            arms = f"i32 5, label %b{first} i32 9, label %b{second}"
            self.lines += [f"switch i32 {key}, label %never{index} [{arms}]", f"never{index}:"]
            self.lines += ["call void @llvm.trap()", "unreachable"]

    def kernel(self, name: str, blocks: list[Block]) -> None:
        arguments = "ptr addrspace(1) %out, i32 inreg %seed"
        self.lines.append(f"define amdgpu_kernel void @{name}({arguments}) {{")
        if self.calls and len(blocks) % 3 != 0:
            self.lines += [f"call void @{name}.body({arguments})", "ret void", "}"]
            self.lines.append(f"define internal void @{name}.body({arguments}) noinline {{")
        self.lines.append("%id = call i32 @llvm.amdgcn.workitem.id.x()")
        counters = [f"visits{index}" for index in range(len(blocks))]
        for variable in UNIFORM + DIVERGENT + FLAGS + counters:
            self.lines.append(f"%{variable} = alloca {type_of(variable)}, addrspace(5)")
            self.store(variable, 0)
        for n, (uniform, divergent) in enumerate(zip(UNIFORM, DIVERGENT)):
            self.store(uniform, self.value(f"add i32 %seed, {7 * n}"))
            self.store(divergent, self.value(f"mul i32 %id, {2 * n + 1}"))
        self.lines.append("br label %b0")
        for index, block in enumerate(blocks):
            self.lines.append(f"b{index}:")
            for statement in block.statements:
                self.statement(*statement)
            self.terminator(index, block)
        self.lines.append("}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--cpu", default="gfx942")
    parser.add_argument("--compiler", default="lathe-llc")
    parser.add_argument("--calls", action="store_true", help="put graphs and products in callees")
    parser.add_argument("--print", action="store_true", help="print the IR, and run nothing")
    parser.add_argument("flags", nargs="*", help="for lathe-llc")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.count)
    graphs = {f"flow{seed}": make_graph(random.Random(seed)) for seed in seeds}
    writer = Writer(options.calls)
    for name, blocks in graphs.items():
        writer.kernel(name, blocks)
    triple = "-mtriple=amdgcn-amd-amdhsa"
    text = subprocess.check_output(
        ["opt-22", "-S", triple, "-passes=mem2reg"], input="\n".join(writer.lines), text=True
    )
    if options.print:
        print(text)
        return 0

    with tempfile.TemporaryDirectory() as work:
        image, out = Path(work, "flow.hsaco"), Path(work, "out")
        compiler = [options.compiler, triple, f"-mcpu={options.cpu}", "--check-allocation"]
        compiler += [*options.flags, "-filetype=hsaco", "-", "-o", image]
        subprocess.run(compiler, input=text, text=True, check=True)
        for name, blocks in graphs.items():
            out.write_bytes(bytes(4 * SLOTS * LANES))
            launch = ["--kernel", name, "--grid", "1,1,1", "--block", f"{LANES},1,1"]
            arguments = ["--arg", f"buf:{out}", "--arg", f"i32:{SEED_ARGUMENT}"]
            subprocess.run(["lathe-sim", image, *launch, *arguments], check=True)
            for lane, got in enumerate(struct.iter_unpack(f"<{SLOTS}I", out.read_bytes())):
                if list(got) != (want := interpret(blocks, lane)):
                    print(f"{name}, lane {lane}: got {list(got)}, expected {want}")
                    return 1
    print(f"{len(graphs)} kernels agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
