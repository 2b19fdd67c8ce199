"""Checks that Lathe and its rules work with a newer Bazel than Debian's."""

import shutil
from pathlib import Path

from dependents import test_example
from workspace import Release, open_bazel, require, run

_VERSION = "7.7.1"


def _install_bazel(release: Release) -> tuple[str, ...]:
    require(shutil.which("micromamba"), f"micromamba is needed, to install Bazel {_VERSION}")
    prefix = release.scratch / "conda"
    run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", f"bazel={_VERSION}")
    # Not through `micromamba run`, which waits for Bazel's server to end.
    return ("env", f"JAVA_HOME={prefix}/lib/jvm", f"{prefix}/bin/bazel")


def check_bazel7(release: Release) -> None:
    program = _install_bazel(release)
    require(_VERSION in run(*program, "--version"), f"the installed Bazel is not {_VERSION}")
    clone, tools = release.clone("bazel7"), release.scratch / "bazel7-tools"
    with open_bazel(release, clone, "--config=workspace", program=program) as bazel:
        bazel("build", "--", "//...", "-//test/...")
        (tools / "bin").mkdir(parents=True)
        for tool in ("lathe-llc", "lathe-opt", "lathe-sim"):
            shutil.copy(Path(clone, "bazel-bin/tools", tool, tool), tools / "bin")

    example = release.copy_workspace("examples/bazel", "bazel7-rules")
    flags = ("--config=workspace", f"--repo_env=LATHE_PREFIX={tools}")
    with open_bazel(release, example, *flags, program=program) as bazel:
        test_example(bazel)
