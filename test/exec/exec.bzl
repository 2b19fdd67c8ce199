"""A directory of lit tests that run the code they compile."""

load("//bazel:lit.bzl", "lit_test")

def exec_test(name, data = [], tools = [], **kwargs):
    """A lit_test with Lathe's compilers and simulator, %{run-arm}, %{run-gpu} and %{corpus}.

    Args:
      name: The target's name.
      data: Other files that the tests read.
      tools: Other programs that the tests run, such as lathe-translate for `.mir` files.
      **kwargs: Passed on to lit_test.
    """
    lit_test(
        name = name,
        data = data + ["//test/exec:harness"],
        tools = ["//tools/lathe-llc", "//tools/lathe-opt", "//tools/lathe-sim"] + tools,
        **kwargs
    )
