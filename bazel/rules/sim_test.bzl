"""lathe_sim_test."""

load(":code_object.bzl", "LatheCodeObjectInfo")
load(":compile.bzl", "tool_attr")

_BUFFER = "buf:"

def _quote(word):
    return "'%s'" % word.replace("'", "'\\''")

def _get_runfile(file):
    return _quote("./" + file.short_path)

def _get_copy(index):
    return '"$TEST_TMPDIR/%s"' % index

def _get_only_file(target):
    files = target.files.to_list()
    if len(files) != 1:
        fail("%s must be one file" % target.label)
    return files[0]

def _sim_test(ctx):
    files = [_get_only_file(target) for target in ctx.attr.files]
    flags = ["--kernel", _quote(ctx.attr.kernel)]
    flags += ["--grid", ",".join([str(n) for n in ctx.attr.grid])]
    flags += ["--block", ",".join([str(n) for n in ctx.attr.block])]
    flags += [_quote(flag) for flag in ctx.attr.sim_flags]
    buffers = []
    for argument in ctx.attr.arguments:
        if argument.startswith(_BUFFER):
            buffers.append(argument[len(_BUFFER):])
            flags += ["--arg", _BUFFER + _get_copy(buffers[-1])]
        else:
            flags += ["--arg", _quote(argument)]

    by_chip = ctx.attr.code_object[LatheCodeObjectInfo].by_chip
    lines = ["#!/bin/sh", "set -e"]
    for chip, code_object in by_chip.items():
        lines.append("echo Running on " + _quote(chip))

        # The simulator writes results back to the buffers' files, so each run gets copies.
        lines += ["cat %s >%s" % (_get_runfile(files[int(index)]), _get_copy(index)) for index in buffers]
        lines.append(" ".join([_get_runfile(ctx.executable._sim), _get_runfile(code_object)] + flags + ['"$@"']))
        lines += ["cmp %s %s" % (_get_copy(index), _get_runfile(files[int(want)])) for index, want in ctx.attr.expected.items()]
        if ctx.attr.checker:
            lines.append(" ".join([_get_runfile(ctx.executable.checker)] + [_get_copy(index) for index in buffers]))
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "\n".join(lines) + "\n", is_executable = True)

    runfiles = ctx.runfiles(files + by_chip.values() + [ctx.executable._sim])
    if ctx.attr.checker:
        runfiles = runfiles.merge(ctx.runfiles([ctx.executable.checker]))
        runfiles = runfiles.merge(ctx.attr.checker[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

# In `arguments` and `expected`, a file is its index in `files`.
_lathe_sim_test = rule(
    _sim_test,
    test = True,
    attrs = {
        "arguments": attr.string_list(),
        "block": attr.int_list(mandatory = True, allow_empty = False),
        "checker": attr.label(executable = True, allow_files = True, cfg = "exec"),
        "code_object": attr.label(mandatory = True, providers = [LatheCodeObjectInfo]),
        "expected": attr.string_dict(),
        "files": attr.label_list(allow_files = True),
        "grid": attr.int_list(default = [1], allow_empty = False),
        "kernel": attr.string(mandatory = True),
        "sim_flags": attr.string_list(),
        "_sim": tool_attr("@lathe_tools//:lathe-sim"),
    },
)

def lathe_sim_test(name, arguments = [], expected = {}, size = "small", **kwargs):
    """Runs a kernel on lathe-sim for each chip of a lathe_code_object, and checks its buffers.

    Args:
      name: The target's name.
      arguments: The kernel's, as lathe-sim's --arg takes them, but with a label after "buf:".
      expected: From a buffer's label to that of a file with the bytes that it must end with.
      size: As in any test rule.
      **kwargs: The attributes that docs/bazel.md lists, and common ones.
    """
    buffers = [argument[len(_BUFFER):] for argument in arguments if argument.startswith(_BUFFER)]
    for buffer in expected:
        if buffer not in buffers:
            fail("`expected` names '%s', but there is no argument '%s%s'" % (buffer, _BUFFER, buffer))
    files = depset(buffers + expected.values()).to_list()
    index = {file: str(position) for position, file in enumerate(files)}
    _lathe_sim_test(
        name = name,
        files = files,
        arguments = [_BUFFER + index[a[len(_BUFFER):]] if a.startswith(_BUFFER) else a for a in arguments],
        expected = {index[buffer]: index[want] for buffer, want in expected.items()},
        size = size,
        **kwargs
    )
