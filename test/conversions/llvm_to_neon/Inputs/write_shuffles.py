"""Writes cases for driver.c: shuffles with every regular mask, with holes, and at random."""

import itertools
import random

generator = random.Random(1)


def regular_masks(inputs, outputs):
    lanes = range(outputs)
    for second in (0, 1):
        yield [(i + second * inputs) // 2 + i % 2 * inputs for i in lanes]
        yield [2 * i + second for i in lanes]
        yield [(i & ~1) + second + i % 2 * inputs for i in lanes]
    for start in sorted({0, 1, inputs // 2, inputs - 1, inputs + 1}):
        yield [i + start for i in lanes]
    for flip in (1, 3, 7, 15):
        if flip < inputs:
            yield [i ^ flip for i in lanes]
    yield [inputs - 1] * outputs
    yield [i % 2 + 2 for i in lanes]
    yield [inputs if i == 1 else i for i in lanes]


def masks(inputs, outputs):
    if (2 * inputs) ** outputs <= 16:
        yield from itertools.product(range(2 * inputs), repeat=outputs)
        return
    for mask in regular_masks(inputs, outputs):
        yield [at % (2 * inputs) for at in mask]
        # The same with one input, or with the two exchanged, and with holes.
        shift, limit = generator.choice([(0, inputs), (inputs, 2 * inputs)])
        yield [None if generator.random() < 0.2 else (at + shift) % limit for at in mask]
    for limit in (inputs, 2 * inputs) * 3:
        yield [generator.randrange(limit) for _ in range(outputs)]


def write_case(number, bits, inputs, mask):
    source = f"<{inputs} x i{bits}>"
    result = f"<{len(mask)} x i{bits}>"
    lanes = ", ".join("i32 poison" if at is None else f"i32 {at}" for at in mask)
    name = f"{source} {lanes.replace('i32 ', '')}"
    print(f'@name_{number} = constant [{len(name) + 1} x i8] c"{name}\\00"')
    print(f"define void @case_{number}(ptr %out, ptr %in) {{")
    print("  %second = getelementptr i8, ptr %in, i32 64")
    print(f"  %a = load {source}, ptr %in, align 8")
    print(f"  %b = load {source}, ptr %second, align 8")
    print(f"  %r = shufflevector {source} %a, {source} %b, <{len(mask)} x i32> <{lanes}>")
    print(f"  store {result} %r, ptr %out, align 8")
    for lane, at in enumerate(mask):
        if at is None:
            print(f"  %hole{lane} = getelementptr i{bits}, ptr %out, i32 {lane}")
            print(f"  store i{bits} 0, ptr %hole{lane}")
    if number % 2:
        # The inputs outlive the shuffle.
        print("  %rest = getelementptr i8, ptr %out, i32 16")
        print(f"  %sum = sub {source} %a, %b")
        print(f"  store {source} %sum, ptr %rest, align 8")
    print("  ret void\n}")


numbers = itertools.count()
for width, input_size, size in itertools.product((8, 16, 32, 64), (64, 128), (64, 128)):
    for shuffle in masks(input_size // width, size // width):
        write_case(next(numbers), width, input_size // width, shuffle)
