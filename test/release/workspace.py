"""Runs commands and Bazel in folders outside the checkout."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class CheckFailed(Exception):
    pass


def run(*words: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """Returns standard output and standard error together."""
    command = [str(word) for word in words]
    result = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, text=True,
                            errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        tail = "\n".join(result.stdout.splitlines()[-60:])
        raise CheckFailed(f"{shlex.join(command)} ended with status {result.returncode}:\n{tail}")
    return result.stdout


def require(condition: object, problem: str) -> None:
    if not condition:
        raise CheckFailed(problem)


@dataclass
class Release:
    """What is checked, and where."""

    checkout: Path
    commit: str
    scratch: Path
    disk_cache: Path

    def clone(self, name: str) -> Path:
        folder = self.scratch / name
        run("git", "clone", "--no-checkout", self.checkout, folder)
        run("git", "checkout", "--detach", self.commit, cwd=folder)
        return folder

    def copy(self, path: str, name: str) -> Path:
        """A folder of the commit, with nothing of Lathe's around it."""
        folder = self.scratch / name
        folder.mkdir(parents=True)
        archive = folder.with_suffix(".tar")
        run("git", "archive", "-o", archive, f"{self.commit}:{path}", cwd=self.checkout)
        shutil.unpack_archive(archive, folder)
        return folder

    def copy_workspace(self, path: str, name: str) -> Path:
        """A copy of one of the dependent workspaces that fetches Lathe with git_repository."""
        folder = self.copy(path, name)
        fetch = (
            'load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")\n'
            f'git_repository(name = "lathe", remote = "{self.checkout.as_uri()}",'
            f' commit = "{self.commit}")'
        )
        text = (folder / "WORKSPACE").read_text()
        text, count = re.subn(r'(?m)^local_repository\(\s*name = "lathe",[^)]*\)', fetch, text)
        require(count == 1, f"{path}/WORKSPACE does not name Lathe by local_repository")
        (folder / "WORKSPACE").write_text(text)
        return folder


@dataclass
class Bazel:
    folder: Path
    program: list[str]
    flags: list[str]

    def __call__(self, command: str, *words: str) -> str:
        output = run(*self.program, command, *self.flags, *words, cwd=self.folder)
        for summary in re.findall(r"(?m)^INFO: (\d+ process.*)", output):
            print(f"  bazel {command} {' '.join(words)}: {summary}", flush=True)
        return output


@contextmanager
def open_bazel(release: Release, folder: Path, *flags: str,
               program: tuple[str, ...] = ("bazel",)) -> Iterator[Bazel]:
    """Bazel with the shared disk cache. Its server and its outputs go when it is done."""
    try:
        yield Bazel(folder, list(program), [f"--disk_cache={release.disk_cache}", *flags])
    finally:
        run(*program, "clean", "--expunge", *flags, cwd=folder)
