"""The repository @lathe_tools: the programs that the rules run, from source or as installed."""

_TOOLS = ["lathe-llc", "lathe-opt", "lathe-sim"]

_ALIAS = 'alias(name = "%s", actual = "%s", visibility = ["//visibility:public"])\n'

def _get_source_label(tool):
    label = str(Label("//tools/" + tool))

    # Bazel 4 leaves out the "@" of the main repository.
    return label if label.startswith("@") else "@" + label

def _link_installed(ctx, prefix, tool):
    path = "bin/" + tool
    if not prefix.startswith("/") or not ctx.path(prefix + "/" + path).exists:
        fail("LATHE_PREFIX must be the absolute path of a folder with %s, not '%s'" % (path, prefix))
    ctx.symlink(prefix + "/" + path, path)
    return path

def _lathe_tools(ctx):
    prefix = ctx.os.environ.get("LATHE_PREFIX")
    ctx.file("BUILD.bazel", "".join([
        _ALIAS % (tool, _link_installed(ctx, prefix, tool) if prefix else _get_source_label(tool))
        for tool in _TOOLS
    ]))

lathe_tools = repository_rule(_lathe_tools, environ = ["LATHE_PREFIX"], local = True)
