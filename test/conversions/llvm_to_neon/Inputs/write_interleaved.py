"""Writes cases for driver.c that load and store interleaved members, and near misses of those."""

import itertools

numbers = itertools.count()
BITS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "float": 32, "double": 64}


def case(text, *lines):
    number = next(numbers)
    print(f'@name_{number} = constant [{len(text) + 1} x i8] c"{text}\\00"')
    print(f"define void @case_{number}(ptr %out, ptr %in) {{", *lines, "ret void\n}", sep="\n")


def shuffle(result, lane, lanes, a, b, mask):
    indices = ", ".join(f"i32 {index}" for index in mask)
    vector = f"<{lanes} x {lane}>"
    return f"{result} = shufflevector {vector} {a}, {vector} {b}, <{len(mask)} x i32> <{indices}>"


for (lane, bits), size, members in itertools.product(BITS.items(), (32, 64, 128, 256), (2, 3, 4)):
    lanes = size // bits
    total = lanes * members
    if lanes < 2:
        continue
    for is_miss in False, True:
        text = f"{members} of {lanes} x {lane}" + ", nearly" * is_miss
        whole, member = f"<{total} x {lane}>", f"<{lanes} x {lane}>"

        lines = [f"%w = load {whole}, ptr %in, align 1"]
        # With four members, one is left out.
        for place, k in enumerate([members - 1, 0, 1][:members]):
            mask = list(range(k, total, members))
            mask[-1] ^= is_miss and place == 1
            lines += [shuffle(f"%m{k}", lane, total, "%w", "poison", mask),
                      f"%p{k} = getelementptr {member}, ptr %out, i32 {place}",
                      f"store {member} %m{k}, ptr %p{k}, align 1"]
        case("load " + text, *lines)

        starts = [lanes, 0, 3 * lanes, 1][:members]
        mask = [start + i for i in range(lanes) for start in starts]
        mask[-1] ^= is_miss
        pair = f"<{2 * lanes} x {lane}>"
        case("store " + text,
             f"%a = load {pair}, ptr %in, align 1",
             "%p = getelementptr i8, ptr %in, i32 64",
             f"%b = load {pair}, ptr %p, align 1",
             shuffle("%w", lane, 2 * lanes, "%a", "%b", mask),
             f"store {whole} %w, ptr %out, align 1")
