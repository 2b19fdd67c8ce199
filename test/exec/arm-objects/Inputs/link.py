"""Builds a program and a library in every mode, with GNU ld and lld, and runs them.

Lathe builds both halves, and then each beside the other half from GCC. Every run must print what
GCC's own build prints. The arguments are the two C files and a folder; `--all` tries every mode
with both linkers.
"""

import itertools
import os
import sys
from pathlib import Path

from harness.targets import TARGETS
from harness.tools import run

# The flags of the program, of the library and of the link.
MODES = {
    "static": ("-fno-pic", "-fno-pic", "-static"),
    "fixed": ("-fno-pic", "-fPIC", "-no-pie"),
    "pie": ("-fPIE", "-fPIC", "-pie"),
    "pic": ("-fPIC", "-fPIC", "-pie"),
}
STRICT = "-Wl,-z,text,--fatal-warnings,--gc-sections"
program, library, work = map(Path, sys.argv[1:4])
(work / "lld").mkdir(parents=True, exist_ok=True)
if not (work / "lld/ld").exists():
    os.symlink(run("which", "ld.lld-22").stdout.strip(), work / "lld/ld")
LINKERS = {"bfd": (), "lld": (f"-B{work}/lld",)}


def compile_half(target, compiler, source, flag):
    obj = work / f"{target.name}-{compiler}-{source.stem}{flag}.o"
    if obj in built:
        return obj
    built.add(obj)
    if compiler == "gcc":
        run(target.gcc, "-O1", "-w", "-fcommon", flag, "-c", source, "-o", obj)
    else:
        ir = obj.with_suffix(".bc")
        run("clang-22", f"--target={target.triple}", *target.clang_flags, "-O2", "-fcommon", flag,
            "-c", "-emit-llvm", source, "-o", ir)
        sections = ("-function-sections", "-data-sections") if flag == "-fPIE" else ()
        run("lathe-llc", "--check-allocation", *sections, "-filetype=obj", ir, "-o", obj)
    return obj


def link_and_run(target, compilers, mode, linker):
    own_flag, library_flag, link_flag = MODES[mode]
    main = compile_half(target, compilers[0], program, own_flag)
    other = compile_half(target, compilers[1], library, library_flag)
    link = (target.gcc, *LINKERS[linker], STRICT)
    if mode != "static":
        run(*link, "-shared", other, "-o", work / "libother.so")
        other = work / "libother.so"
    run(*link, link_flag, main, other, "-pthread", "-o", work / "program")
    root = "/usr/" + target.gcc.removesuffix("-gcc")
    return run(target.qemu, "-L", root, work / "program").stdout


built = set()
PAIRS = [("lathe", "lathe"), ("lathe", "gcc"), ("gcc", "lathe")]
for target in TARGETS["armv7a"], TARGETS["aarch64"]:
    cases = list(itertools.product(MODES, PAIRS, LINKERS))
    expected = link_and_run(target, ("gcc", "gcc"), "pie", "bfd")
    print(expected, end="")
    for mode, compilers, linker in cases if "--all" in sys.argv else cases[::5] + cases[13:14]:
        output = link_and_run(target, compilers, mode, linker)
        if output != expected:
            sys.exit(f"{target.name} {mode} {compilers} {linker} prints:\n{output}")
