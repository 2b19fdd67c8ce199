"""Wraps an installed LLVM and MLIR as the repository @llvm."""

_TOOLS = [
    "FileCheck",
    "clang",
    "count",
    "ld.lld",
    "lit",
    "llc",
    "llvm-mc",
    "llvm-nm",
    "llvm-objdump",
    "llvm-readelf",
    "llvm-tblgen",
    "mlir-opt",
    "mlir-tblgen",
    "not",
    "split-file",
]

# No CodeGen component: a call into LLVM's own back ends fails to link.
_COMPONENTS = ["irreader", "bitwriter", "linker", "supportlsp", "transformutils", "frontendopenmp", "tablegen"] + [
    target + part
    for target in ["amdgpu", "arm", "aarch64"]
    for part in ["asmparser", "desc", "disassembler", "info"]
]

# The parser of machine IR, and the AMDGPU back end that describes its opcodes and registers.
_MIR_COMPONENTS = ["mirparser", "amdgpucodegen"]

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

filegroup(name = "tools", srcs = glob(["bin/*"]))

# What bin/clang and bin/ld.lld read when they run.
filegroup(
    name = "clang_files",
    srcs = ["lib/libLLVM.so.{abi}", "lib/libclang-cpp.so.{abi}"] + glob(["lib/clang/include/**"], allow_empty = True),
)

filegroup(name = "lld_files", srcs = ["lib/libLLVM.so.{abi}"])

filegroup(name = "td_files", srcs = glob(["include/mlir/**/*.td"]))

cc_library(
    name = "headers",
    hdrs = glob(["include/**/*." + e for e in ["h", "inc", "def"]]),
    includes = ["include"],
)

cc_library(
    name = "static",
    srcs = {archives},
    linkopts = ["-fuse-ld=lld", "-B{bindir}", "-lz", "-lzstd", "-lm", "-ldl", "-lpthread"],
    deps = [":headers"],
)

cc_library(
    name = "mir_parser",
    srcs = {mir_archives},
    deps = [":static"],
)

cc_library(
    name = "shared",
    srcs = ["lib/libMLIR.so.{abi}", "lib/libLLVM.so.{abi}"],
    deps = [":headers"],
)
"""

def _ask(ctx, config, *args):
    result = ctx.execute([config] + list(args))
    if result.return_code:
        fail("llvm-config %s: %s" % (args, result.stderr))
    return result.stdout.strip()

def _system_llvm(ctx):
    name = ctx.os.environ.get("LLVM_CONFIG", "llvm-config-22")
    config = ctx.which(name) if "/" not in name else ctx.path(name)
    if not config or not config.exists:
        fail("%s not found: install llvm-22-dev or set LLVM_CONFIG" % name)

    bindir, libdir = _ask(ctx, config, "--bindir"), _ask(ctx, config, "--libdir")
    abi = ".".join(_ask(ctx, config, "--version").split(".")[:2])
    for part in ["llvm", "llvm-c", "mlir", "mlir-c"]:
        ctx.symlink(_ask(ctx, config, "--includedir") + "/" + part, "include/" + part)
    for tool in _TOOLS:
        ctx.symlink(bindir + "/" + tool, "bin/" + tool)

    # lld takes from an archive only what is used, in any order, so every MLIR archive is offered.
    archives = _ask(ctx, config, "--link-static", "--libnames", *_COMPONENTS).split(" ") + sorted([
        f.basename
        for f in ctx.path(libdir).readdir()
        if f.basename.startswith("libMLIR") and f.basename.endswith(".a")
    ])
    mir_archives = [
        lib
        for lib in _ask(ctx, config, "--link-static", "--libnames", *_MIR_COMPONENTS).split(" ")
        if lib not in archives
    ]
    for lib in archives + mir_archives + ["lib%s.so.%s" % (name, abi) for name in ["MLIR", "LLVM", "clang-cpp"]]:
        ctx.symlink(libdir + "/" + lib, "lib/" + lib)
    ctx.symlink("%s/clang/%s/include" % (libdir, abi.split(".")[0]), "lib/clang/include")
    ctx.file("BUILD.bazel", _BUILD.format(
        archives = ["lib/" + a for a in archives],
        mir_archives = ["lib/" + a for a in mir_archives],
        abi = abi,
        bindir = bindir,
    ))

system_llvm = repository_rule(_system_llvm, environ = ["LLVM_CONFIG"], configure = True)
