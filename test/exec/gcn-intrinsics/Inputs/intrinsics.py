#!/usr/bin/env python3
"""Makes a kernel for each llvm.amdgcn intrinsic in LLVM's headers that is not about memory.

  intrinsics.py survey          asks llc about each on every chip, and prints compiled-by-llc.txt
  intrinsics.py accepted CHIP   prints a module with those that the list has for CHIP
  intrinsics.py refused CHIP    checks that lathe-llc says why it compiles none of the others
  intrinsics.py FAMILY CHIP     prints one kernel, @all, that stores the results of a whole family:
                                arithmetic, lanes or matrix
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

CHIPS = ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"]
LIST = Path(__file__).with_name("compiled-by-llc.txt")

# Memory and the kernel's inputs have tests of their own.
ELSEWHERE = re.compile(
    r".*(buffer|atomic|load|store|prefetch|dcache|addrspacecast|\.ptr$)|is\.(shared|private)"
    r"|ds\.(append|consume|gws|ordered|read|bvh)|work(item|group)\.id|dispatch|groupstaticsize"
    r"|lds\.kernel\.id"
)
# These need special operands, or come in too many shapes. None is for compute on these chips.
NOT_TRIED = re.compile(
    r"image|cs\.|call\.|reloc|.*(from.input|chain)|swmmac|wmma\.(?!f32.16x16x16.f16)"
)
# What Lathe refuses although llc takes it, and how the error goes on.
REFUSED = {
    r"exp$|exp\.|interp\.|(soft|strict\.)?wqm|kill|ps\.live|live\.mask|init\.|pops\."
    r"|set\.inactive\.chain|ds\.(add|sub)\.gs|s\.wait\.event": "is for graphics",
    r"(if|else|if\.break|loop|end\.cf)$": "is internal to LLVM's code generator",
    r"cluster\.": "is not available on",  # llc makes them poison.
}

# Lathe compiles these for some chip, although llc 22 does not.
EXTRA = {"fdot2c.f32.bf16"}

ANY = {
    "llvm_anyfloat_ty": ["half", "float", "double"],
    "llvm_anyint_ty": ["i16", "i32", "i64"],
    "llvm_any_ty": ["i32", "float", "i64"],
    "llvm_anyvector_ty": ["<8 x i32>"],
}
WIDE = ["i1", "i8", "i16", "half", "bfloat", "i32", "float", "i64", "double", "ptr",
        "ptr addrspace(3)", "<2 x half>", "<3 x i16>", "<3 x float>", "<5 x i32>", "<2 x ptr>",
        "<16 x i32>", "i128"]
# The types to try for the overloads of an intrinsic, where ANY will not do.
OVERLOADS = {
    r"(readlane|readfirstlane|writelane|update\.dpp)$": [WIDE],
    r"icmp": [["i32", "i64"], ["i1", "i8", "i16", "i32", "i64"]],
    r"fcmp": [["i32", "i64"], ["half", "float", "double"]],
    r"wave\.reduce\.f": [["float", "double"]],
    r"wave\.reduce\.": [["i32", "i64"]],
    r"mfma\.scale": [["<8 x i32>"], ["<8 x i32>"]],
    r"mul\.[iu]24": [["i32", "i64"]],
    r"div\.scale": [["float", "double"]],
    r"frexp\.exp": [["i16", "i32"], ["half", "float", "double"]],
    r"wmma": [["<8 x float>"], ["<16 x half>"]],
}
# The constant operands, where zeros will not do.
CONSTANTS = {r"icmp": 38, r"fcmp": 4, r"s\.[gs]etreg": 1 | 3 << 11, r"s\.sendmsg": 1}
FAMILIES = {
    r"s?mfma|permlane": "matrix",
    r"read|write|.*dpp|ballot|inverse|[if]cmp|ds\.|mbcnt"
    r"|wave\.[rs]|s\.(quad|wqm|bit)": "lanes",
    r"s\.|dead|wavefrontsize|set\.inactive|.*wwm": None,
    r"": "arithmetic",
}
# The sets of constants that are run, by default all zeros and all ones.
RUNS = {
    r"icmp": [(code,) for code in range(32, 42)],
    r"fcmp": [(code,) for code in range(1, 15)],
    r".*dpp": [(0x1B, 15, 15, 0), (0x112, 5, 14, 1), (0x138, 15, 15, 0)],
    r"ds\.swizzle": [(0x041F,), (0x80B1,)],
    r"bitop3": [(0xCA,), (0x1D,)],
    r"wave\.reduce": [(0,)],
    r"mfma\.scale": [(0, 1, 0, 0), (2, 4, 1, 2), (4, 0, 3, 1), (1, 3, 2, 3)],
    r"mfma\.f32\.(4x4x4f16|16x16x1f32)": [(0, 0, 0), (2, 1, 3)],
    r"mfma": [(0, 0, 0)],
    r"smfmac": [(0, 0), (0, 1)],
    r"cvt\.scalef32\.f16": [(0, 0), (1, 1), (2, 0)],
    r"cvt\.(f32|sr\..f8|scalef32\.(f32|sr|.*fp4))": [(0,), (1,), (2,)],
}
# The operands that must be uniform. Lane 6 is always active.
UNIFORM = {r"readlane": [1], r"writelane": [0, 1], r"inverse|s\.": [0]}
SCALARS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}


def look_up(table, name, default=None):
    return next((value for key, value in table.items() if re.match(key, name)), default)


@dataclass
class Call:
    name: str
    overloads: tuple
    result: str
    parameters: list
    constants: set

    def key(self):
        return " ".join([self.name, *(t.replace(" ", "") for t in self.overloads)])

    def kernel(self):
        lines = [
            f'define amdgpu_kernel void @"{re.sub(r"[^a-z0-9]+", "_", self.key())}"'
            '(ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {',
            "%id = call i32 @llvm.amdgcn.workitem.id.x()",
        ]
        arguments = []
        for index, kind in enumerate(self.parameters):
            lines.append(f"%p{index} = getelementptr [8 x [128 x i8]], ptr addrspace(1) %in, "
                         f"i32 %id, i32 {index}")
            lines.append(f"%x{index} = load {kind}, ptr addrspace(1) %p{index}")
            value = look_up(CONSTANTS, self.name, 0) if index in self.constants else f"%x{index}"
            arguments.append(f"{kind} {value}")
        call = f"call {self.result} @llvm.amdgcn.{self.name}({', '.join(arguments)})"
        if self.result == "void":
            lines.append(call)
        else:
            lines += [f"%r = {call}", "%out = getelementptr [64 x i32], ptr addrspace(1) %in, "
                      "i32 %id", f"store {self.result} %r, ptr addrspace(1) %out"]
        return "\n  ".join([*lines, "ret void\n}\n"])


def read_records():
    include = Path(os.path.realpath(subprocess.getoutput("command -v llvm-tblgen")))
    include = include.parent.parent / "include"
    text = (include / "llvm/IR/Intrinsics.td").read_text()
    text = re.sub(r'include "llvm/IR/Intrinsics(?!AMDGPU).*', "", text)
    return json.loads(subprocess.check_output(
        ["llvm-tblgen", "-I", include, "--dump-json"], input=text, text=True))


def spell(record, overloads, unbound):
    if record["isAny"]:
        return next(unbound)
    if "LLVMMatchType" in record["!superclasses"]:
        return overloads[record["Number"]]
    if "LLVMQualPointerType" in record["!superclasses"]:
        return f"ptr addrspace({record['Sig'][1]})" if len(record["Sig"]) > 1 else "ptr"
    lanes, scalar = re.fullmatch(r"(?:v(\d+))?(.*)", record["VT"]["def"]).groups()
    scalar = SCALARS.get(scalar, scalar)
    return f"<{lanes} x {scalar}>" if lanes else scalar


def make_calls():
    records = read_records()
    for name in records["!instanceof"]["Intrinsic"]:
        intrinsic = records[name]
        name = (intrinsic["LLVMName"] or name.replace("_", ".")).partition("amdgcn.")[2]
        if not name or ELSEWHERE.match(name) or NOT_TRIED.match(name):
            continue
        results, parameters, properties = (
            [records[item["def"]] for item in intrinsic[key]]
            for key in ("RetTypes", "ParamTypes", "IntrProperties")
        )
        choices = [ANY.get(t["!name"], ["ptr"]) for t in results + parameters if t["isAny"]]
        choices = look_up(OVERLOADS, name, choices)[:len(choices)]
        constants = {p["ArgNo"] - 1 for p in properties if "ImmArg" in p["!superclasses"]}
        for overloads in product(*choices):
            unbound = iter(overloads)
            members = [spell(t, overloads, unbound) for t in results]
            result = f"{{{', '.join(members)}}}" if len(members) > 1 else "".join(members) or "void"
            yield Call(name, overloads, result, [spell(t, overloads, unbound) for t in parameters],
                       constants)


def make_family(calls, family):
    """Every fifth lane sits out, except in the family that needs them all."""
    lines = [
        "define amdgpu_kernel void @all(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane)"
        ' "amdgpu-flat-work-group-size"="1,64" {',
        "%id = call i32 @llvm.amdgcn.workitem.id.x()",
        "%rest = urem i32 %id, 5",
        f"%active = icmp ne i32 %rest, {5 if family == 'matrix' else 3}",
        "br i1 %active, label %body, label %end",
        "body:",
    ]
    end = 0
    runs = [
        (call, dict(zip(sorted(call.constants), constants)))
        for call in calls
        if look_up(FAMILIES, call.name) == family and call.result != "void"
        for constants in look_up(RUNS, call.name, [(0, 0), (1, 1)])[:None if call.constants else 1]
    ]
    for number, (call, constants) in enumerate(runs):
        arguments = []
        for index, kind in enumerate(call.parameters):
            name = f"%x{number}.{index}"
            is_uniform = index in look_up(UNIFORM, call.name, [])
            if index in constants or (is_uniform and index == 1):
                arguments.append(f"{kind} {constants.get(index, '%lane')}")
                continue
            stored = "i8" if kind == "i1" else kind
            lines += [
                f"{name}.at = getelementptr [33 x i32], ptr addrspace(1) %in, "
                f"i32 {'%lane' if is_uniform else '%id'}, i32 {(number + 33 * index) % 200}",
                f"{name} = load {stored}, ptr addrspace(1) {name}.at, align 4",
            ]
            if kind == "i1":
                lines.append(f"{name}.bit = trunc i8 {name} to i1")
                name += ".bit"
            elif call.name == "cvt.pk.u8.f32" and index == 0:  # No document says how it rounds.
                lines.append(f"{name}.whole = call float @llvm.trunc(float {name})")
                name += ".whole"
            arguments.append(f"{kind} {name}")
        lanes, bits = re.search(r"(?:(\d+) x )?(\w+)", call.result).groups()
        wide = bits in ("i64", "double", "ptr", "i128") or call.result[0] == "{"
        words = int(lanes or 1) * (4 if wide else 1)
        result = f"%r{number}"
        lines.append(
            f"{result} = call {call.result} @llvm.amdgcn.{call.name}({', '.join(arguments)})")
        if ".sr.pk.fp4" in call.name:  # llc loses the bytes that are not written.
            lines.append(f"{result}.byte = and i32 {result}, {0xFF << 8 * constants[4]}")
            result += ".byte"
        lines += [
            f"%p{number} = getelementptr [{words} x i32], ptr addrspace(1) %out, i32 %id, "
            f"i32 {end}",
            f"store {call.result} {result}, ptr addrspace(1) %p{number}, align 4",
        ]
        end += 64 * words
    return "\n  ".join([f"; {end} words", *lines, "br label %end\nend:\n  ret void\n}"])


def run(tool, chip, text, *flags):
    triple = ("-" if tool == "llvm-mc" else "-m") + "triple=amdgcn-amd-amdhsa"
    return subprocess.run([tool, triple, f"-mcpu={chip}", *flags, "-", "-o", "-"], input=text,
                          text=True, capture_output=True,
                          env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})


def llc_compiles(call, chip):
    """llc selects some instructions for chips that lack them, which the assembler notices."""
    result = run("llc", chip, call.kernel())
    return result.returncode == 0 and run("llvm-mc", chip, result.stdout).returncode == 0


def survey():
    for call in make_calls():
        # These chips have everything between them.
        if not look_up(REFUSED, call.name) and any(llc_compiles(call, c) for c in CHIPS[:1:-1]):
            chips = [chip[3:] for chip in CHIPS if llc_compiles(call, chip)]
            print(f"{call.key()}: {'all' if len(chips) == len(CHIPS) else ' '.join(chips)}",
                  flush=True)


def check_refusals(calls, known, chip):
    """`known` are the names that some chip has."""
    unknown = [call for call in calls if call.name not in known]
    errors = run("lathe-llc", chip, "".join(call.kernel() for call in unknown)).stderr
    for call in unknown:
        reason = look_up(REFUSED, call.name, f"is not available on {chip}")
        assert f"'llvm.amdgcn.{call.name}' {reason}" in errors, (call.name, errors[:500])
    for call in calls:
        if call.name in known:
            result = run("lathe-llc", chip, call.kernel())
            assert result.returncode == 1 and f"not exist on {chip}" in result.stderr, result.stderr
    print(f"{len(calls)} refused")


def main(mode, chip=None):
    if mode == "survey":
        return survey()
    listed = dict(line.split(": ") for line in LIST.read_text().splitlines())
    calls = list(make_calls())
    assert set(listed) <= {call.key() for call in calls}
    compiled = [c for c in calls if {"all", chip[3:]} & set(listed.get(c.key(), "").split())]
    if mode == "accepted":
        return print(*(call.kernel() for call in compiled))
    if mode != "refused":
        return print(make_family(compiled, mode))
    names = {call.name for call in compiled} | EXTRA
    others = {call.name: call for call in reversed(calls) if call.name not in names}
    return check_refusals(others.values(), {key.split()[0] for key in listed}, chip)


if __name__ == "__main__":
    main(*sys.argv[1:])
