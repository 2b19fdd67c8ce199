"""Compiles functions of libclc with Lathe and with llc, and compares them on the simulator.

Where the IR lets a back end choose, as in `!fpmath` and `llvm.fmuladd`, both get the one exact
choice instead. The results must then agree bit for bit, but for which NaN they are.
"""

import argparse
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.bits import find_difference, get_size, pick_bytes
from harness.tools import run

ROUNDS, SLOT = 256, 32
CODES = {"half": "Dh", "float": "f", "double": "d", "char": "c", "uchar": "h", "short": "s",
         "ushort": "t", "int": "i", "uint": "j", "long": "l", "ulong": "m"}
LANES = {"char": "i8", "short": "i16", "int": "i32", "long": "i64"}
FLOATS = ("half", "float", "double")
MATHS = {
    1: "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 "
    "floor ilogb lgamma log log2 log10 log1p logb rint round sin sinh sinpi sqrt tan tanh tanpi "
    "tgamma trunc",
    2: "atan2 copysign fdim fmax fmin fmod hypot maxmag nextafter pow powr remainder",
    3: "fma mad",
}
INTEGER = {
    1: "abs clz ctz popcount",
    2: "abs_diff add_sat hadd mul_hi rhadd rotate sub_sat",
    3: "mad_hi mad_sat",
}


@dataclass(frozen=True)
class Function:
    name: str
    type: str
    arity: int
    width: int = 1

    @property
    def symbol(self) -> str:
        first = CODES[self.type] if self.width == 1 else f"Dv{self.width}_{CODES[self.type]}"
        rest = first if self.width == 1 else "S_"
        return f"_Z{len(self.name)}{self.name}{first}{rest * (self.arity - 1)}"

    @property
    def lane(self) -> str:
        return LANES.get(self.type.removeprefix("u"), self.type)


def list_functions() -> list[Function]:
    found = []
    for table, types in ((MATHS, FLOATS), (INTEGER, ("char", "ushort", "int", "ulong", "long"))):
        for arity, names in table.items():
            found += [Function(name, type_, arity) for name in names.split() for type_ in types]
    for name, arity in (("exp", 1), ("hypot", 2), ("fma", 3)):
        found += [Function(name, type_, arity, 3) for type_ in FLOATS]
    for rounding in ("rte", "rtz", "rtp", "rtn"):
        for result in ("uchar", "short", "int", "ulong"):
            found += [Function(f"convert_{result}_sat_{rounding}", type_, 1) for type_ in FLOATS]
        for result in FLOATS:
            sources = ("int", "ulong", "float", "double")
            found += [Function(f"convert_{result}_{rounding}", type_, 1) for type_ in sources]
    return found


def make_kernel(number: int, function: Function, signature: re.Match[str]) -> str:
    pointer = "ptr addrspace(1)"
    type_ = function.lane if function.width == 1 else f"<{function.width} x {function.lane}>"
    lines = [
        f"define amdgpu_kernel void @k{number}({pointer} %in, {pointer} %out) {{",
        "%id = call i32 @llvm.amdgcn.workitem.id.x()",
    ]
    arguments = []
    for index, parameter in enumerate(signature["parameters"].split(", ")):
        extension = "".join(re.findall("signext|zeroext", parameter))
        arguments.append(f"{type_} {extension} %x{index}")
        lines += [
            f"%at{index} = getelementptr [3 x [{SLOT} x i8]], {pointer} %in, i32 %id, i32 {index}",
            f"%x{index} = load {type_}, {pointer} %at{index}",
        ]
    lines += [
        f"%y = call {signature['result']} @{function.symbol}({', '.join(arguments)})",
        f"%at = getelementptr [{SLOT} x i8], {pointer} %out, i32 %id",
        f"store {signature['result']} %y, {pointer} %at",
    ]
    return "\n".join([*lines, "ret void", "}\n"])


def remove_choices(ir: str) -> str:
    ir = re.sub(r", !fpmath !\d+| (contract|afn|arcp|nsz)\b|^declare .*@llvm\.fmuladd.*", "", ir,
                flags=re.MULTILINE)
    return ir.replace("@llvm.fmuladd.", "@llvm.fma.").replace("alwaysinline", "noinline")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--cpu", default="gfx942")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    work: Path = options.work
    work.mkdir(parents=True, exist_ok=True)
    functions = list_functions()
    names = [f"--func={function.symbol}" for function in functions]
    run("llvm-extract-22", "-S", "--recursive", "--keep-const-init", *names, options.library,
        "-o", work / "some.ll")
    ir = remove_choices((work / "some.ll").read_text())
    pattern = r"^define .*?(?P<result><[^>]*>|\w+) @(?P<name>\w+)\((?P<parameters>.*?%\w+)\) "
    signatures = {match["name"]: match for match in re.finditer(pattern, ir, re.MULTILINE)}
    ir += "".join(make_kernel(n, f, signatures[f.symbol]) for n, f in enumerate(functions))
    (work / "kernels.ll").write_text(ir)
    for compiler, *flags in (("llc",), ("lathe-llc", "--check-allocation")):
        output = work / f"{compiler}.o"
        run(compiler, f"-mcpu={options.cpu}", *flags, "-filetype=obj", work / "kernels.ll",
            "-o", output)
        run("ld.lld-22", "-shared", "--no-undefined", output, "-o", work / compiler)

    rng = random.Random(options.seed)
    inputs = {lane: pick_bytes(rng, lane, 3 * SLOT * ROUNDS)
              for lane in sorted({function.lane for function in functions})}
    for lane, data in inputs.items():
        (work / lane).write_bytes(data)
    failures = 0
    for number, function in enumerate(functions):
        results = []
        for compiler in ("llc", "lathe-llc"):
            (work / "out").write_bytes(bytes(SLOT * ROUNDS))
            launch = (f"--kernel=k{number}", "--grid=1", f"--block={ROUNDS}")
            run("lathe-sim", work / compiler, *launch,
                f"--arg=buf:{work / function.lane}", f"--arg=buf:{work / 'out'}")
            results.append((work / "out").read_bytes())
        lane = signatures[function.symbol]["result"].strip("<>").split()[-1]
        at = find_difference(lane, *results)
        if at is not None or not any(results[0]):
            failures += 1
            at = at or 0
            start, size = at // SLOT * 3 * SLOT, get_size(function.lane) * function.width
            data = inputs[function.lane]
            values = [data[start + SLOT * n :][:size] for n in range(function.arity)]
            want, got = (result[at : at + get_size(lane)][::-1].hex() for result in results)
            arguments = ", ".join(value[::-1].hex() for value in values)
            print(f"{function.symbol}({arguments}) is {got}, but llc's code gives {want}")
    print(f"{failures} of {len(functions)} functions differ")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
