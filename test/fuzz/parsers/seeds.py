"""The inputs that the fuzzers start from, made from the files of the test suite."""

import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GCN = ("amdgcn-amd-amdhsa", "gfx942")
ARM = [("armv7a-linux-gnueabihf", "cortex-a15"), ("aarch64-linux-gnu", "generic")]
MARKER = b"\n// -----\n"
LAUNCHES = ["test/tools/lathe-sim/*.cl", "test/corpus/kernels/gcn/*/kernel.cl"]
FUNCTIONS = ["test/conversions/raise/*.c", "test/corpus/kernels/neon/*/kernel.c"]


def find(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def pipe(data: bytes, *command: str) -> bytes:
    """What the command prints, or nothing if it refuses the data, as it does for most targets."""
    done = subprocess.run(command, input=data, capture_output=True)
    return done.stdout if done.returncode == 0 and data else b""


def read_parts(suffix: str, comment: str) -> Iterator[str]:
    """The files with this suffix, and such parts of split-file tests, without comment lines."""
    for path in find(f"test/**/*{suffix}", "test/**/*.test", f"examples/**/*{suffix}"):
        pieces = [path.name, *re.split(r"(?m)^(?://|#|;)--- (\S+)\n", path.read_text("latin-1"))]
        for name, text in zip(pieces[::2], pieces[1::2]):
            if name.endswith(suffix):
                yield re.sub(rf"(?m)^\s*(?:{comment})(?! -----).*\n", "", text)


def compile_c(path: Path, triple: str, cpu: str, *flags: str) -> bytes:
    language = ["-xcl", "-cl-std=CL2.0"] if path.suffix == ".cl" else ["-xc"]
    if triple == GCN[0]:
        flags += ("-nogpulib", "-mllvm=-amdgpu-internalize-symbols")
    return pipe(path.read_bytes(), "clang-22", f"--target={triple}", f"-mcpu={cpu}", *language,
                "-O2", "-w", "-ffreestanding", f"-I{path.parent}", f"-I{ROOT}/test/corpus/support",
                *flags, "-", "-o", "-")


def read_machine_code() -> Iterator[bytes]:
    for text in read_parts(".mlir", "//"):
        for case in text.split("// -----"):
            if not re.search(r"\b(mach|simt|neon|gcn)\.", case):
                continue
            yield case.encode()
            # The smaller an input, the more of its changes fall on what it is there for.
            functions = list(re.finditer(r"(?ms)^( *)mach\.func .*?^\1}$", case))
            for function in functions:
                yield (case[:functions[0].start()] + function[0]
                       + case[functions[-1].end():]).encode()


def get_syntax() -> Iterator[bytes]:
    cases = list(read_machine_code())
    # The generic form reaches the verifiers with what Lathe's own syntax cannot say.
    command = [f"{ROOT}/bazel-bin/tools/lathe-opt/lathe-opt", "--split-input-file",
               "--mlir-print-op-generic"]
    generic = subprocess.run(command, input=MARKER.join(cases), capture_output=True).stdout
    yield from cases + generic.split(MARKER)


def get_inline_asm() -> Iterator[bytes]:
    modules = [pipe(text.encode(), "opt-22", "-S", f"-mtriple={GCN[0]}", f"-mcpu={GCN[1]}")
               for text in read_parts(".ll", ";") if " asm " in text and "amdgpu_kernel" in text]
    for path in find("test/exec/inline-asm/*.c", "test/exec/inline-asm/*.cl"):
        for target in [GCN] if path.suffix == ".cl" else ARM:
            modules.append(compile_c(path, *target, "-S", "-emit-llvm"))
    for module in modules:
        for name, body in re.findall(r"(?ms)^define [^\n]*?@(\w+)\((.*?)^}", module.decode()):
            if " asm " in body:
                alone = pipe(module, "llvm-extract-22", "-S", f"--func={name}")
                yield alone
                # MLIR does not check constraints against types, as LLVM's parser does.
                yield pipe(alone, "mlir-translate-22", "--import-llvm")
    yield from (case for case in read_machine_code()
                if b"mach.inline_asm" in case and b"mach.target" in case)


def get_assembly() -> Iterator[bytes]:
    for text in read_parts(".s", "//|;|#|@"):
        for triple, cpu in [GCN, *ARM]:
            # The fuzzer passes over macros, so they are expanded here.
            if code := pipe(text.encode(), "llvm-mc-22", f"-triple={triple}", f"-mcpu={cpu}"):
                yield f"# {triple} {cpu}\n".encode() + (code if ".macro" in text else text.encode())
    for paths, targets in (find(*LAUNCHES), [GCN]), (find(*FUNCTIONS), ARM):
        for path in paths:
            for triple, cpu in targets:
                code = compile_c(path, triple, cpu, "-S", "-fno-verbose-asm")
                yield f"# {triple} {cpu}\n".encode() + code


def get_mir() -> Iterator[bytes]:
    for text in read_parts(".mir", "#"):
        yield text.encode()
        module, *functions = re.split(r"(?m)^---\n", text)
        for function in functions:
            # Each function of the LLVM IR needs machine IR, so the others' one-line bodies go.
            names = re.findall(r"(?m)^name: *(\S+)", function)
            lines = [line for line in module.splitlines(keepends=True)
                     if "define " not in line or any(f"@{name}(" in line for name in names)]
            yield "".join([*lines, "---\n", function]).encode()
    for path in find(*LAUNCHES):
        yield pipe(compile_c(path, *GCN, "-S", "-emit-llvm"), "llc-22", "-simplify-mir",
                   "-stop-after=finalize-isel")


def get_loader() -> Iterator[bytes]:
    for path in find(*LAUNCHES, "test/tools/lathe-sim/calls.c"):
        for chip in "gfx900", "gfx950":
            yield compile_c(path, GCN[0], chip, "-Wl,-z,max-page-size=256")


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "syntax": get_syntax,
    "inline-asm": get_inline_asm,
    "assembly": get_assembly,
    "mir": get_mir,
    "loader": get_loader,
}
