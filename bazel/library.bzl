"""The cc_library of sources that use MLIR, in Lathe or in a workspace that depends on it."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_USE_PCH = str(Label("//bazel:use_pch"))

def project_library(name, pch = "core", deps = [], copts = [], **kwargs):
    """A cc_library that sees LLVM's headers and compiles with a precompiled header.

    Args:
      name: The target's name.
      pch: "core" for MLIR's core, "llvm_dialect" for the LLVM dialect too, or None.
      deps: As in cc_library.
      copts: As in cc_library.
      **kwargs: Passed on to cc_library.
    """
    deps = deps + [Label("@llvm//:headers")]
    if pch:
        header = Label("//bazel:%s_pch" % pch)
        deps = deps + select({_USE_PCH: [header], "//conditions:default": []})

        # Without -module-file-deps, a changed precompiled header rebuilds nothing.
        flags = ["-include-pch", "$(execpath %s)" % header, "-Xclang", "-module-file-deps"]
        copts = copts + select({_USE_PCH: flags, "//conditions:default": []})
    cc_library(name = name, deps = deps, copts = copts, **kwargs)
