#!/usr/bin/env python3
"""Runs random spills and reloads, under changing EXEC, and compares every register with a model."""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LANES = 64
# The registers that are tested. s[0:1] is the output, s2 the workgroup's id and v0 the lane's.
TESTED = {"sgpr": range(3, 12), "vgpr": range(2, 9), "agpr": range(0, 5)}
MASKS = [-1, 0, 1, 0x5A5A1234, -16]


def reg(bank, first, units=1):
    return f"!mach.reg<{bank} x {units} at {first}>"


class Kernel:
    def __init__(self, rng, has_agprs):
        self.rng = rng
        self.lines = []
        self.names = {}
        self.mask = -1
        self.state = {}
        self.banks = ["sgpr", "vgpr"] + ["agpr"] * (has_agprs and rng.random() < 0.4)

    def emit(self, name, results, operands, fields=""):
        """Operands are register types, or numbers."""
        names, types = [], []
        for operand in operands:
            is_number = isinstance(operand, int)
            text = f"mach.imm {operand}" if is_number else f"mach.physreg : {operand}"
            names.append(self.names.setdefault(text, f"%x{len(self.names)}"))
            types.append("!mach.imm" if is_number else operand)
        before = ", ".join(types) if name.startswith("mach.") else f"({', '.join(types)})"
        after = results or "()"
        self.lines.append(f"{name} {', '.join(names)} {fields} : {before} -> {after}")

    def write(self, place, values):
        old = self.state.get(place, [None] * LANES)
        mask = -1 if place[0].startswith("sgpr") else self.mask
        self.state[place] = [values[n] if mask >> n & 1 else old[n] for n in range(LANES)]

    def set_exec(self, mask):
        self.mask = mask
        self.emit("gcn.s_mov_b64", reg("sgpr", 126, 2), [mask])

    def define(self, bank, unit, is_first=False):
        value = self.rng.randrange(1 << 30)
        if bank == "sgpr":
            self.emit("gcn.s_mov_b32", reg(bank, unit), [value])
            self.write((bank, unit), [value] * LANES)
            return
        sum_type = reg("vgpr", unit if bank == "vgpr" else 1)
        if bank == "agpr" and not is_first:
            self.emit("gcn.v_accvgpr_write_b32", reg(bank, unit), [value % 64])
            self.write((bank, unit), [value % 64] * LANES)
            self.copy_agprs()
            return
        self.emit("gcn.v_add_u32 e32", sum_type, [value, reg("vgpr", 0)])
        if bank == "agpr":
            self.emit("gcn.v_accvgpr_write_b32", reg(bank, unit), [sum_type])
        self.write((bank, unit), [value + lane for lane in range(LANES)])

    def transfer(self, is_spill, bank, slot, units):
        first = self.rng.choice(TESTED[bank][: len(TESTED[bank]) - units + 1])
        places = [(bank, first), (f"{bank}_slot", slot)]
        source, result = places if is_spill else reversed(places)
        name = "mach.spill" if is_spill else "mach.reload"
        self.emit(name, reg(*result, units), [reg(*source, units)])
        for n in range(units):
            self.write((result[0], result[1] + n), self.state[source[0], source[1] + n])

    def copy_agprs(self):
        a, b = self.rng.sample(TESTED["agpr"], 2)
        old = self.state["agpr", a]
        types = [reg("agpr", a), reg("agpr", b)]
        self.write(("agpr", a), self.state["agpr", b])
        if self.rng.random() < 0.5:
            self.emit("gcn.v_accvgpr_mov_b32", types[0], types[1:])
        else:
            self.emit("gcn.v_accvgpr_swap_b32", f"({', '.join(types)})", types)
            self.write(("agpr", b), old)

    def run_steps(self):
        rng = self.rng
        slots = []
        for bank in self.banks:
            for unit in TESTED[bank]:
                self.define(bank, unit, is_first=True)
            highest = rng.choice([0, 8, 70, 300, 1100])
            # Only slots that are used take room.
            for slot in range(0, highest, 4):
                self.transfer(True, bank, slot, 4)
            for slot in sorted({0, highest, *(rng.randint(0, highest) for _ in range(3))}):
                slots.append((bank, slot))
                self.transfer(True, bank, slot, 4)
        for _ in range(60):
            (bank, slot), choice = rng.choice(slots), rng.random()
            if choice < 0.15:
                self.set_exec(rng.choice(MASKS))
            elif choice < 0.3:
                self.define(bank, rng.choice(TESTED[bank]))
            elif choice < 0.45 and bank == "agpr":
                self.copy_agprs()
            else:
                units = rng.randint(1, 4)
                self.transfer(rng.random() < 0.5, bank, slot + rng.randint(0, 4 - units), units)

    def generate(self, name):
        """Returns the function, and the words that it must write."""
        pointer, scc, index, word = reg("sgpr", 0, 2), reg("scc", 0), reg("vgpr", 0), reg("vgpr", 1)
        flag = self.rng.randint(0, 1)
        self.emit("gcn.s_load_dwordx2", reg("sgpr", 4, 2), [pointer])
        self.emit("gcn.s_mov_b64", pointer, [reg("sgpr", 4, 2)])
        self.emit("gcn.s_cmp_eq_u32", scc, [flag, 1])
        if self.rng.random() < 0.3:
            for unit in range(12, 102):
                self.emit("gcn.s_mov_b32", reg("sgpr", unit), [0])
        self.run_steps()
        self.emit("gcn.s_cselect_b32", reg("sgpr", 3), [1, 0, scc])
        self.state["sgpr", 3] = [flag] * LANES
        self.state["sgpr", 2] = [0] * LANES
        self.set_exec(-1)
        self.emit("gcn.v_lshlrev_b32", index, [2, index])
        expected = []
        for bank, unit in [("sgpr", 2)] + [(b, u) for b in self.banks for u in TESTED[b]]:
            move = "gcn.v_accvgpr_read_b32" if bank == "agpr" else "gcn.v_or_b32"
            self.emit(move, word, [reg(bank, unit)] + [0] * (bank != "agpr"))
            self.emit("gcn.global_store_dword saddr", "", [index, word, pointer])
            self.emit("gcn.v_add_u32 e32", index, [4 * LANES, index])
            expected += self.state[bank, unit]
        text = f"""mach.func linear @{name}(%0: {pointer}, %1: {reg("sgpr", 2)}, %2: {index})
            attributes {{gcn.limits = #gcn.limits<vgprs = {self.rng.choice([16, 32, 64])}>,
            gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workgroup_id_x | workitem_id_x,
            args = [<global_buffer, offset = 0, size = 8>], max_workgroup_size = 128>}} {{"""
        names = [f"{value} = {op}" for op, value in self.names.items()]
        return "\n".join([text, *names, *self.lines, "gcn.s_endpgm", "}"]), expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", required=True)
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()

    kernels = {
        f"k{seed}": Kernel(random.Random(seed), options.cpu != "gfx900").generate(f"k{seed}")
        for seed in range(options.count)
    }
    lowered = subprocess.check_output(
        ["lathe-opt", f"--lathe-set-target=triple=amdgcn-amd-amdhsa cpu={options.cpu}"]
        + ["--gcn-lower-frame"],
        input="\n".join(text for text, _ in kernels.values()),
        text=True,
    )
    with tempfile.TemporaryDirectory() as work:
        source, image, out = Path(work, "k.mlir"), Path(work, "k.hsaco"), Path(work, "out")
        source.write_text(lowered)
        subprocess.run(["lathe-llc", source, "-filetype=hsaco", "-o", image], check=True)
        for name, (_, expected) in kernels.items():
            out.write_bytes(bytes(4 * len(expected)))
            launch = ["--kernel", name, "--grid", "1,1,1", "--block", f"{LANES},1,1"]
            subprocess.run(["lathe-sim", image, *launch, "--arg", f"buf:{out}"], check=True)
            for index, (got,) in enumerate(struct.iter_unpack("<I", out.read_bytes())):
                if got != expected[index]:
                    row, lane = divmod(index, LANES)
                    print(f"{name}, row {row}, lane {lane}: got {got}, expected {expected[index]}")
                    return 1
    print(f"{len(kernels)} kernels agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
