"""A libFuzzer program."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "project_library")

def fuzzer(name, src, deps = [], llvm = "@llvm//:static"):
    """Declares the program fuzz-NAME, which needs --config=asan.

    `//...` leaves the program out but compiles its source, which so keeps in step with Lathe.

    Args:
      name: What `./run fuzz --only` calls it.
      src: The file that defines `testInput`.
      deps: The libraries that it tests.
      llvm: LLVM's libraries.
    """
    project_library(name = name, srcs = [src], deps = deps + [":harness"], alwayslink = True)
    cc_binary(
        name = "fuzz-" + name,
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = [name, llvm],
    )
