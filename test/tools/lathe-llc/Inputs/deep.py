"""Prints a function with a chain or a nest of a given length: deep.py KIND N"""

import sys

CHAINS = {
    "pointers": ("ptr %p", "getelementptr i8, ptr {}, i32 %x", "load i32, ptr {}"),
    "sums": ("i32 %x", "add nuw i32 {}, 3", "udiv i32 {}, %x"),
    "conditions": ("i1 %c", "and i1 {}, %c", "select i1 {}, i32 %x, i32 3"),
    "negations": ("float %z", "fneg float {}", "fptosi float {} to i32"),
}

kind, n = sys.argv[1], int(sys.argv[2])
print("define i32 @f(ptr %p, i32 %x, i1 %c, float %z) {")
if kind in CHAINS:
    first, step, last = CHAINS[kind]
    print(f"%v0 = freeze {first}")
    for i in range(n):
        print(f"%v{i + 1} = " + step.format(f"%v{i}"))
    print("%r = " + last.format(f"%v{n}") + "\nret i32 %r")
else:
    print("br label %b0")
    for i in range(n):
        print(f"b{i}:\n%v{i} = load volatile i32, ptr %p\n%c{i} = icmp eq i32 %v{i}, %x")
        print(f"br i1 %c{i}, label %b{i + 1}, label %j{i}")
    print(f"b{n}:\nbr label %j{n - 1}")
    for i in reversed(range(n)):
        print(f"j{i}:\nstore volatile i32 %x, ptr %p\nbr label %j{i - 1}")
    print("j-1:\nret i32 0")
print("}")
