"""A directory of lit tests that run the code they compile."""

load("//bazel:lit.bzl", "lit_test")

def exec_test(name, data = [], **kwargs):
    """A lit_test with all of Lathe's tools, %{run-arm}, %{run-gpu} and %{corpus}.

    Args:
      name: The target's name.
      data: Other files that the tests read.
      **kwargs: Passed on to lit_test.
    """
    lit_test(
        name = name,
        data = data + ["//test/exec:harness"],
        tools = ["//tools/lathe-llc", "//tools/lathe-opt", "//tools/lathe-sim"],
        **kwargs
    )
