"""Checks of the workspaces that depend on Lathe."""

import re

from workspace import Bazel, CheckFailed, Release, open_bazel, require

_ARM_CONFIGS = ["--config=aarch64", "--config=armv7"]


def test_example(bazel: Bazel) -> None:
    """A target that is incompatible with the platform is skipped, so the passes are named."""
    runs = {config: ["pixels_test"] for config in _ARM_CONFIGS}
    for flags, tests in [("", ["saxpy_test", "scale_test"]), *runs.items()]:
        output = bazel("test", *flags.split(), "--nocache_test_results", "//...")
        for test in tests:
            require(re.search(rf"//:{test} +PASSED", output), f"{test} did not run:\n{output}")


def check_rules(release: Release) -> None:
    with open_bazel(release, release.copy_workspace("examples/bazel", "rules")) as bazel:
        test_example(bazel)


def check_cache(release: Release) -> None:
    def build(name: str) -> list[str]:
        """Returns the kinds of runner that Bazel reports, such as `local`."""
        with open_bazel(release, release.copy_workspace("examples/bazel", name)) as bazel:
            output = bazel("build", "//...") + bazel("build", _ARM_CONFIGS[0], "//...")
        summaries = re.findall(r"(?m)^INFO: \d+ process(?:es)?: (.*)\.$", output)
        return [runner for summary in summaries for runner in re.findall(r"\d+ ([^,]+)", summary)]

    build("cache")
    runners = set(build("some/where/else")) - {"internal"}
    require(runners and all(runner.endswith("cache hit") for runner in runners),
            f"the second workspace's actions came from: {', '.join(sorted(runners))}")


def check_reuse(release: Release) -> None:
    """Builds with the flags and in the folder that examples/bazel has for Lathe's tools.

    The two then have the same compile actions, so that the disk cache saves a whole build.
    """
    example = release.copy_workspace("examples/bazel", "reuse-flags")
    with open_bazel(release, example) as bazel:
        actions = bazel("aquery", "--include_commandline=false", "mnemonic(LatheCompile, //:scale)")
    suffix = re.search(r"bazel-out/\w+-opt(-exec[^/]*)/", actions)
    if not suffix:
        raise CheckFailed(f"the tools are not built for the execution platform:\n{actions}")
    # Bazel adds a -g0 to that platform's C flags and another to its C++ flags.
    flags = [f"--platform_suffix={suffix[1]}", "--incompatible_strict_action_env",
             "--noforce_pic", "--copt=-g0", "--copt=-fPIC", "--copt=-g0"]
    with open_bazel(release, release.copy_workspace("test/reuse", "reuse"), *flags) as bazel:
        # A library that is built for its own sake has everything below it compiled again, as PIC.
        bazel("test", "--nocache_test_results", "--build_tests_only", "//...")
