"""The actions that take one source file to an object or a code object.

Every path is relative and every tool is an input, so an action is the same in any workspace.
"""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

def tool_attr(label):
    """A program for the machine that builds, whatever the kernels are built for."""
    return attr.label(default = label, allow_single_file = True, executable = True, cfg = "exec")

IR_EXTENSIONS = [".mlir", ".ll", ".bc"]

COMPILE_ATTRS = {
    "bare_pointers": attr.bool(),
    "bitcode_libraries": attr.label_list(allow_files = [".bc"]),
    "copts": attr.string_list(),
    "deps": attr.label_list(providers = [CcInfo]),
    "hdrs": attr.label_list(allow_files = True),
    "max_registers": attr.string(),
    "target_features": attr.string_list(),
    "_clang": tool_attr("@llvm//:bin/clang"),
    "_clang_files": attr.label(default = "@llvm//:clang_files", cfg = "exec"),
    "_llc": tool_attr("@lathe_tools//:lathe-llc"),
    "_opt": tool_attr("@lathe_tools//:lathe-opt"),
}

def _run_clang(ctx, src, out, target):
    headers = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    own_roots = [ctx.label.workspace_root or ".", ctx.bin_dir.path + "/" + ctx.label.workspace_root]
    args = ctx.actions.args()
    args.add_all(["--no-default-config", "-nostdlibinc", "-ffile-compilation-dir=.", "-O3"])
    args.add_all(["-Werror=date-time", "-c", "-emit-llvm", "--target=" + target.triple])
    args.add("-resource-dir", ctx.attr._clang_files.label.workspace_root + "/lib/clang")
    args.add_all([target.cpu] if target.cpu else [], format_each = "-mcpu=%s")
    args.add_all(target.clang_flags)
    for feature in ctx.attr.target_features:
        args.add_all(["-Xclang", "-target-feature", "-Xclang", feature])

    # Linked here and not by Lathe, a library's functions are inlined and optimised with the kernel.
    for library in ctx.files.bitcode_libraries:
        args.add_all(["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library])
    args.add_all(depset(own_roots, transitive = [headers.quote_includes]), before_each = "-iquote")
    args.add_all(headers.includes, before_each = "-I")
    args.add_all(headers.system_includes, before_each = "-isystem")
    args.add_all(headers.defines, before_each = "-D")
    args.add_all(ctx.attr.copts + [src, "-o", out])
    ctx.actions.run(
        executable = ctx.executable._clang,
        arguments = [args],
        inputs = depset([src] + ctx.files.hdrs + ctx.files.bitcode_libraries, transitive = [headers.headers]),
        tools = ctx.files._clang_files,
        outputs = [out],
        mnemonic = "LatheClang",
        progress_message = "Compiling %s to LLVM IR for %s" % (src.short_path, target.cpu or target.triple),
    )

# lathe-llc's flag for each option of --lathe-compile whose name differs.
_LLC_FLAGS = {"cpu": "mcpu", "features": "mattr", "triple": "mtriple"}

def compile_kernel(ctx, src, out, target, linker = None, linker_files = []):
    """Compiles a file with the settings of COMPILE_ATTRS.

    Args:
      ctx: The rule's context.
      src: MLIR, LLVM IR or a source for clang.
      out: The file to write.
      target: A struct of `triple`, `cpu`, `features`, `clang_flags` and further Lathe `options`.
      linker: ld.lld for a code object, or None for an object.
      linker_files: What the linker reads when it runs.
    """
    input, libraries = src, ctx.files.bitcode_libraries
    if "." + src.extension not in IR_EXTENSIONS:
        input, libraries = ctx.actions.declare_file(out.basename + ".bc", sibling = out), []
        _run_clang(ctx, src, input, target)

    options = dict(target.options, **{
        "cpu": target.cpu,
        "features": ",".join(target.features + ctx.attr.target_features),
        "link": ",".join([library.path for library in libraries]),
        "max-registers": ctx.attr.max_registers,
        "triple": target.triple,
    })
    options = [(name, value) for name, value in options.items() if value]
    kind = "hsaco" if linker else "obj"
    llc_flags = ["--%s=%s" % (_LLC_FLAGS.get(name, name), value) for name, value in options if name != "link"]

    # Only lathe-llc reads LLVM IR, and only lathe-opt links.
    if libraries and input.extension != "mlir":
        input = ctx.actions.declare_file(out.basename + ".mlir", sibling = out)
        ctx.actions.run(
            executable = ctx.executable._llc,
            arguments = llc_flags + ["--stop-after=lathe-set-target", src.path, "-o", input.path],
            inputs = [src],
            outputs = [input],
            mnemonic = "LatheImport",
        )
    if input.extension == "mlir":
        tool = ctx.executable._opt
        options += [("bare-pointers", "true")] if ctx.attr.bare_pointers else []
        flags = ["--lathe-compile=" + " ".join(["%s=%s" % option for option in options]), "--emit=" + kind]
    else:
        tool = ctx.executable._llc
        flags = llc_flags + ["--filetype=" + kind]
    ctx.actions.run(
        executable = tool,
        arguments = flags + [input.path, "-o", out.path],
        env = {"PATH": linker.dirname} if linker else {},
        inputs = [input] + libraries,
        tools = [linker] + linker_files if linker else [],
        outputs = [out],
        mnemonic = "LatheCompile",
        progress_message = "Compiling %s for %s" % (src.short_path, target.cpu or target.triple),
    )
