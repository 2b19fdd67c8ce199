"""Prints cases for `cases.py` that check matrix products, narrow floats and transposed reads.

The operands are random. The results are worked out here, from whole matrices and from the values
that each number format can hold.
"""

import math
import random
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

rng = random.Random(1)
Lanes = list[int]  # Each lane's registers, as one number.


@dataclass(frozen=True)
class Format:
    name: str
    exponent: int
    fraction: int
    bias: int
    finite: int  # The codes below this, and their negatives, are numbers.

    @property
    def bits(self) -> int:
        return 1 + self.exponent + self.fraction

    def value(self, code: int) -> float:
        sign, magnitude = divmod(code, 1 << self.bits - 1)
        exponent, fraction = divmod(magnitude, 1 << self.fraction)
        significand = fraction + (exponent > 0) * (1 << self.fraction)
        return math.ldexp(significand, max(exponent, 1) - self.bias - self.fraction) * (-1) ** sign

    def nearest(self, value: float) -> int:
        low, high = 0, self.finite - 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.value(middle) <= abs(value) else (low, middle)
        code = min(low, high, key=lambda c: (abs(self.value(c) - abs(value)), c % 2))
        has_sign = math.copysign(1, value) < 0 and (code > 0 or self.finite != 0x80)
        return code | has_sign << self.bits - 1

    def random(self) -> int:
        return self.nearest(self.value(rng.randrange(self.finite)) * rng.choice([-1, 1]))


F32, F16 = Format("f32", 8, 23, 127, 0x7F800000), Format("f16", 5, 10, 15, 0x7C00)
BF16 = Format("bf16", 8, 7, 127, 0x7F80)
FP8, BF8 = Format("fp8", 4, 3, 7, 0x7F), Format("bf8", 5, 2, 15, 0x7C)
FP8_FNUZ, BF8_FNUZ = Format("fp8", 4, 3, 8, 0x80), Format("bf8", 5, 2, 16, 0x80)
FP6, BF6, FP4 = Format("fp6", 2, 3, 1, 32), Format("bf6", 3, 2, 3, 32), Format("fp4", 2, 1, 1, 8)


def pack(fields: Sequence[int], bits: int) -> int:
    return sum(field % (1 << bits) << bits * i for i, field in enumerate(fields))


def tuple_at(first: int, bits: int) -> str:
    return f"v[{first}:{first + (bits - 1) // 32}]"


def load(first: int, bits: int, lanes: Lanes) -> str:
    text = ""
    for word in range(math.ceil(bits / 32)):
        table = ", ".join(str(lane >> 32 * word & 0xFFFFFFFF) for lane in lanes)
        text += f"s_getpc_b64 s[4:5]\ns_branch 64\n.long {table}\n"
        text += f"global_load_dword v{first + word}, v1, s[4:5] offset:4\n"
    return text + "settle\n"


def expect(first: int, bits: int, lanes: Lanes) -> str:
    text = "settle\n" + load(96, bits, lanes)
    for word in range(math.ceil(bits / 32)):
        text += f"v_cmp_ne_u32 vcc, v{first + word}, v{96 + word}\ns_cbranch_vccz 1\ns_trap 2\n"
    return text


def case(name: str, chip: str, body: str) -> str:
    options = f"chips={chip} next_free_vgpr=128 accum_offset=128 group_segment_fixed_size=1024"
    return f"\n;--- {name} {options}\nv_lshlrev_b32 v1, 2, v0\n{body}"


def conversion(
    mnemonic: str, source: Format, target: Format, count: int, part: int = 0, op_sel: str = ""
) -> str:
    """`part` is the place of the narrow values in their register."""
    is_scaled, narrows = "scale" in mnemonic, target.bits < source.bits
    num_sources = 2 if source is F32 else 1
    source_bits, target_bits = source.bits * count // num_sources, target.bits * count
    sources: list[Lanes] = [[] for _ in range(num_sources)]
    scales, results = [], []
    for _ in range(64):
        exponent = rng.randint(-2, 0) if is_scaled else 0
        scales.append(127 + exponent << 23 | rng.getrandbits(23))
        if narrows:  # Values that fit, those halfway to the next, and others.
            fitting = [math.ldexp(target.value(target.random()), exponent) for _ in range(count)]
            codes = [source.nearest(v * rng.choice([1, 0.9375, 0.875, 0.71])) for v in fitting]
        else:
            codes = [source.random() for _ in range(count)]
        values = [math.ldexp(source.value(c), -exponent if narrows else exponent) for c in codes]
        for i, lanes in enumerate(sources):
            start = 0 if narrows else part * source_bits
            lanes.append(pack(codes[i::num_sources], source.bits) << start)
        shift = narrows * part * target_bits
        kept = 0xDDDDDDDD & ~((1 << target_bits) - 1 << shift)
        results.append(kept | pack([target.nearest(v) for v in values], target.bits) << shift)

    text = "v_mov_b32 v64, 0xdddddddd\n" + load(2, 32, scales)
    operands = [tuple_at(64, target_bits)]
    for i, lanes in enumerate(sources):
        text += load(16 + 16 * i, source_bits, lanes)
        operands.append(tuple_at(16 + 16 * i, source_bits))
    text += f"{mnemonic} {', '.join(operands + ['v2'] * is_scaled)} {op_sel}\n"
    return text + expect(64, target_bits, results)


def conversions() -> Iterator[str]:
    for chip, formats in (("gfx942", (FP8_FNUZ, BF8_FNUZ)), ("gfx950", (FP8, BF8))):
        for f in formats:
            body = conversion(f"v_cvt_pk_{f.name}_f32", F32, f, 2)
            body += conversion(f"v_cvt_pk_{f.name}_f32", F32, f, 2, 1, "op_sel:[0,0,1]")
            body += conversion(f"v_cvt_f32_{f.name}_sdwa", f, F32, 1, 2, "src0_sel:BYTE_2")
            body += conversion(f"v_cvt_pk_f32_{f.name}_sdwa", f, F32, 2, 1, "src0_sel:WORD_1")
            yield case(f"convert_{f.name}", chip, body)

    for wide in (F32, F16, BF16):
        body = ""
        for f in (FP8, BF8, FP6, BF6, FP4):
            up, down = f"{wide.name}_{f.name}", f"{f.name}_{wide.name}"
            if f.bits == 6:
                shape = "2xpk16" if wide is F32 else "pk32"
                body += conversion(f"v_cvt_scalef32_pk32_{up}", f, wide, 32)
                body += conversion(f"v_cvt_scalef32_{shape}_{down}", wide, f, 32)
                continue
            part, low = (1, "1,0,0") if f.bits == 8 else (2, "0,1,0")
            high = "0,0,1" if f.bits == 8 and wide is not F32 else "0,0,0,1"
            body += conversion(f"v_cvt_scalef32_pk_{up}", f, wide, 2, part, f"op_sel:[{low}]")
            body += conversion(f"v_cvt_scalef32_pk_{down}", wide, f, 2, part, f"op_sel:[{high}]")
            if f.bits == 8 and wide is not BF16:
                body += conversion(f"v_cvt_scalef32_{up}", f, wide, 1, 3, "op_sel:[1,1,0]")
        yield case(f"scale_{wide.name}", "gfx950", body)


Matrix = list[list[float]]
Operand = tuple[int, Lanes]  # Its width in bits, and its contents.


def random_matrix(rows: int, columns: int) -> Matrix:
    """Every format holds these values, and their sums are exact."""
    values = [-3, -2, -1, 0, 1, 2, 3, 4, 6]
    return [[rng.choice(values) for _ in range(columns)] for _ in range(rows)]


def distribute(lines: Matrix, f: Format | None, runs: int) -> Operand:
    """Cuts each line into `runs` equal parts, of which each of its lanes gets a share."""
    size, depth = len(lines), len(lines[0])
    share, bits = depth // runs * size // 64, f.bits if f else 8
    codes = {v: f.nearest(v) if f else int(v) for v in range(-3, 7)}
    lanes = []
    for lane in range(64):
        starts = [depth // runs * run + lane // size * share for run in range(runs)]
        values = [v for start in starts for v in lines[lane % size][start : start + share]]
        lanes.append(pack([codes[int(v)] for v in values], bits))
    return runs * share * bits, lanes


def accumulator(matrix: Matrix, is_float: bool) -> Operand:
    size = len(matrix)
    encode: Callable[[float], int] = (
        (lambda v: int.from_bytes(struct.pack("<f", v), "little")) if is_float else int
    )
    lanes = []
    for lane in range(64):
        rows = [row for row in range(size) if row // 4 % (64 // size) == lane // size]
        lanes.append(pack([encode(matrix[row][lane % size]) for row in rows], 32))
    return size * size // 2, lanes


def product(mnemonic: str, a: Matrix, b: Matrix, left: Operand, right: Operand, rest: str) -> str:
    """The lines of `b` are the columns of B. In `rest`, {} stands for the accumulator."""
    c = random_matrix(len(a), len(a))
    d = [
        [c[i][j] + sum(x * y for x, y in zip(row, line, strict=True)) for j, line in enumerate(b)]
        for i, row in enumerate(a)
    ]
    bits, start = accumulator(c, "_f32_" in mnemonic)
    result = tuple_at(64, bits)
    text = load(16, *left) + load(32, *right) + load(64, bits, start)
    text += f"{mnemonic} {result}, {tuple_at(16, left[0])}, {tuple_at(32, right[0])}, "
    return text + rest.format(result) + "\n" + expect(64, *accumulator(d, "_f32_" in mnemonic))


def stem(size: int, depth: int, fa: Format | None, fb: Format | None) -> str:
    if not fa or not fb:
        return f"i32_{size}x{size}x{depth}_i8"
    return f"f32_{size}x{size}x{depth}_{fa.name}" + (f"_{fb.name}" if fa.bits == 8 else "")


def dense(size: int, depth: int, fa: Format | None, fb: Format | None) -> str:
    a, b = random_matrix(size, depth), random_matrix(size, depth)
    mnemonic = "v_mfma_" + stem(size, depth, fa, fb)
    return product(mnemonic, a, b, distribute(a, fa, 1), distribute(b, fb, 1), "{}")


def sparse(size: int, depth: int, fa: Format | None, fb: Format | None, runs: int) -> str:
    kept, b = random_matrix(size, depth // 2), random_matrix(size, depth)
    places = [[p for _ in range(depth // 4) for p in sorted(rng.sample(range(4), 2))] for _ in kept]
    a: Matrix = [[0] * depth for _ in kept]
    for row in range(size):
        for i, place in enumerate(places[row]):
            a[row][i // 2 * 4 + place] = kept[row][i]
    share = size * depth // 128
    last = 16 // share - 1
    indices = [
        pack(places[lane % size][lane // size * share :][:share], 2) << 2 * share * last
        for lane in range(64)
    ]
    mnemonic = "v_smfmac_" + stem(size, depth, fa, fb)
    left, right = distribute(kept, fa, 1), distribute(b, fb, runs)
    return load(2, 32, indices) + product(mnemonic, a, b, left, right, f"v2 abid:{last}")


def chosen_formats(size: int, depth: int, cbsz: int, blgp: int, is_scaled: bool) -> str:
    text, factors, operands = "", [], []
    for register, byte, choice in ((2, 1, cbsz), (3, 2, blgp)):
        f = (FP8, BF8, FP6, BF6, FP4)[choice]
        lines = random_matrix(size, depth)
        operands.append(distribute(lines, f, 2 if f.bits == 8 else 1))
        powers = [rng.randint(-2, 2) * is_scaled for _ in range(64)]
        text += load(register, 32, [127 + power << 8 * byte for power in powers])
        factors.append(
            [
                [v * 2.0 ** powers[i + k // 32 * size] for k, v in enumerate(line)]
                for i, line in enumerate(lines)
            ]
        )
    mnemonic = f"v_mfma_{'scale_' * is_scaled}f32_{size}x{size}x{depth}_f8f6f4"
    scales = ", v2, v3 op_sel:[1,0,0] op_sel_hi:[0,1,0]" * is_scaled
    rest = f"{{}}{scales} cbsz:{cbsz} blgp:{blgp}"
    return text + product(mnemonic, factors[0], factors[1], operands[0], operands[1], rest)


def products() -> Iterator[str]:
    for chip, growth, fp8, bf8 in (("gfx942", 1, FP8_FNUZ, BF8_FNUZ), ("gfx950", 2, FP8, BF8)):
        for size in (16, 32):
            depth = 256 // size * growth
            body = dense(size, depth, F16, F16) + dense(size, depth, BF16, BF16)
            body += dense(size, 2 * depth, None, None) + dense(size, 512 // size, fp8, bf8)
            yield case(f"dense_{size}", chip, body)
            body = "".join(sparse(size, 2 * depth, f, f, growth) for f in (F16, BF16))
            body += sparse(size, 4 * depth, None, None, growth)
            body += sparse(size, 4 * depth, bf8, fp8, growth)
            yield case(f"sparse_{size}", chip, body)
    for size in (16, 32):
        forms = [(0, 1, False), (2, 4, False), (1, 3, True), (4, 0, True)]
        body = "".join(chosen_formats(size, 2048 // size, *form) for form in forms)
        yield case(f"chosen_formats_{size}", "gfx950", body)


def transposed_read(
    mnemonic: str, bits: int, per_lane: int, lane_of: Callable[[int, int], int]
) -> str:
    """`lane_of` says which lane points to a piece of the matrix that a row of lanes gets."""
    matrices = [[rng.getrandbits(bits) for _ in range(16 * per_lane)] for _ in range(4)]
    stored = [0] * 64
    for row, matrix in enumerate(matrices):
        for piece in range(16):
            stored[lane_of(row, piece)] = pack(matrix[piece * per_lane :][:per_lane], bits)
    columns = [pack(matrices[lane // 16][lane % 16 :: 16], bits) for lane in range(64)]
    width = bits * per_lane
    text = load(16, width, stored) + "v_lshlrev_b32 v2, 4, v0\n"
    text += f"ds_write_b{width} v2, {tuple_at(16, width)}\n{mnemonic} {tuple_at(64, width)}, v2\n"
    return text + expect(64, width, columns)


def transposed_reads() -> str:
    def in_groups(group: int) -> Callable[[int, int], int]:
        """The two rows of each half of the wave take turns at groups of lanes."""
        return lambda row, piece: [
            lane for lane in range(64) if (lane // 32, lane // group % 2) == divmod(row, 2)
        ][piece]

    body = transposed_read("ds_read_b64_tr_b16", 16, 4, in_groups(16))
    body += transposed_read("ds_read_b64_tr_b8", 8, 8, in_groups(16))
    body += transposed_read("ds_read_b96_tr_b6", 6, 16, in_groups(4))
    body += transposed_read("ds_read_b64_tr_b4", 4, 16, in_groups(8))
    return case("transposed_reads", "gfx950", body)


if __name__ == "__main__":
    print(*conversions(), *products(), transposed_reads())
