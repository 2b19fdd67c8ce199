"""Runs lathe-tblgen on instruction tables."""

load(":tblgen.bzl", "tblgen")

_TOOL = Label("//tools/lathe-tblgen")
_CLASSES = Label("//dialects/mach:td_files")

def machine_enums(name, src, namespace, out, deps = [], **kwargs):
    """Generates the `Bank` and `Feature` enumerations that a machine's dialects share.

    Args:
      name: The target's name, for a cc_library's deps.
      src: The .td file that defines the banks and features.
      namespace: The C++ namespace of the enumerations.
      out: The header to write.
      deps: The .td files that src includes.
      **kwargs: Common attributes.
    """
    flags = "--gen-machine-enums --namespace=" + namespace
    tblgen(name, src, {out: flags}, tool = _TOOL, deps = deps + [_CLASSES], **kwargs)

def instruction_table(name, src, dialect, namespace, deps = [], **kwargs):
    """Generates Opcodes.h.inc and Table.cpp.inc.

    The first declares `Opcode`, `Variant`, `Field`, `Trait` and `table`; the second defines `table`.

    Args:
      name: The target's name, for a cc_library's deps.
      src: The .td file that defines the instructions.
      dialect: The prefix of the ops' names.
      namespace: The C++ namespace of the declarations.
      deps: The .td files that src includes.
      **kwargs: Common attributes.
    """
    flags = " --dialect=%s --namespace=%s" % (dialect, namespace)
    outs = {"Opcodes.h.inc": "--gen-opcodes" + flags, "Table.cpp.inc": "--gen-table" + flags}
    tblgen(name, src, outs, tool = _TOOL, deps = deps + [_CLASSES], **kwargs)
