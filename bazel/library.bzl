"""The cc_library of this project's own sources."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def project_library(name, pch = "core", deps = [], copts = [], **kwargs):
    """A cc_library that sees LLVM's headers and compiles with a precompiled header.

    Args:
      name: The target's name.
      pch: "core" for MLIR's core, "llvm_dialect" for the LLVM dialect too, or None.
      deps: As in cc_library.
      copts: As in cc_library.
      **kwargs: Passed on to cc_library.
    """
    deps = deps + ["@llvm//:headers"]
    if pch:
        header = "//bazel:%s_pch" % pch
        deps = deps + select({"//bazel:use_pch": [header], "//conditions:default": []})

        # Without -module-file-deps, a changed precompiled header rebuilds nothing.
        flags = ["-include-pch", "$(execpath %s)" % header, "-Xclang", "-module-file-deps"]
        copts = copts + select({"//bazel:use_pch": flags, "//conditions:default": []})
    cc_library(name = name, deps = deps, copts = copts, **kwargs)
