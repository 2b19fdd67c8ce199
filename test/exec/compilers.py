"""Takes one source file to an object, with Lathe or with llc."""

import argparse
from pathlib import Path

from harness.build import compile_ir, lower_mlir
from harness.targets import Target
from harness.tools import SUPPORT, run

LATHE, LLC = "lathe-llc", "llc-22"
_LANGUAGE_FLAGS = {
    ".cl": ("-cl-std=CL2.0", "-cl-uniform-work-group-size", "-mllvm=-amdgpu-internalize-symbols"),
    # A back end may fuse llvm.fmuladd or not, so two right ones could disagree.
    ".c": ("-ffp-contract=off", "-fno-asynchronous-unwind-tables"),
}


def add_compiler_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="a .c, .cl, .ll, .mir or .mlir file")
    add("--cflag", action="append", default=[], help="for clang, as in --cflag=-O0; repeatable")
    add("--lathe-flag", action="append", default=[], help="for lathe-llc only; repeatable")
    add("--upstream", action="store_true", help="MLIR for lathe-opt, and for mlir-opt before llc")
    add("--no-llc", action="store_true", help="only print the results, for FileCheck")
    add("--work", type=Path, metavar="DIR", help="keep IR, objects and buffers here")


def get_stock_pipeline(target: Target) -> list[str]:
    passes = ["func.func(lower-vector-multi-reduction)", "convert-vector-to-scf{full-unroll}",
              "expand-strided-metadata", "lower-affine", "convert-scf-to-cf"]
    if target.kind == "gcn":
        return [*passes, "convert-vector-to-llvm", "convert-math-to-llvm",
                "convert-gpu-to-rocdl{chipset=$CPU use-bare-ptr-memref-call-conv}",
                "reconcile-unrealized-casts"]
    return [*passes, "convert-vector-to-llvm", "convert-math-to-llvm", "convert-math-to-libm",
            "convert-func-to-llvm{use-bare-ptr-memref-call-conv}", "convert-to-llvm",
            "reconcile-unrealized-casts"]


def compile_upstream(target: Target, options: argparse.Namespace, folder: Path) -> Path:
    """Each --lathe-flag, such as --max-registers=vgpr=32, becomes an option of the pass."""
    words = [target.pass_options, "bare-pointers=true", "check-allocation=true"]
    words += [flag.lstrip("-") for flag in options.lathe_flag]
    obj = folder / "kernel.o"
    run("lathe-opt", options.source, f"--lathe-compile={' '.join(words)}", "--emit=obj", "-o", obj)
    return obj


def compile_source(
    compiler: str, target: Target, options: argparse.Namespace, folder: Path
) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    source: Path = options.source
    ir = folder / "input.ll"
    if options.upstream and compiler == LATHE:
        return compile_upstream(target, options, folder)
    if options.upstream:
        ir.write_text(lower_mlir(source, get_stock_pipeline(target), target, folder))
    elif source.suffix in _LANGUAGE_FLAGS:
        flags = (f"--target={target.triple}", *target.clang_flags, *_LANGUAGE_FLAGS[source.suffix])
        common = ("-O2", "-I", SUPPORT, "-S", "-emit-llvm")
        run("clang-22", *flags, *common, *options.cflag, source, "-o", ir)
    elif source.suffix == ".mlir" and compiler == LLC:
        run("mlir-translate-22", "--mlir-to-llvmir", source, "-o", ir)
    elif source.suffix == ".mir" and compiler == LATHE:
        ir = folder / "input.mlir"
        run("lathe-translate", "--import-mir", f"-mtriple={target.triple}", *target.llc_flags,
            source, "-o", ir)
    else:
        ir = source
    extra = ["--check-allocation", *options.lathe_flag] if compiler == LATHE else []
    if source.suffix == ".mir" and compiler == LLC:
        extra.append("-start-before=machine-scheduler")
    return compile_ir(compiler, ir, target, folder, extra)[0]
