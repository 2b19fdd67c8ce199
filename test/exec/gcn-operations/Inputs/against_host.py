"""Runs each pair of an operation and a type on the simulator and on the host, and compares.

The host runs llc's code for the same IR. On the GPU each case runs twice: with inputs that differ
between lanes, and with inputs that are uniform, which the scalar unit computes with.
"""

import argparse
import ctypes
import random
import sys
from pathlib import Path

from harness import operations
from harness.bits import find_difference, pick_bytes
from harness.operations import SLOT, Case
from harness.tools import run

ROUNDS = {"divergent": 64, "uniform": 12}
INPUT_BYTES = 3 * SLOT
CASES_PER_KERNEL = 50


def get_stride(case: Case) -> int:
    return (case.output_bytes + 31) // 16 * 16


def make_kernel(name: str, mode: str, blocks: list[tuple[int, int, int, int]]) -> str:
    """A block is a case's number, where its inputs and outputs start, and its outputs' stride."""
    pointer = "ptr addrspace(1)"
    source = "workitem.id.x" if mode == "divergent" else "workgroup.id.y"
    table = " ".join(f"i32 {index}, label %case{index}" for index in range(len(blocks)))
    lines = [
        f"define amdgpu_kernel void @{name}({pointer} noalias readonly %in, {pointer} %out) {{",
        f"%round = call i32 @llvm.amdgcn.{source}()",
        "%which = call i32 @llvm.amdgcn.workgroup.id.x()",
        f"%own = getelementptr [{INPUT_BYTES} x i8], {pointer} %in, i32 %round",
        f"switch i32 %which, label %done [{table}]",
    ]
    for index, (number, first_input, first_output, stride) in enumerate(blocks):
        lines += [
            f"case{index}:",
            f"%in{index} = getelementptr i8, {pointer} %own, i32 {first_input}",
            f"%all{index} = getelementptr i8, {pointer} %out, i32 {first_output}",
            f"%out{index} = getelementptr [{stride} x i8], {pointer} %all{index}, i32 %round",
            f"call void @f{number}({pointer} %in{index}, {pointer} %out{index})",
            "br label %done",
        ]
    return "\n".join([*lines, "done:", "ret void", "}\n"])


def run_on_host(cases: list[Case], inputs: dict[str, bytes], work: Path) -> list[bytes]:
    (work / "host.ll").write_text(operations.format_functions(cases, "f"))
    flags = ("-O0", "-fast-isel=0", "-global-isel=0", "-relocation-model=pic", "-filetype=obj")
    # llc fails on some operations of odd vectors.
    run("opt-22", "-passes=scalarizer", work / "host.ll", "-o", work / "host.bc")
    run("llc", *flags, work / "host.bc", "-o", work / "host.o")
    runtime = Path(__file__).with_name("bfloat.c")
    shared = (work / "host.so").absolute()
    run("clang-22", "-O1", "-shared", "-fPIC", runtime, work / "host.o", "-lm", "-o", shared)
    library = ctypes.CDLL(str(shared))
    results = []
    for number, case in enumerate(cases):
        stride, function = get_stride(case), library[f"f{number}"]
        source = ctypes.create_string_buffer(inputs[case.input_lane])
        output = ctypes.create_string_buffer(stride * ROUNDS["divergent"])
        for index in range(ROUNDS["divergent"]):
            own = ctypes.byref(source, index * INPUT_BYTES)
            function(own, ctypes.byref(output, index * stride))
        results.append(output.raw)
    return results


def run_on_gpu(
    cases: list[Case], inputs: dict[str, bytes], mode: str, options: argparse.Namespace
) -> list[bytes]:
    work: Path = options.work
    rounds = ROUNDS[mode]
    (work / "in").write_bytes(b"".join(inputs.values()))
    starts = {lane: index * len(data) for index, (lane, data) in enumerate(inputs.items())}
    kernels: list[list[tuple[int, int, int, int]]] = []
    for number, case in enumerate(cases):
        if number % CASES_PER_KERNEL == 0:
            kernels.append([])
        end = sum(rounds * block[3] for block in kernels[-1])
        kernels[-1].append((number, starts[case.input_lane], end, get_stride(case)))

    text = operations.format_functions(cases, "f").replace("define ", "define internal ")
    text = 'target triple = "amdgcn-amd-amdhsa"\n' + text.replace("ptr %", "ptr addrspace(1) %")
    text += "".join(make_kernel(f"k{index}", mode, blocks) for index, blocks in enumerate(kernels))
    source, image = work / f"{mode}.ll", work / f"{mode}.hsaco"
    source.write_text(text)
    flags = (f"-mcpu={options.cpu}", "--check-allocation", "-filetype=hsaco", *options.lathe_flag)
    run("lathe-llc", *flags, source, "-o", image)

    results = []
    for index, blocks in enumerate(kernels):
        (work / "out").write_bytes(bytes(sum(rounds * block[3] for block in blocks)))
        lanes, groups = (rounds, 1) if mode == "divergent" else (1, rounds)
        launch = (f"--kernel=k{index}", f"--grid={len(blocks)},{groups}", f"--block={lanes}")
        run("lathe-sim", image, *launch, f"--arg=buf:{work / 'in'}", f"--arg=buf:{work / 'out'}")
        data = (work / "out").read_bytes()
        results += [data[start : start + rounds * stride] for _, _, start, stride in blocks]
    return results


def report(case: Case, mode: str, source: bytes, expected: bytes, actual: bytes) -> bool:
    """Says whether they differ."""
    stride = get_stride(case)
    for start in range(0, len(actual), stride):
        want, got = expected[start : start + stride], actual[start : start + stride]
        at = find_difference(case.output_lane, want, got)
        if at is not None:
            print(f"{case.name} differs at byte {at}, on {mode} inputs")
            for slot in range(case.inputs):
                first = start // stride * INPUT_BYTES + slot * SLOT
                print("  input   ", source[first : first + 32].hex(" ", -4))
            print("  expected", want[at : at + 32].hex(" ", -4))
            print("  actual  ", got[at : at + 32].hex(" ", -4))
            return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("groups", nargs="*", default=list(operations.GROUPS))
    parser.add_argument("--cpu", default="gfx942")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth operation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lathe-flag", action="append", default=[])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cases = [case for group in options.groups for case in operations.GROUPS[group]()]
    cases = cases[:: options.every]
    rng = random.Random(options.seed)
    inputs = {
        lane: b"".join(pick_bytes(rng, lane, SLOT) for _ in range(3 * ROUNDS["divergent"]))
        for lane in sorted({case.input_lane for case in cases})
    }

    expected = run_on_host(cases, inputs, options.work)
    failures = 0
    for mode in ROUNDS:
        for case, want, got in zip(cases, expected, run_on_gpu(cases, inputs, mode, options)):
            failures += report(case, mode, inputs[case.input_lane], want, got)
    print(f"{failures} of {len(cases)} operations differ")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
