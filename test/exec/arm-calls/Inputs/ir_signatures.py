"""Calls random signatures of LLVM IR from llc's code into Lathe's, and from Lathe's into llc's.

They have the types and attributes that C does not reach. The sender of a value writes its scalars
to one buffer and the receiver to another, and the two must be equal.
"""

import random
from dataclasses import dataclass

import abis
from harness.tools import CorpusError

FLOATS = ["half", "bfloat", "float", "double", "fp128"]
BUFFER_BYTES = 1 << 16
MAIN = f"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
_Alignas(64) unsigned char source[{BUFFER_BYTES}], sent[{BUFFER_BYTES}], received[{BUFFER_BYTES}];
extern void (*const calls[])(void);
void clear_lane(int *vector) {{ vector[3] = 0; }}
int main(void) {{
  for (unsigned at = 0; at < sizeof source; ++at)
    source[at] = rand() >> 8;
  for (int number = 0; calls[number]; ++number) {{
    calls[number]();
    for (unsigned at = 0; at < sizeof sent; ++at)
      if (sent[at] != received[at]) {{
        printf("signature %d differs at byte %u\\n", number, at);
        memcpy(received, sent, sizeof sent);
      }}
  }}
}}
"""
GLOBALS = "".join(f"@{name} = external global i8\n" for name in ("source", "sent", "received"))
GLOBALS += "declare void @clear_lane(ptr)\n"


@dataclass
class Parameter:
    type: str
    # The indices and the type of each scalar or vector, and its offset in the buffers.
    leaves: list
    attributes: str = ""
    copied_bytes: int = 0


def split(leaf):
    """The number of lanes, which is 0 for a scalar, and their type."""
    words = leaf.strip("<>").split(" x ")
    return (int(words[0]), words[1]) if len(words) == 2 else (0, leaf)


def in_memory(leaf):
    """A type with no bits that a store leaves undefined."""
    lanes, lane = split(leaf)
    if lane[0] == "i":
        lane = f"i{max(8, 1 << (int(lane[1:]) - 1).bit_length())}"
    return f"<{lanes} x {lane}>" if lanes else lane


class Writer:
    def __init__(self, abi, seed):
        self.abi = abi
        self.random = random.Random(seed)
        self.values = self.offset = 0

    def leaf(self):
        pick = self.random.choice
        kind = pick(["integer", "integer", "float", "vector", "vector"])
        if kind == "integer":
            return pick(["ptr", "i32", "i64", "i128"] * 2
                        + [f"i{bits}" for bits in (1, 7, 8, 16, 24, 33, 48, 65, 96, 200, 256)])
        if kind == "float":
            return pick(FLOATS)
        # On ARMv7 llc has registers for vectors of half only with fullfp16.
        lanes = ["i1", "i8", "i16", "i32", "i64", "float", "double", "ptr"]
        lane = pick(lanes + (["half"] if self.abi.is_a64 else []))
        return f"<{pick([1, 2, 2, 3, 4, 4, 5, 7, 8, 16])} x {lane}>"

    def shape(self, depth=0):
        kind = self.random.choice(["leaf"] * (3 + 6 * depth) + ["array", "struct"])
        if kind == "leaf" or depth == 2:
            leaf = self.leaf()
            return leaf, [("", leaf)]
        if kind == "array":
            members = [self.member(depth)] * self.random.randint(1, 5)
            text = f"[{len(members)} x {members[0][0]}]"
        else:
            members = [self.member(depth) for _ in range(self.random.randint(1, 4))]
            text = "{" + ", ".join(name for name, _ in members) + "}"
        return text, [(f", {index}{path}", leaf) for index, (_, leaves) in enumerate(members)
                      for path, leaf in leaves]

    def member(self, depth):
        """Within an aggregate, llc's places for an odd type depend on how it splits that."""
        if depth == 0 and self.random.random() < 0.2:
            return self.shape_of_members(depth + 1)
        leaf = self.random.choice(["i8", "i16", "i32", "i64", "ptr", "half", "float", "double",
                                   "<2 x float>", "<8 x i8>", "<4 x i32>", "<3 x float>"])
        return leaf, [("", leaf)]

    def shape_of_members(self, depth):
        while True:
            text, leaves = self.shape(depth)
            if leaves[0][0]:
                return text, leaves

    def take(self, size):
        self.offset += size
        return self.offset - size

    def parameter(self, shape=None):
        text, leaves = shape or self.shape()
        own = Parameter(text, [(path, leaf, self.take(128)) for path, leaf in leaves])
        if text[0] == "i" and not shape:
            own.attributes = self.random.choice(["", "signext", "zeroext"])
        return own

    def argument(self):
        if self.random.random() > 0.1:
            return self.parameter()
        # llc loses the last bytes of a copy that ends inside its second, third or fourth register.
        size = self.random.choice([1, 3, 4, 8, 12, 16, 23, 64, 300])
        attributes = f"byval([{size} x i8]) align {self.random.choice([4, 8])}"
        return Parameter("ptr", [("", "", self.take(320))], attributes, size)

    def emit(self, lines, text):
        self.values += 1
        lines.append(f"%v{self.values} = {text}")
        return f"%v{self.values}"

    def make(self, lines, own):
        whole = "poison"
        for path, leaf, offset in own.leaves:
            place = f"getelementptr (i8, ptr @source, i32 {offset})"
            if own.copied_bytes:
                return place
            value = self.emit(lines, f"load {in_memory(leaf)}, ptr {place}, align 16")
            if in_memory(leaf) != leaf:
                value = self.emit(lines, f"trunc {in_memory(leaf)} {value} to {leaf}")
            whole = self.emit(
                lines, f"insertvalue {own.type} {whole}, {leaf} {value}{path}") if path else value
        return whole

    def note(self, lines, own, whole, buffer):
        for path, leaf, offset in own.leaves:
            place = f"ptr getelementptr (i8, ptr @{buffer}, i32 {offset})"
            if own.copied_bytes:
                lines.append(f"call void @llvm.memcpy.p0.p0.i32({place}, ptr {whole}, "
                             f"i32 {own.copied_bytes}, i1 0)")
                continue
            value = self.emit(lines, f"extractvalue {own.type} {whole}{path}") if path else whole
            # The receiver may take an extension for granted.
            wide = "i256" if leaf[0] == "i" else in_memory(leaf)
            if wide != leaf:
                extend = "sext" if own.attributes == "signext" else "zext"
                value = self.emit(lines, f"{extend} {leaf} {value} to {wide}")
            lines.append(f"store {wide} {value}, {place}, align 4")
            # llc may store a fourth lane.
            if leaf in ("<3 x float>", "<3 x i32>"):
                lines.append(f"call void @clear_lane({place})")

    def signature(self, number, may_vary):
        """The caller and the callee."""
        self.offset = 0
        pick = self.random.choice
        named = [self.argument() for _ in range(self.random.randint(1, 10))]
        is_variadic = may_vary and self.random.random() < 0.3
        choices = ["i32", "i64", "ptr", "double", "<2 x float>", "<4 x i32>"]
        choices += ["i128", "fp128", "float", "<3 x i32>"] if self.abi.is_a64 else []
        leaves = [pick(choices) for _ in range(self.random.randint(1, 14) * is_variadic)]
        further = [self.parameter((leaf, [("", leaf)])) for leaf in leaves]
        result = self.parameter()
        special = (["preserve_mostcc", "aarch64_vector_pcs"] if self.abi.is_a64
                   else ["arm_aapcscc", "arm_aapcs_vfpcc"])
        kind = "" if is_variadic else pick(["", "", "fastcc", *special])
        # Where floats go in VFP registers, llc overlooks `nest`.
        if kind == ("" if self.abi.is_a64 else "arm_aapcscc") and self.random.random() < 0.4:
            named.append(self.parameter(("ptr", [("", "ptr")])))
            named[-1].attributes = "nest"
        returned = f"{kind} {result.attributes} {result.type}"
        dots = ["..."] * is_variadic

        listed = [f"{own.type} {own.attributes} %a{index}" for index, own in enumerate(named)]
        head = f"{returned} @f{number}({', '.join(listed + dots)})"
        callee = [f"define {head} {{", "%list = alloca [4 x i64]"]
        for index, own in enumerate(named):
            self.note(callee, own, f"%a{index}", "received")
        callee += ["call void @llvm.va_start.p0(ptr %list)"] * is_variadic
        for own in further:
            self.note(callee, own, self.emit(callee, f"va_arg ptr %list, {own.type}"), "received")
        value = self.make(callee, result)
        self.note(callee, result, value, "sent")
        callee += [f"ret {result.type} {value}", "}"]

        caller = [f"declare {head}", f"define void @call{number}() {{"]
        passed = []
        for own in named + further:
            value = self.make(caller, own)
            self.note(caller, own, value, "sent")
            passed.append(f"{own.type} {own.attributes} {value}")
        types = ", ".join([own.type for own in named] + dots)
        value = self.emit(caller, f"call {returned} ({types}) @f{number}({', '.join(passed)})")
        self.note(caller, result, value, "received")
        return "\n".join([*caller, "ret void", "}\n"]), "\n".join(callee) + "\n"


def check(abi, seed, count, folder):
    (folder / "main.c").write_text(MAIN)
    main = abi.compile_c(folder / "main.c")
    table = "".join(f"ptr @call{number}, " for number in range(count))
    callers, callees = folder / "callers.ll", folder / "callees.ll"
    for ours, theirs in ((callers, callees), (callees, callers)):
        writer = Writer(abi, seed)
        # llc's va_arg does not follow AAPCS64.
        may_vary = ours == callees or not abi.is_a64
        texts = [writer.signature(number, may_vary) for number in range(count)]
        callers.write_text(GLOBALS + "".join(caller for caller, _ in texts)
                           + f"@calls = constant [{count + 1} x ptr] [{table}ptr null]\n")
        callees.write_text(GLOBALS + "".join(callee for _, callee in texts))
        other = abi.compile("llc-22", theirs, "-O1")
        setting = abis.SETTINGS[seed % len(abis.SETTINGS) - 1]
        try:
            abi.expect_silence(main, other, abi.compile("lathe-llc", ours, *setting))
        except CorpusError as error:
            raise CorpusError(f"with our {ours.name}: {error}") from error


if __name__ == "__main__":
    abis.main(__doc__, check)
