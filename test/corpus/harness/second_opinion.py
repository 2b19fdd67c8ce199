"""Asks LLVM whether finished GCN code is valid, and has all its waits and wait states.

Usage: python3 -m harness.second_opinion WORK|MODULE...

WORK holds CHIP/KERNEL/kernel.ll, as `corpus.py check --work` leaves it. For those kernels the
counts are compared with LLVM's too. A MODULE is MLIR at stage `final`.

LLVM's passes add only what they miss, so they must change nothing. Where they do, the addition must
be shown needless. LLVM sometimes waits early, so `find_missing_wait` then follows every load. It
may also pair the distance from one matrix instruction with the latency of another, so it is then
shown each path, and each such instruction, alone.
"""

import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .tools import run

WAITS, HAZARDS = "si-insert-waitcnts", "post-RA-hazard-rec"
VM, LGKM = 0, 1
NO_WAIT = (63, 15)
LONGEST_HAZARD = 20
UNSHARED_WAITS = ("--gcn-insert-waits", "--gcn-pad-hazards", "--lathe-measure-assembly",
                  "--gcn-relax-branches")


class Inst(NamedTuple):
    """An instruction, with the wait and the wait states just before it."""

    text: str = ""
    opcode: str = ""
    wait: tuple = NO_WAIT
    nops: int = 0
    padding: tuple = ()

    def without(self, opcode):
        if not self.padding:
            return self
        kept = tuple(line for line in self.padding if not line.startswith(opcode))
        wait, nops = (self.wait, 0) if opcode == "S_NOP" else (NO_WAIT, self.nops)
        return Inst(self.text, self.opcode, wait, nops, kept)


@dataclass
class Block:
    head: list = field(default_factory=list)
    successors: list = field(default_factory=list)
    code: list = field(default_factory=list)


@dataclass
class Function:
    name: str
    is_kernel: bool
    blocks: list

    @property
    def code(self):
        return [inst for block in self.blocks for inst in block.code]

    def without(self, opcode, only=None):
        """A copy that lacks these instructions everywhere, or before the instruction `only`."""
        def strip(inst):
            return inst.without(opcode) if only is None or inst is only else inst
        return replace(self, blocks=[replace(block, code=list(map(strip, block.code)))
                                     for block in self.blocks])


def parse_block(text):
    block, wait, nops, padding = Block(), NO_WAIT, 0, ()
    for line in filter(None, map(str.strip, text.splitlines()[1:])):
        opcode, _, rest = (line.partition(" = ")[2] or line).partition(" ")
        if opcode in ("successors:", "liveins:"):
            block.head.append(line)
            block.successors += map(int, re.findall(r"%bb\.(\d+)", line))
        elif opcode == "S_NOP":
            nops, padding = nops + int(rest) + 1, (*padding, line)
        elif opcode == "S_WAITCNT":
            bits, padding = int(rest), (*padding, line)
            wait = tuple(map(min, wait, (bits & 15 | bits >> 10 & 48, bits >> 8 & 15)))
        elif opcode not in ("BUNDLE", "}"):
            block.code.append(Inst(line, opcode, wait, nops, padding))
            wait, nops, padding = NO_WAIT, 0, ()
    block.code.append(Inst("", "", wait, nops, padding))
    return block


def parse(text):
    functions = []
    for document in text.split("\n---\n")[1:]:
        body = document.partition("\nbody:")[2].partition("\n...")[0]
        functions.append(Function(re.search(r'name: +"?([^"\n]*)', document)[1],
                                  "isEntryFunction: true" in document,
                                  list(map(parse_block, re.split(r"\n  bb\.", body)[1:]))))
    return functions


def get_lines(block):
    return block.head + [line for inst in block.code for line in (*inst.padding, inst.text)]


def ask_llvm(chip, functions, name):
    """Runs LLVM's verifier, the pass of that name, and the verifier again."""
    if not functions:
        return []
    stubs, documents = [], []
    for number, function in enumerate(functions):
        kind = "amdgpu_kernel" if function.is_kernel else ""
        stubs.append(f"define {kind} void @f.{number}() #0 {{ unreachable }}")
        documents += ["---", f"name: f.{number}",
                      f"tracksRegLiveness: {str(bool(function.blocks[0].head)).lower()}",
                      f"machineFunctionInfo: {{ isEntryFunction: {str(bool(kind)).lower()} }}",
                      "body: |"]
        for label, block in enumerate(function.blocks):
            documents += [f"  bb.{label}:", *(f"    {line}" for line in get_lines(block))]
        documents.append("...")
    text = "\n".join(documents)
    stubs += [f"{symbol} = external addrspace(1) global i8"
              for symbol in set(re.findall(r'@"[^"]*"', text))]
    stubs.append('attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }')
    return parse(run("llc-22", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-x=mir", "-o", "-",
                     "-verify-machineinstrs", f"-run-pass={name}",
                     stdin="--- |\n  " + "\n  ".join(stubs) + f"\n...\n{text}\n").stdout)


def get_registers(text):
    return set(re.findall(r"[sva]gpr\d+|vcc", text))


def get_counters(opcode):
    """The counters of an instruction, each with whether it completes in order."""
    if opcode.startswith("FLAT_"):
        return {VM: False, LGKM: False}
    if re.match(r"(GLOBAL|SCRATCH|T?BUFFER)_(LOAD|STORE|ATOMIC)", opcode):
        return {VM: True}
    if re.match(r"S_(\w+_)?(LOAD|STORE|ATOMIC)_|S_MEM", opcode):
        return {LGKM: False}
    return {LGKM: True} if opcode.startswith("DS_") else {}


def find_missing_wait(function, barrier_drains):
    """An instruction that may, on some path, touch what a load has yet to write.

    The state maps a counter and a register to the fewest in-order operations since its load, or to
    -1 if the load may complete at any time. Every operation also writes the register "all".
    """
    starts = {0: {} if function.is_kernel else {(VM, "all"): -1, (LGKM, "all"): -1}}
    work = [0]
    while work:
        number = work.pop()
        block, state = function.blocks[number], dict(starts[number])
        for inst in block.code:
            if inst.wait != NO_WAIT:
                state = {key: age for key, age in state.items()
                         if inst.wait[key[0]] > max(age, 0) or inst.wait[key[0]] == NO_WAIT[key[0]]}
            opcode, counters = inst.opcode, get_counters(inst.opcode)
            results, _, sources = inst.text.partition(" :: ")[0].rpartition(" = ")
            written, read = get_registers(results), get_registers(sources)
            if "_LDS_" in opcode:
                written.add("lds")
            elif " :: " in inst.text:
                read.add("lds")
            is_entry = not function.is_kernel and inst is function.blocks[0].code[0]
            if is_entry or "_return" in opcode or (opcode == "S_BARRIER" and barrier_drains):
                read.add("all")
            for (counter, register), age in state.items():
                overwrites_in_order = counter == VM and counters.get(VM) and age >= 0
                if register in read or (register in written and not overwrites_in_order):
                    return inst
            if opcode == "S_SWAPPC_B64":
                state = {}
            for counter, in_order in counters.items():
                state = {key: min(age + 1, 64) if in_order and key[0] == counter and age >= 0
                         else age for key, age in state.items()}
                for register in written | {"all"}:
                    state[counter, register] = min(state.get((counter, register), 0),
                                                   0 if in_order else -1)
        for successor in block.successors:
            old = starts.get(successor)
            new = {**state, **{key: min(age, state.get(key, age))
                               for key, age in (old or {}).items()}}
            if new != old:
                starts[successor] = new
                work.append(successor)
    return None


def pair_up(ours, theirs):
    """None if LLVM has added some other instruction."""
    ours, theirs = ours.code, theirs.code
    if [inst.opcode for inst in ours] == [inst.opcode for inst in theirs]:
        return list(zip(ours, theirs))
    return None


def is_stricter(a, b):
    return any(x < y for x, y in zip(a.wait, b.wait))


def blank(inst):
    """An instruction that lasts as long, and has no hazards."""
    return inst._replace(text="S_SLEEP 0", opcode="S_SLEEP")


def get_paths(function):
    """Each block, after each way of reaching it from further back than any hazard lasts."""
    def straighten(block):
        return [blank(inst) if re.match("S_C?BRANCH|S_SETPC_B64$", inst.opcode) else inst
                for inst in block.code]

    def extend(number, code, length):
        sources = [n for n, block in enumerate(function.blocks) if number in block.successors]
        if length > LONGEST_HAZARD or not sources:
            yield Function(function.name, True, [Block(code=code)])
            return
        for source in sources:
            before = straighten(function.blocks[source])
            yield from extend(source, before + code, length + len(before) - 1)

    return [path for number, block in enumerate(function.blocks)
            for path in extend(number, straighten(block), 0)]


def get_pieces(ours, theirs):
    """What leads up to each place that LLVM pads, with one matrix instruction at a time."""
    ours = parse_block("\n".join(["", *get_lines(ours.blocks[0])])).code
    for end, (a, b) in enumerate(zip(ours, theirs.code, strict=True)):
        if b.nops <= a.nops:
            continue
        before = ours[max(end - LONGEST_HAZARD, 0):end]
        matrices = [inst for inst in before if "MFMA" in inst.opcode]
        for kept in matrices or [None]:
            code = [blank(x) if "MFMA" in x.opcode and x is not kept else x for x in before]
            yield Function("piece", True, [Block(code=[*code, a, Inst()])])


def count_nops(function):
    return sum(inst.nops for inst in function.code)


def judge(chip, functions, answers):
    """For each function, what the result of one of LLVM's passes shows to be wrong, or None."""
    faults, paths = [], []
    for number, (ours, theirs) in enumerate(zip(functions, answers)):
        pairs = pair_up(ours, theirs)
        faults.append(None)
        if pairs is None:
            added = next(b for a, b in zip(ours.code, theirs.code) if a.opcode != b.opcode)
            faults[-1] = f"LLVM adds {added.text}"
        elif count_nops(theirs) > count_nops(ours):
            paths += [(number, path) for path in get_paths(ours)]
        elif any(is_stricter(b, a) for a, b in pairs):
            if inst := find_missing_wait(ours, barrier_drains=chip in ("gfx900", "gfx908")):
                faults[-1] = f"a wait is missing before {inst.text}"
    answers = ask_llvm(chip, [path for _, path in paths], HAZARDS)
    pieces = [(number, piece) for (number, ours), theirs in zip(paths, answers)
              for piece in get_pieces(ours, theirs)]
    for (number, ours), theirs in zip(pieces, ask_llvm(chip, [p for _, p in pieces], HAZARDS)):
        if count_nops(theirs) > count_nops(ours):
            faults[number] = f"wait states are missing before {ours.code[-2].text}"
    return faults


def export(module):
    return parse(run("lathe-translate", "--export-mir", stdin=module).stdout)


def find_faults(chip, functions):
    return [f"{chip} {function.name}: {fault}" for name in (WAITS, HAZARDS)
            for function, fault in zip(functions,
                                       judge(chip, functions, ask_llvm(chip, functions, name)))
            if fault]


def compare_unaided(chip, functions, name, opcode):
    """Pairs our instructions with those that LLVM pads from scratch, and counts the deletions of
    padding that both have. Each must be noticed."""
    answers = ask_llvm(chip, [function.without(opcode) for function in functions], name)
    pairs, damaged = [], []
    for ours, theirs in zip(functions, answers):
        pairs += pair_up(ours, theirs)
        shared = [a for a, b in pair_up(ours, theirs)
                  if (a.wait, a.nops) == (b.wait, b.nops) and a.without(opcode) != a]
        damaged += [ours.without(opcode, only=inst) for inst in shared[:1]]
    for function, fault in zip(damaged, judge(chip, damaged, ask_llvm(chip, damaged, name))):
        assert fault, f"{chip} {function.name}: a deleted {opcode} goes unnoticed"
    return pairs, len(damaged)


def review(folder):
    chip, functions, exact, fences = folder.name, [], [], 0
    for ir in sorted(folder.glob("*/kernel.ll")):
        early = run("lathe-llc", "-O3", f"-mcpu={chip}", ir,
                    "-stop-after=gcn-apply-memory-model").stdout
        fences += early.count("gcn.s_waitcnt")
        functions += export(run("lathe-llc", "-start-after=gcn-apply-memory-model",
                                "-stop-after=gcn-relax-branches", stdin=early).stdout)
        exact += export(run("lathe-opt", *UNSHARED_WAITS, stdin=early).stdout)
    faults = find_faults(chip, functions)
    assert not faults, "\n".join(faults)

    pairs, deletions = compare_unaided(chip, functions, WAITS, "S_WAITCNT")
    ours, theirs = (sum(inst.wait != NO_WAIT for inst in side) for side in zip(*pairs))
    print(f"{chip}: {len(functions)} functions, {ours} waits to LLVM's {theirs},",
          f"{deletions} deletions noticed")
    assert ours <= theirs + fences
    # A wait that serves the next instructions too is stricter on purpose.
    pairs, _ = compare_unaided(chip, exact, WAITS, "S_WAITCNT")
    stricter = sum(is_stricter(a, b) for a, b in pairs)
    assert stricter <= fences, f"{stricter} waits are stricter than LLVM's; {fences} are fences"

    # Breaks between memory instructions are not counted: LLVM lets a load overwrite the data of
    # the store before it, though both may be replayed.
    pairs, deletions = compare_unaided(chip, functions, HAZARDS, "S_NOP")
    pairs = [(a, b) for (before, _), (a, b) in zip(pairs, pairs[1:])
             if not (get_counters(before.opcode) and get_counters(a.opcode))]
    ours, theirs = (sum(inst.nops for inst in side) for side in zip(*pairs))
    print(f"{chip}: {ours} wait states to LLVM's {theirs}, {deletions} deletions noticed")
    assert ours <= theirs


def check_module(path):
    module = path.read_text()
    chip, functions = re.search(r'cpu = "(\w+)"', module)[1], export(module)
    faults = find_faults(chip, functions)
    assert not faults, "\n".join(faults)
    print(f"{chip}: {len(functions)} functions")


if __name__ == "__main__":
    for argument in map(Path, sys.argv[1:]):
        if argument.is_file():
            check_module(argument)
        for chip_folder in sorted(argument.glob("gfx*")):
            review(chip_folder)
