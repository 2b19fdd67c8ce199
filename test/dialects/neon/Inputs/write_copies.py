"""Writes, for copies.c, each move and swap between the units of q0 and q8.

The function takes an array of eight words for each copy. It loads them, copies, and stores them.
"""

import itertools

UNITS = [0, 1, 2, 3, 32, 33, 34, 35]
numbers = itertools.count()


def vector(units, first):
    return f"!mach.reg<vector x {units} at {first}>"


def name(register):
    value = f"%v{next(numbers)}"
    print(f"  {value} = mach.physreg : {register}")
    return value


def transfer(is_load):
    for offset, first in enumerate((0, 32)):
        q = vector(4, first)
        field = f"offset({offset * 16})"
        if is_load:
            print(f"  neon.ldr b128 %p {field} : (!p) -> {q}")
        else:
            print(f"  neon.str b128 {name(q)}, %p {field} : ({q}, !p) -> ()")


print("!p = !mach.reg<gpr x 1 at 0>")
print('module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {')
print("mach.func final @copy_all() {")
print("  %p = mach.physreg : !p")
print("  %size = mach.imm 32")
for swaps, to, source in itertools.product((False, True), UNITS, UNITS):
    if swaps and to == source:
        continue
    transfer(is_load=True)
    a, b = vector(1, to), vector(1, source)
    if swaps:
        print(f"  neon.swap b32 {name(a)}, {name(b)} : ({a}, {b}) -> ({a}, {b})")
    else:
        print(f"  neon.mov b32 {name(b)} : ({b}) -> {a}")
    transfer(is_load=False)
    print("  a32.add %p, %size : (!p, !mach.imm) -> !p")
print("  mach.return\n}\n}")
