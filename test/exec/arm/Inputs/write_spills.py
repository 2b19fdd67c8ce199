"""Writes random spills and reloads at stage `linear`, or a C program that checks their effect.

Each function fills registers from an array, sets the flags, spills and reloads, and writes the
registers and the flags to the end of the array. It does so twice, in a loop.
"""

import itertools
import random
import sys

isa, features, language = sys.argv[1:]
A64 = isa == "a64"
WORD = 8 if A64 else 4
UNIT_BYTES = {"gpr": WORD, "vector": 16 if A64 else 4}
VECTORS = 32 if A64 else 64
# r0 holds the array and r1 counts the trips.
CORE = [*range(2, 18), *range(19, 29)] if A64 else [*range(2, 13), 14]
OUTPUT = 1024 if A64 else 384
WIDTH = "x" if A64 else ""
FUNCTIONS = 60

rng = random.Random(1)
numbers = itertools.count()
code, checks = [], []


def reg(bank, first, units=1):
    return f"!mach.reg<{bank} x {units} at {first}>"


def name(operand):
    value = f"%v{next(numbers)}"
    code.append(f"{value} = mach.imm {operand}" if isinstance(operand, int)
                else f"{value} = mach.physreg : {operand}")
    return value


def inst(op, operands, results=(), rest=""):
    names = ", ".join([name(operand) for operand in operands])
    types = ", ".join("!mach.imm" if isinstance(o, int) else o for o in operands)
    code.append(f"{op} {names} {rest} : ({types}) -> ({', '.join(results)})")


def place(bank, unit):
    return unit * UNIT_BYTES[bank] + (VECTORS * UNIT_BYTES["vector"] if bank == "gpr" else 0)


def transfer(core, is_load):
    vector = "b128" if A64 else "b64"
    units = 1 if A64 else 2
    accesses = [("gpr", unit, 1, isa, WIDTH) for unit in core]
    accesses += [("vector", unit, units, "neon", vector) for unit in range(0, VECTORS, units)]
    for bank, unit, size, dialect, variant in accesses:
        data, base = reg(bank, unit, size), reg("gpr", 0)
        if is_load:
            inst(f"{dialect}.ldr {variant}", [base], [data], f"offset({place(bank, unit)})")
        else:
            offset = f"offset({OUTPUT + place(bank, unit)})"
            inst(f"{dialect}.str {variant}", [data, base], rest=offset)


def shuffle(core):
    """Returns where each register's contents come from."""
    held = {("gpr", unit): place("gpr", unit) for unit in core}
    held |= {("vector", unit): place("vector", unit) for unit in range(VECTORS)}
    slots = {}
    start = {bank: rng.choice([0, 0, 60, 250, 9000]) for bank in UNIT_BYTES}
    for _ in range(12):
        is_spill = not slots or rng.random() < 0.5
        for _ in range(rng.randint(1, 8)):
            bank = rng.choice(list(UNIT_BYTES))
            units = rng.choice([1, 2] if A64 or bank == "gpr" else [1, 2, 3, 4, 4, 4, 6, 8])
            first = rng.choice(core) if bank == "gpr" else rng.randrange(VECTORS)
            slot = start[bank] + rng.randrange(16)
            if rng.random() < 0.6 and bank == "vector" and not A64:
                first, slot = first & ~3, slot & ~3
            pairs = [((bank, first + k), (bank, slot + k)) for k in range(units)]
            if not all(r in held and (is_spill or s in slots) for r, s in pairs):
                continue
            ends = [reg(bank, first, units), reg(f"{bank}_slot", slot, units)]
            source, result = ends if is_spill else reversed(ends)
            op = "spill" if is_spill else "reload"
            code.append(f"mach.{op} {name(source)} : {source} -> {result}")
            for r, s in pairs:
                if is_spill:
                    slots[s] = held[r]
                else:
                    held[r] = slots[s]
    return held


def write_function(index):
    core = CORE if index % 2 else sorted(rng.sample(CORE, 3))
    outgoing = rng.choice([0, 0, 0, 8, 1000, 5000, 70000])
    r0, r1, flags = reg("gpr", 0), reg("gpr", 1), reg("nzcv", 0)
    code.append(f"mach.func linear @f{index}() attributes {{arm.outgoing_bytes = {outgoing}}} {{")
    inst(f"{isa}.mov {'x_imm' if A64 else 'imm'}", [2], [r1])
    code.append("mach.br ^loop\n^loop:")
    transfer(core, is_load=True)
    inst(f"{isa}.cmp {WIDTH}", [r0, r0], [flags])
    held = shuffle(core)
    transfer(core, is_load=False)
    inst(f"{isa}.mrs", [flags], [reg("gpr", core[0])])
    inst(f"{isa}.str {WIDTH}", [reg("gpr", core[0]), r0], rest=f"offset({2 * OUTPUT})")
    inst(f"{isa}.subs {WIDTH}", [r1, 1], [r1, flags])
    inst(f"{isa}.b_cond", [flags], rest="cond(ne) ^loop, ^done")
    code.append("^done:\nmach.return\n}")

    checks.append(f"void f{index}(unsigned *);\nrun(f{index});")
    for (bank, unit), origin in held.items():
        checks.append(f"expect({index}, {place(bank, unit)}, {origin}, {UNIT_BYTES[bank]});")


for index in range(FUNCTIONS):
    write_function(index)

if language == "mlir":
    triple = "aarch64-linux-gnu" if A64 else "armv7a-linux-gnueabihf"
    target = f'#mach.target<{isa}, triple = "{triple}", features = "{features}">'
    print(f"module attributes {{mach.target = {target}}} {{", *code, "}", sep="\n")
else:
    print(f"#define OUTPUT {OUTPUT}", '#include "spills.h"', "static void runAll(void) {", sep="\n")
    print(*checks, "}", sep="\n")
