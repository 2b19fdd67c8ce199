"""lathe_code_object."""

load(":compile.bzl", "COMPILE_ATTRS", "IR_EXTENSIONS", "compile_kernel", "tool_attr")

LatheCodeObjectInfo = provider(
    "The outputs of a lathe_code_object.",
    fields = {"by_chip": "A dictionary from a chip's name to its code object"},
)

# Without internalising, clang keeps a second, callable copy of each kernel.
_OPENCL_FLAGS = ["-cl-std=CL2.0", "-nogpulib", "-mllvm=-amdgpu-internalize-symbols"]

def _code_object(ctx):
    by_chip = dict(zip(ctx.attr.chips, ctx.outputs.outs))
    for chip, out in by_chip.items():
        target = struct(triple = "amdgcn-amd-amdhsa", cpu = chip, features = [], clang_flags = _OPENCL_FLAGS, options = {})
        compile_kernel(ctx, ctx.file.src, out, target, ctx.executable._lld, ctx.files._lld_files)
    return [
        DefaultInfo(files = depset(ctx.outputs.outs), runfiles = ctx.runfiles(ctx.outputs.outs)),
        LatheCodeObjectInfo(by_chip = by_chip),
    ]

_lathe_code_object = rule(
    _code_object,
    attrs = dict(
        COMPILE_ATTRS,
        src = attr.label(allow_single_file = IR_EXTENSIONS + [".cl"], mandatory = True),
        chips = attr.string_list(allow_empty = False),
        outs = attr.output_list(),
        _lld = tool_attr("@llvm//:bin/ld.lld"),
        _lld_files = attr.label(default = "@llvm//:lld_files", cfg = "exec"),
    ),
)

def lathe_code_object(name, src, chips, **kwargs):
    """Compiles a file to an AMDGPU code object for each chip, as NAME.CHIP.hsaco.

    Args:
      name: The target's name.
      src: MLIR, LLVM IR or OpenCL C.
      chips: Names such as "gfx942".
      **kwargs: The attributes that docs/bazel.md lists, and common ones.
    """
    outs = ["%s.%s.hsaco" % (name, chip) for chip in chips]
    _lathe_code_object(name = name, src = src, chips = chips, outs = outs, **kwargs)
