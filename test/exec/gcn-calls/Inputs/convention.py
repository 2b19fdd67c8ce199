"""Links callers and callees of random signatures, one built by Lathe and the other by llc.

A callee stores its arguments and returns what it loads. Its caller runs with only some lanes, and
keeps many values alive across the call. Every pairing must leave the bytes that llc's alone does.
"""

import argparse
import random
import sys
from pathlib import Path

from harness.tools import run

LANES, STRIDE, LIVE = 64, 2048, 40
SCALARS = "i1 i8 i16 i24 i32 i48 i64 i96 i128 half bfloat float double ptr".split()
OTHERS = [
    "ptr addrspace(3)", "<2 x i8>", "<4 x i8>", "<2 x half>", "<3 x i16>", "<5 x bfloat>",
    "<3 x float>", "<2 x i64>", "<16 x i32>", "<2 x ptr addrspace(3)>", "<8 x i1>", "[3 x i16]",
    "{i8, <2 x half>, double}", "{}", "[17 x i64]", "<32 x float>", "<1 x i16>",
]
HEADER = 'target triple = "amdgcn-amd-amdhsa"\n'


def get_stride(type_: str) -> int:
    return 144 if any(size in type_ for size in ("16 x", "17 x", "32 x")) else 32


def pick_parameter(rng: random.Random, has_scalars: bool) -> tuple[str, str]:
    type_ = rng.choice(rng.choice((SCALARS, OTHERS)))
    if type_ in ("i1", "i8", "i16", "i24"):
        return type_, rng.choice(("", "signext", "zeroext"))
    if type_[0] in "[{" and type_ != "{}" and rng.random() < 0.5:
        return type_, f"byval({type_}) align {rng.choice((4, 8, 16))}"
    return type_, "inreg" if has_scalars and rng.random() < 0.3 else ""


def access(name: str, type_: str, base: str, offset: int, stored: str = "") -> list[str]:
    """Moves a value, through a whole number of bytes so that no bit is left undefined."""
    place = f"ptr addrspace(1) %at.{name}"
    lines = [f"%at.{name} = getelementptr i8, ptr addrspace(1) {base}, i32 {offset}"]
    if type_ != "i1":
        return [*lines, f"store {type_} {stored}, {place}, align 4" if stored
                else f"%{name} = load {type_}, {place}, align 4"]
    if stored:
        return [*lines, f"%{name} = sext i1 {stored} to i8", f"store i8 %{name}, {place}"]
    return [*lines, f"%byte.{name} = load i8, {place}", f"%{name} = trunc i8 %byte.{name} to i1"]


def make_case(number: int, rng: random.Random, has_scalars: bool) -> tuple[str, str]:
    """Returns the callee and its caller."""
    parameters = [pick_parameter(rng, has_scalars) for _ in range(rng.choice((2, 5, 9)))]
    result = rng.choice(SCALARS + OTHERS)
    formal, actual, callee, caller = [], [], [], []
    offset = 0
    for index, (type_, attribute) in enumerate(parameters):
        caller += access(f"a{index}", type_, "%all" if attribute == "inreg" else "%in", offset)
        value, passed = f"%p{index}", f"{type_} {attribute} %a{index}"
        if "byval" in attribute:
            caller.insert(0, f"%copy{index} = alloca {type_}, align 16, addrspace(5)")
            caller.append(f"store {type_} %a{index}, ptr addrspace(5) %copy{index}")
            callee.append(f"%v{index} = load {type_}, ptr addrspace(5) {value}, align 4")
            value, passed = f"%v{index}", f"ptr addrspace(5) {attribute} %copy{index}"
        formal.append(f"{passed.rpartition(' ')[0]} %p{index}")
        actual.append(passed)
        if attribute.endswith("ext"):
            callee.append(f"%wide{index} = {attribute[0]}ext {type_} {value} to i32")
            type_, value = "i32", f"%wide{index}"
        callee += access(f"s{index}", type_, "%out", offset, value)
        offset += get_stride(type_)
    # These make the callee save registers, and in every other case make a call of its own.
    clobbers = ",".join(f"~{{{name}}}" for name in "v5 v40 v41 v47 v56 s34 s37 s48 s97".split())
    writes = r"v_mov_b32 v40, 1\0Av_mov_b32 v41, 1\0As_mov_b32 s34, 1\0As_mov_b32 s48, 1"
    callee.append(f'call void asm sideeffect "{writes}", "{clobbers}"()')
    callee += ["call void @back()"] * (number % 2) + access("r", result, "%in", 1400)
    rest = ["ptr addrspace(1) %in", "ptr addrspace(1) %out"]
    signature = f"{result} @callee{number}({', '.join(formal + rest)})"
    definition = "\n".join([f"define {signature} {{", *callee, f"ret {result} %r", "}\n"])

    kept = f"<{LIVE} x i32>"
    lines = [
        f"declare {signature}",
        f"define internal void @case{number}(ptr addrspace(1) %all, ptr addrspace(1) %in, "
        "ptr addrspace(1) %out, i1 %calls) alwaysinline {",
        *caller,
        f"%vectors = load volatile {kept}, ptr addrspace(1) %in, align 4",
        "%constant = addrspacecast ptr addrspace(1) %all to ptr addrspace(4)",
        "%scalars = load <16 x i32>, ptr addrspace(4) %constant, align 4",
        'call void asm sideeffect "", "s"(<16 x i32> %scalars)',
        "br i1 %calls, label %call, label %join",
        "call:",
        f"%r = call {result} @callee{number}({', '.join(actual + rest)})",
        *access("result", result, "%out", 1400, "%r"),
        "br label %join",
        "join:",
        *access("kept", kept, "%out", 1600, "%vectors"),
        *access("same", "<16 x i32>", "%out", 1800, "%scalars"),
        "ret void",
        "}\n",
    ]
    return definition, "\n".join(lines)


def make_kernel(count: int, cpu: str) -> str:
    clobbers = "~{v63},~{s101}" + ",~{a63}" * (cpu != "gfx900")
    lines = [
        "define void @back() {", "ret void", "}",
        # llc gives a kernel only the registers that some function of its own module uses.
        "define void @widest() {", f'call void asm "", "{clobbers}"()', "ret void", "}",
        "define amdgpu_kernel void @all(ptr addrspace(1) %all, ptr addrspace(1) %results) {",
        "%id = call i32 @llvm.amdgcn.workitem.id.x()",
        "%third = urem i32 %id, 3",
        "%calls = icmp ne i32 %third, 1",
        f"%in = getelementptr [{STRIDE} x i8], ptr addrspace(1) %all, i32 %id",
    ]
    for number in range(count):
        lines += [
            f"%out{number} = getelementptr [{LANES} x [{STRIDE} x i8]], "
            f"ptr addrspace(1) %results, i32 {number}, i32 %id",
            f"call void @case{number}(ptr addrspace(1) %all, ptr addrspace(1) %in, "
            f"ptr addrspace(1) %out{number}, i1 %calls)",
        ]
    return "\n".join([*lines, "ret void", "}\n"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--cpu", default="gfx942")
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lathe-flag", action="append", default=[])
    options = parser.parse_args()
    work: Path = options.work
    work.mkdir(parents=True, exist_ok=True)
    rng = random.Random(options.seed)
    # Where s[0:3] hold the scratch descriptor, llc's callers pass `inreg` arguments over it.
    has_scalars = options.cpu in ("gfx942", "gfx950")
    callees, callers = zip(*(make_case(n, rng, has_scalars) for n in range(options.count)))
    (work / "callee.ll").write_text(HEADER + "declare void @back()\n" + "".join(callees))
    kernel = make_kernel(options.count, options.cpu)
    (work / "caller.ll").write_text(HEADER + "".join(callers) + kernel)
    (work / "in").write_bytes(rng.randbytes(LANES * STRIDE))

    compilers = {"llc": [], "lathe-llc": ["--check-allocation", *options.lathe_flag]}
    for compiler, flags in compilers.items():
        for side in ("caller", "callee"):
            output = ("-filetype=obj", "-o", work / f"{side}.{compiler}")
            run(compiler, f"-mcpu={options.cpu}", *flags, work / f"{side}.ll", *output)
    expected = None
    for caller, callee in ((a, b) for a in compilers for b in compilers):
        objects = work / f"caller.{caller}", work / f"callee.{callee}"
        run("ld.lld-22", "-shared", "--no-undefined", *objects, "-o", work / "linked")
        (work / "out").write_bytes(bytes(options.count * LANES * STRIDE))
        buffers = ("--arg", f"buf:{work / 'in'}", "--arg", f"buf:{work / 'out'}")
        run("lathe-sim", work / "linked", "--kernel=all", "--grid=1", f"--block={LANES}", *buffers)
        actual = (work / "out").read_bytes()
        expected = expected or actual
        if actual != expected or not any(actual):
            at = next((i for i, byte in enumerate(actual) if byte != expected[i]), 0)
            print(f"{caller} calling {callee}: case {at // STRIDE // LANES}, "
                  f"lane {at // STRIDE % LANES}, byte {at % STRIDE} is wrong")
            return 1
    print(f"{options.count} signatures agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
