"""Generates the reference pages from the .td files that a program is built from."""

_TableGenInfo = provider("The runs of TableGen below a target.", fields = ["runs", "files"])

def _find_tablegen(_target, ctx):
    below = [dep[_TableGenInfo] for dep in getattr(ctx.rule.attr, "deps", []) if _TableGenInfo in dep]
    runs, files = [], []
    if ctx.rule.kind == "_tblgen_rule":
        runs = [ctx.rule.file.src.path + " " + flags for flags in ctx.rule.attr.flags]
        files = [ctx.rule.file.src] + ctx.rule.files.deps
    return [_TableGenInfo(
        runs = depset(runs, transitive = [info.runs for info in below]),
        files = depset(files, transitive = [info.files for info in below]),
    )]

_tablegen_runs = aspect(_find_tablegen, attr_aspects = ["deps"])

def _reference_pages(ctx):
    found = ctx.attr.program[_TableGenInfo]
    folder = ctx.actions.declare_directory(ctx.label.name)
    arguments = ctx.actions.args()
    arguments.add_all(["-B", ctx.file._writer, "--out", folder.path])
    arguments.add("--llvm-tblgen", ctx.file._llvm_tblgen)
    arguments.add("--mlir-tblgen", ctx.file._mlir_tblgen)
    arguments.add("--list-chips", ctx.file._list_chips)
    arguments.add("--include", ctx.attr._mlir_td.label.workspace_root + "/include")
    arguments.add_all(found.runs)
    tools = [ctx.file._llvm_tblgen, ctx.file._mlir_tblgen, ctx.file._list_chips]
    ctx.actions.run_shell(
        command = 'python3 "$@"',
        arguments = [arguments],
        inputs = depset(tools + ctx.files._sources + ctx.files._mlir_td, transitive = [found.files]),
        outputs = [folder],
        use_default_shell_env = True,
        mnemonic = "ReferencePages",
    )
    return [DefaultInfo(files = depset([folder]))]

reference_pages = rule(
    _reference_pages,
    doc = "A folder of pages on every dialect and pass in `program`, which is not itself built.",
    attrs = {
        "program": attr.label(mandatory = True, aspects = [_tablegen_runs]),
        "_list_chips": attr.label(default = "//bazel/docgen:list-chips", allow_single_file = True),
        "_llvm_tblgen": attr.label(default = "@llvm//:bin/llvm-tblgen", allow_single_file = True),
        "_mlir_tblgen": attr.label(default = "@llvm//:bin/mlir-tblgen", allow_single_file = True),
        "_mlir_td": attr.label(default = "@llvm//:td_files"),
        "_sources": attr.label(default = "//bazel/docgen:sources"),
        "_writer": attr.label(default = "//bazel/docgen:write_pages.py", allow_single_file = True),
    },
)
