"""Prints a kernel of random arithmetic on bytes, halves and words, and of overlapping accesses."""

import random
import sys

POINTER = "ptr addrspace(1)"
# Each lane owns this many bytes of the output, of which the first are for the accesses.
STRIDE, ARENA = 512, 32
MASKS = (0xFF, 0xFF00, 0xFFFF, 0xFF0000, 0xFFFF0000, 0xFFFFFF, 0xFF00FF, 0x7FFF, 1, 3, 9, 2**32 - 1)


class Kernel:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines: list[str] = []

    def emit(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def address(self, base: str, offset: int) -> str:
        return self.emit(f"getelementptr i8, {POINTER} {base}, i64 {offset}")

    def convert(self, value: str, bits: int, wanted: int) -> str:
        if bits == wanted:
            return value
        cast = "trunc" if wanted < bits else self.rng.choice(("zext", "sext"))
        return self.emit(f"{cast} i{bits} {value} to i{wanted}")

    def expression(self, bits: int, depth: int) -> str:
        choose, kind = self.rng.choice, self.rng.randrange(10)
        if depth == 0:
            return self.convert(f"%in{self.rng.randrange(4)}", 32, bits)
        if kind == 0:
            other = choose((8, 16, 32))
            return self.convert(self.expression(other, depth - 1), other, bits)
        a = self.expression(bits, depth - 1)
        if kind <= 3:
            count = choose((1, 8, 8, 16, 16, 24)) % bits
            return self.emit(f"{choose(('shl', 'lshr', 'lshr', 'ashr'))} i{bits} {a}, {count}")
        if kind <= 5:
            op = choose(("and", "and", "and", "xor", "mul", "add"))
            return self.emit(f"{op} i{bits} {a}, {choose(MASKS) % 2**bits}")
        b = self.expression(bits, self.rng.randrange(depth))
        if kind == 6:
            test = self.emit(f"icmp {choose(('slt', 'ult', 'sge', 'ne'))} i{bits} {a}, {b}")
            return self.emit(f"select i1 {test}, i{bits} {self.expression(bits, 1)}, i{bits} {b}")
        op = choose(("or", "or", "or", "add", "add", "sub", "mul", "xor", "and"))
        return self.emit(f"{op} i{bits} {a}, {b}")

    def pack(self) -> str:
        bits = self.rng.choice((8, 16, 32))
        vector, type_ = "poison", f"<{32 // bits} x i{bits}>"
        for lane in range(32 // bits):
            value = self.expression(bits, self.rng.randrange(1, 5))
            vector = self.emit(f"insertelement {type_} {vector}, i{bits} {value}, i32 {lane}")
        return self.emit(f"bitcast {type_} {vector} to i32")

    def access(self) -> str:
        """Loads and stores next to one another, and returns a hash of what was loaded."""
        digest, size = "0", self.rng.choice((1, 2, 4))
        stores = self.rng.random() < 0.5
        for slot in self.rng.sample(range(6), 5):
            at = self.address("%own", slot * size + self.rng.choice((0, 0, 0, 0, 0, 1)))
            if stores != (self.rng.random() < 0.15):
                value = self.expression(8 * size, 1)
                self.lines.append(f"store i{8 * size} {value}, {POINTER} {at}, align 1")
            else:
                value = self.emit(f"load i{8 * size}, {POINTER} {at}, align 1")
                scaled = self.emit(f"mul i32 {digest}, 31")
                digest = self.emit(f"add i32 {scaled}, {self.convert(value, 8 * size, 32)}")
        return digest

    def print(self) -> None:
        for offset in range(ARENA, STRIDE, 4):
            result = self.access() if self.rng.random() < 0.25 else self.pack()
            self.lines.append(f"store i32 {result}, {POINTER} {self.address('%own', offset)}")
        print(f"define amdgpu_kernel void @parts({POINTER} %out, {POINTER} %in) {{")
        print("%id = call i32 @llvm.amdgcn.workitem.id.x()")
        print(f"%own = getelementptr [{STRIDE} x i8], {POINTER} %out, i32 %id")
        for index in range(4):
            print(f"%at{index} = getelementptr [4 x i32], {POINTER} %in, i32 %id, i32 {index}")
            print(f"%in{index} = load i32, {POINTER} %at{index}")
        print("\n".join(self.lines), "ret void", "}", sep="\n")


if __name__ == "__main__":
    print('target triple = "amdgcn-amd-amdhsa"')
    Kernel(int(sys.argv[1])).print()
