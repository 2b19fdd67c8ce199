"""Seeded modules of LLVM IR of any size, for measuring how compile time grows.

Every module defines `k0(ptr out, ptr in)` (a kernel on amdgcn, for one workgroup of up to 256
lanes). Both buffers must hold 64 KiB, and the result depends only on `in`.
"""

import random

FLAGS = {
    "amdgcn": ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"],
    "arm": ["-mtriple=armv7a-linux-gnueabihf", "-mcpu=cortex-a9", "-mattr=+neon"],
    "aarch64": ["-mtriple=aarch64-linux-gnu"],
}
SLOTS = 64  # a buffer is 64 slots of 1 KiB; a GPU lane owns 4 bytes of each slot


class Module:
    """IR writer. A plain value is a per-lane i32 on amdgcn and a <4 x i32> on ARM."""

    def __init__(self, target, seed):
        self.target, self.gpu = target, target == "amdgcn"
        self.ty = "i32" if self.gpu else "<4 x i32>"
        self.ptr = "ptr addrspace(1)" if self.gpu else "ptr"
        self.rng = random.Random(seed)
        self.lines, self.decls, self.count = [], set(), 0

    def name(self, prefix="%v"):
        self.count += 1
        return f"{prefix}{self.count}"

    def do(self, text):
        self.lines.append("  " + text)

    def val(self, text):
        name = self.name()
        self.do(f"{name} = {text}")
        return name

    def call(self, ret, callee, *args):
        """Call an intrinsic; each argument is a (type, value) pair."""
        self.decls.add(f"declare {ret} @{callee}({', '.join(t for t, _ in args)})")
        text = f"call {ret} @{callee}({', '.join(f'{t} {v}' for t, v in args)})"
        return self.do(text) if ret == "void" else self.val(text)

    def label(self, block):
        self.lines.append(block + ":")
        self.block = block

    def begin(self, index=0):
        kind = "amdgpu_kernel void" if self.gpu else "void"
        self.lines.append(f"define {kind} @k{index}({self.ptr} noalias %out, "
                          f"{self.ptr} noalias %in) #0 {{")
        self.label("entry")
        self.src, self.dst = "%in", "%out"
        if self.gpu:
            lane = self.call("i32", "llvm.amdgcn.workitem.id.x")
            self.src, self.dst = (
                self.val(f"getelementptr inbounds i32, {self.ptr} {pointer}, i32 {lane}")
                for pointer in ("%in", "%out"))

    def end(self):
        self.do("ret void")
        self.lines.append("}")

    def address(self, base):
        offset = self.rng.randrange(SLOTS) * 1024
        if not self.gpu:
            offset += self.rng.randrange(60) * 16
        return self.val(f"getelementptr inbounds i8, {self.ptr} {base}, i32 {offset}")

    def load(self):
        return self.val(f"load {self.ty}, {self.ptr} {self.address(self.src)}, align 4")

    def store(self, value):
        self.do(f"store {self.ty} {value}, {self.ptr} {self.address(self.dst)}, align 4")

    def mix(self, a, b):
        op = self.rng.choice(["add", "sub", "xor", "mul"])
        if op == "mul":  # an odd factor keeps long chains from decaying to zero
            b = self.val(f"or {self.ty} {b}, {'1' if self.gpu else 'splat (i32 1)'}")
        return self.val(f"{op} {self.ty} {a}, {b}")

    def step(self, pool):
        """Replace one pool value by a function of itself and another."""
        i, j = self.rng.sample(range(len(pool)), 2)
        pool[i] = self.mix(pool[i], pool[j])

    def word(self, value):
        return value if self.gpu else self.val(f"extractelement {self.ty} {value}, i32 0")

    def drain(self, pool):
        total = pool[0]
        for value in pool[1:]:
            total = self.mix(total, value)
        self.store(total)

    def text(self):
        attrs = "nounwind" + (' "amdgpu-flat-work-group-size"="1,256"' if self.gpu else "")
        return "\n".join(self.lines + sorted(self.decls) + [f"attributes #0 = {{ {attrs} }}", ""])


def straight(m, n):
    """One block of n steps over more live values than there are registers."""
    m.begin()
    pool = [m.mix(m.load(), m.load()) for _ in range(600 if m.gpu else 48)]
    for i in range(n):
        m.step(pool)
        if i % 16 == 0:
            j = m.rng.randrange(len(pool))
            m.store(pool[j])
            pool[j] = m.mix(pool[j], m.load())
    m.drain(pool)
    m.end()


def diamonds(m, n):
    """n data-dependent if/else diamonds in a row, with 24 values live throughout."""
    m.begin()
    pool = [m.load() for _ in range(24)]
    for _ in range(n):
        bit = m.val(f"and i32 {m.word(m.rng.choice(pool))}, {1 << m.rng.randrange(4, 30)}")
        left, right, join = (m.name("b") for _ in range(3))
        m.do(f"br i1 {m.val(f'icmp eq i32 {bit}, 0')}, label %{left}, label %{right}")
        arms = []
        for block in (left, right):
            m.label(block)
            arms.append(list(pool))
            m.step(arms[-1])
            m.step(arms[-1])
            m.store(m.rng.choice(arms[-1]))
            m.do(f"br label %{join}")
        m.label(join)
        pool = [a if a == b else m.val(f"phi {m.ty} [{a}, %{left}], [{b}, %{right}]")
                for a, b in zip(*arms)]
    m.drain(pool)
    m.end()


def loops(m, n):
    """A loop nest n deep. Each level runs 1 + (input word & 3) times: use zeros to run it."""
    m.begin()
    acc, levels = m.load(), []
    for _ in range(n):
        last = m.val(f"and i32 {m.word(m.load())}, 3")
        before, head, latch = m.block, m.name("b"), m.name("b")
        next_index, next_acc = m.name(), m.name()
        m.do(f"br label %{head}")
        m.label(head)
        index = m.val(f"phi i32 [0, %{before}], [{next_index}, %{latch}]")
        carried = m.val(f"phi {m.ty} [{acc}, %{before}], [{next_acc}, %{latch}]")
        acc = m.mix(carried, m.load())
        levels.append((head, latch, index, last, carried, next_index, next_acc))
    m.do(f"br label %{levels[-1][1]}")
    exits = ["done"] + [level[1] for level in levels[:-1]]
    for level, leave in reversed(list(zip(levels, exits))):
        head, latch, index, last, carried, next_index, next_acc = level
        m.label(latch)
        m.do(f"{next_acc} = add {m.ty} {acc}, {carried}")
        acc = next_acc
        m.store(acc)
        m.do(f"{next_index} = add i32 {index}, 1")
        m.do(f"br i1 {m.val(f'icmp ult i32 {index}, {last}')}, label %{head}, label %{leave}")
    m.label("done")
    m.end()


def gpu_tuples(m, n):
    wide = "<16 x i32>"
    pool = ["zeroinitializer"] * 14
    for _ in range(n):
        i, j = m.rng.sample(range(len(pool)), 2)
        part = m.val(f"extractelement {wide} {pool[j]}, i32 {m.rng.randrange(16)}")
        acc = m.val(f"insertelement {wide} {pool[i]}, i32 {part}, i32 {m.rng.randrange(16)}")
        pool[i] = m.call(wide, "llvm.amdgcn.mfma.i32.16x16x4i8", ("i32", m.mix(part, m.load())),
                         ("i32", m.load()), (wide, acc), *[("i32", 0)] * 3)
    m.drain([m.val(f"extractelement {wide} {v}, i32 {k}") for v in pool for k in range(16)])


def neon_tuples(m, n):
    a32 = m.target == "arm"
    pool = [m.load() for _ in range(20)]
    for _ in range(n):
        width = m.rng.choice([2, 3, 4])
        group = "{" + ", ".join([m.ty] * width) + "}"
        src = ("ptr", m.address(m.src))
        loaded = (m.call(group, f"llvm.arm.neon.vld{width}.v4i32.p0", src, ("i32", 4)) if a32
                  else m.call(group, f"llvm.aarch64.neon.ld{width}.v4i32.p0", src))
        for k, i in enumerate(m.rng.sample(range(len(pool)), width)):
            pool[i] = m.mix(pool[i], m.val(f"extractvalue {group} {loaded}, {k}"))
        parts = [(m.ty, v) for v in m.rng.sample(pool, width)]
        dst = ("ptr", m.address(m.dst))
        if a32:
            m.call("void", f"llvm.arm.neon.vst{width}.p0.v4i32", dst, *parts, ("i32", 4))
        else:
            m.call("void", f"llvm.aarch64.neon.st{width}.v4i32.p0", *parts, dst)
    m.drain(pool)


def tuples(m, n):
    """n tuple operations: 16-register MFMA accumulators, or ld2/3/4 and st2/3/4."""
    m.begin()
    (gpu_tuples if m.gpu else neon_tuples)(m, n)
    m.end()


def functions(m, n):
    """n functions of about 25 instructions."""
    for index in range(n):
        m.begin(index)
        pool = [m.load() for _ in range(4)]
        for _ in range(8):
            m.step(pool)
        m.drain(pool)
        m.end()


# shape -> (generator, N at 1x)
SHAPES = {f.__name__: (f, n) for f, n in
          [(straight, 200), (diamonds, 200), (loops, 30), (tuples, 200), (functions, 200)]}


def generate(target, shape, n, seed=1):
    m = Module(target, seed)
    SHAPES[shape][0](m, n)
    return m.text()
