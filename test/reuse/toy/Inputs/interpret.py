"""Runs a toy function, virtual or linear, that is read in generic form from standard input.

Its two arguments are 100 and 200, and each word of memory starts with its own address. Prints what
it stored, and the cycles that a core takes which starts one instruction in each, in order.
"""

import re
import sys
from typing import NamedTuple

ARGUMENTS = [100, 200]
GET_LATENCY = 20
MAX_CYCLES = 100_000
NAME, TYPE = r"%[\w#]+", r"!mach\.reg<[^>]*>"


class Op(NamedTuple):
    name: str
    results: list[str]
    operands: list[str]
    successors: list[str]
    properties: str


class Block(NamedTuple):
    arguments: list[str]
    ops: list[Op]


def find_places(names: list[str], types: list[str]) -> list[str]:
    """A value is kept in its register if it has one, and else under its name."""
    return [kind if " at " in kind else name for name, kind in zip(names, types, strict=True)]


def parse(text: str) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    for line in text.splitlines():
        if label := re.match(r"\s*(\^\w+)", line):
            arguments = find_places(re.findall(NAME, line), re.findall(TYPE, line))
            block = blocks[label[1]] = Block(arguments, [])
        elif op := re.fullmatch(r'(.*?)"([\w.]+)"\((.*?)\)(.*) : \((.*)\) -> (.*)', line):
            target, name, operands, rest, operand_types, result_types = op.groups()
            if re.search(r" x [2-9]", line):
                sys.exit(f"tuples are not interpreted: {line}")
            types = re.findall(TYPE, result_types)
            first = target.strip(" =").split(":")[0]
            names = [first] if len(types) == 1 else [f"{first}#{n}" for n in range(len(types))]
            sources = find_places(re.findall(NAME, operands), re.findall(TYPE, operand_types))
            successors = re.findall(r"\^\w+", rest)
            block.ops.append(Op(name, find_places(names, types), sources, successors, rest))
    return blocks


def execute(op: Op, values: list[int], memory: dict[int, int]) -> list[int]:
    offset = re.search(r"offset = (-?\d+)", op.properties)
    address = values[0] + (int(offset[1]) if offset else 0)
    match op.name:
        case "toy.get":
            return [memory.get(address, address)]
        case "toy.put":
            memory[address] = values[1]
            return []
        case "toy.add":
            return [sum(values) % 2**32]
        case "toy.inc":
            return [values[0] + 1]
        case "toy.cmp":
            return [int(values[0] == values[1])]
        case "toy.swap":
            return values[::-1]
        case "toy.mov" | "mach.spill" | "mach.reload":
            return values
    sys.exit(f"{op.name} is not interpreted")


def follow(op: Op, values: list[int]) -> tuple[str, list[int]]:
    """The block that a branch goes to, and the values that it passes."""
    if op.name == "mach.br":
        return op.successors[0], values
    flag, *passed = values
    counts = re.search(r"array<i32: (\d+)", op.properties)
    first = int(counts[1]) if counts else 0
    if bool(flag) != ('cond = "ne"' in op.properties):
        return op.successors[0], passed[:first]
    return op.successors[1], passed[first:]


def run(blocks: dict[str, Block], memory: dict[int, int]) -> int:
    contents: dict[str, int] = {}
    ready: dict[str, int] = {}
    label, passed, cycle = "^bb0", ARGUMENTS, 0
    while cycle < MAX_CYCLES:
        contents.update(zip(blocks[label].arguments, passed, strict=True))
        for op in blocks[label].ops:
            if op.name == "toy.halt":
                return cycle
            if op.name == "mach.physreg":
                continue
            values = [contents.get(place, -1) for place in op.operands]
            start = max([cycle, *(ready.get(place, 0) for place in op.operands)])
            cycle = start + 1
            if op.successors:
                label, passed = follow(op, values)
                break
            contents.update(zip(op.results, execute(op, values, memory), strict=True))
            latency = GET_LATENCY if op.name == "toy.get" else 1
            ready.update((place, start + latency) for place in op.results)
    sys.exit("the function does not halt")


if __name__ == "__main__":
    stored: dict[int, int] = {}
    cycles = run(parse(sys.stdin.read()), stored)
    for where, value in sorted(stored.items()):
        print(f"[{where}] = {value}")
    print(f"cycles: {cycles}")
