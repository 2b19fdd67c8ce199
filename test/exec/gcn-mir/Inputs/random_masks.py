#!/usr/bin/env python3
"""Runs random machine IR that writes EXEC in no orderly way, against an interpreter of whole waves.

Registers are written many times, in part and under any mask, so most writes must keep some lanes.
"""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LANES, ALL, WORD = 64, 2**64 - 1, 2**32 - 1
SINGLES, TUPLES, MASKS = 6, 2, 3
UNITS = [f"%v{i}" for i in range(SINGLES)]
UNITS += [f"%t{i}.sub{k}" for i in range(TUPLES) for k in range(4)]
LOGIC = {
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "ANDN2": lambda a, b: a & ~b,
}
EXEC, SCC = "implicit $exec", "implicit-def $scc"


class Wave:
    def __init__(self):
        self.vectors = {unit: [t * (2 * i + 3) for t in range(LANES)]
                        for i, unit in enumerate(UNITS)}
        self.masks = {"$exec": ALL} | {f"%m{i}": ALL for i in range(MASKS)}

    def write(self, unit, function, *sources):
        lanes = zip(*(self.vectors[source] for source in sources))
        new = [function(*values) & WORD for values in lanes]
        active, old = self.masks["$exec"], self.vectors[unit]
        self.vectors[unit] = [new[t] if active >> t & 1 else old[t] for t in range(LANES)]


class Program:
    """Each method writes some machine IR, and returns a function that does the same to a Wave."""

    def __init__(self, rng):
        self.rng, self.lines, self.names = rng, [], 0

    def emit(self, *lines):
        self.lines += [f"    {line}" for line in lines]

    def fresh(self):
        self.names += 1
        return self.names

    def define(self, unit):
        return f"{unit}:{'vreg_128' if '.' in unit else 'vgpr_32'}"

    def arithmetic(self):
        to, a, b = (self.rng.choice(UNITS) for _ in range(3))
        k = self.rng.randrange(1000)
        text, function = self.rng.choice([
            (f"V_SUB_U32_e32 {a}, {b}, {EXEC}", lambda x, y: x - y),
            (f"V_ADD_U32_e32 {k}, {a}, {EXEC}", lambda x, y: x + k),
            (f"V_MOV_B32_e32 {k}, {EXEC}", lambda x, y: k),
            (f"V_XOR_B32_e32 7, %v0, {EXEC}", None),
            (f"COPY {a}", lambda x, y: x),
        ])
        self.emit(f"{self.define(to)} = {text}")
        if not function:  # The same instruction under different masks.
            return lambda wave: wave.write(to, lambda x: x ^ 7, "%v0")
        return lambda wave: wave.write(to, function, a, b)

    def pair(self):
        to, source = (f"%t{self.rng.randrange(TUPLES)}" for _ in range(2))
        i, j = self.rng.choice([(0, 2), (2, 0)])
        self.emit(f"{to}.sub{i}_sub{i + 1}:vreg_128 = COPY {source}.sub{j}_sub{j + 1}")
        return lambda wave: [wave.write(f"{to}.sub{i + k}", lambda x: x, f"{source}.sub{j + k}")
                             for k in (0, 1)]

    def read_lane(self):
        to, source = self.rng.choice(UNITS), self.rng.choice(UNITS)
        lane, s = self.rng.randrange(LANES), self.fresh()
        self.emit(f"%s{s}:sreg_32_xm0 = V_READLANE_B32 {source}, {lane}",
                  f"{self.define(to)} = V_ADD_U32_e32 %s{s}, {to}, {EXEC}")
        return lambda wave: wave.write(to, lambda x: x + wave.vectors[source][lane], to)

    def compare(self, to=None):
        to = to or f"%m{self.rng.randrange(MASKS)}"
        source, bit, v = self.rng.choice(UNITS), 1 << self.rng.randrange(5), self.fresh()
        self.emit(f"%b{v}:vgpr_32 = V_AND_B32_e32 {bit}, {source}, {EXEC}",
                  f"{to}:sreg_64 = V_CMP_NE_U32_e64 0, %b{v}, {EXEC}")

        def run(wave):
            lanes = sum(1 << t for t, x in enumerate(wave.vectors[source]) if x & bit)
            wave.masks[to] = lanes & wave.masks["$exec"]
        return run

    def logic(self):
        names = ["$exec", *(f"%m{i}" for i in range(MASKS))]
        to, a, b = (self.rng.choice(names) for _ in range(3))
        op = self.rng.choice([*LOGIC, "OR"])
        self.emit(f"{to if to == '$exec' else to + ':sreg_64'} = S_{op}_B64 {a}, {b}, {SCC}")
        return lambda wave: wave.masks.update({to: LOGIC[op](wave.masks[a], wave.masks[b])})

    def masked(self, depth):
        """An `if`, with or without a branch round it."""
        condition, saved, end = f"%c{self.fresh()}", f"%e{self.fresh()}", self.fresh()
        test, skips = self.compare(condition), self.rng.random() < 0.5
        self.emit(f"{saved}:sreg_64 = S_AND_SAVEEXEC_B64 {condition}, "
                  f"implicit-def $exec, {SCC}, {EXEC}")
        if skips:
            self.emit(f"S_CBRANCH_EXECZ %bb.{end}, {EXEC}")
            self.lines.append(f"  bb.{self.fresh()}:")
        body = self.sequence(depth + 1)
        self.lines.append(f"  bb.{end}:")
        self.emit(f"$exec = S_OR_B64 $exec, {saved}, {SCC}")

        def run(wave):
            test(wave)
            before, wave.masks["$exec"] = wave.masks["$exec"], wave.masks[condition]
            if wave.masks["$exec"] or not skips:
                body(wave)
            wave.masks["$exec"] |= before
        return run

    def loop(self, depth):
        """SCC is live across the body's last vector instruction."""
        counter, head, trips = f"%i{self.fresh()}", self.fresh(), self.rng.randint(1, 3)
        self.emit(f"{counter}:sreg_32 = S_MOV_B32 {trips}")
        self.lines.append(f"  bb.{head}:")
        body = self.sequence(depth + 1)
        self.emit(f"{counter}:sreg_32 = S_ADD_I32 {counter}, -1, {SCC}",
                  f"S_CMP_GT_I32 {counter}, 0, {SCC}")
        last = self.arithmetic()
        self.emit(f"S_CBRANCH_SCC1 %bb.{head}, implicit $scc")
        self.lines.append(f"  bb.{self.fresh()}:")
        return lambda wave: [(body(wave), last(wave)) for _ in range(trips)]

    def sequence(self, depth):
        kinds = [self.arithmetic] * 6 + [self.pair, self.read_lane, self.compare, self.logic]
        if depth < 3:
            kinds += [lambda: self.masked(depth)] * 2 + [lambda: self.loop(depth)]
        steps = [self.rng.choice(kinds)() for _ in range(self.rng.randint(1, 6 if depth else 20))]
        return lambda wave: [step(wave) for step in steps]

    def kernel(self, name):
        """Returns the words that the kernel leaves."""
        self.lines += ["---", f"name: {name}", "tracksRegLiveness: true", "body: |", "  bb.0:"]
        self.emit("liveins: $vgpr0, $sgpr4_sgpr5", "%id:vgpr_32 = COPY $vgpr0",
                  "%out:sreg_64_xexec_xnull = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 0, 0"
                  " :: (invariant load (s64))")
        for i, unit in enumerate(UNITS):
            first = "undef " if unit.endswith("sub0") else ""
            self.emit(f"{first}{self.define(unit)} = V_MUL_U32_U24_e32 {2 * i + 3}, %id, {EXEC}")
        self.emit(*(f"%m{i}:sreg_64 = S_MOV_B64 -1" for i in range(MASKS)))
        wave = Wave()
        self.sequence(0)(wave)
        self.emit("$exec = S_MOV_B64 -1", f"%at:vgpr_32 = V_LSHLREV_B32_e32 2, %id, {EXEC}")
        stored = self.rng.sample(UNITS, self.rng.randint(1, len(UNITS)))
        for i, unit in enumerate(stored):
            self.emit(f"GLOBAL_STORE_DWORD_SADDR %at, {unit}, %out, {4 * LANES * i}, 0, {EXEC}"
                      " :: (store (s32))")
        self.emit("S_ENDPGM 0")
        return [x for unit in stored for x in wave.vectors[unit]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--cpu", default="gfx900", choices=["gfx900", "gfx908"])
    parser.add_argument("--print", action="store_true", help="print the machine IR, run nothing")
    parser.add_argument("flags", nargs="*", help="for lathe-llc")
    options = parser.parse_args()

    head, bodies, expected = ["--- |"], [], {}
    for seed in range(options.first, options.first + options.count):
        program, name = Program(random.Random(seed)), f"masks{seed}"
        expected[name] = program.kernel(name)
        head.append(f"  define amdgpu_kernel void @{name}(ptr addrspace(1) %out) #0 {{ ret void }}")
        bodies += program.lines
    head.append('  attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr"'
                ' "amdgpu-no-implicitarg-ptr" }')
    text = "\n".join([*head, "...", *bodies, ""])
    if options.print:
        print(text)
        return 0

    with tempfile.TemporaryDirectory() as work:
        image, out = Path(work, "masks.hsaco"), Path(work, "out")
        target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={options.cpu}"]
        code = subprocess.check_output(["lathe-translate", "--import-mir", *target],
                                       input=text, text=True)
        compiler = ["lathe-llc", "--check-allocation", *options.flags, "-filetype=hsaco",
                    "-o", image]
        subprocess.run(compiler, input=code, text=True, check=True)
        for name, words in expected.items():
            out.write_bytes(bytes(4 * len(words)))
            launch = ["--kernel", name, "--grid", "1,1,1", "--block", f"{LANES},1,1"]
            subprocess.run(["lathe-sim", image, *launch, "--arg", f"buf:{out}"], check=True)
            for index, got in enumerate(struct.unpack(f"<{len(words)}I", out.read_bytes())):
                if got != words[index]:
                    return f"{name}: word {index} is {got}, not {words[index]}"
    print(f"{len(expected)} kernels agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
