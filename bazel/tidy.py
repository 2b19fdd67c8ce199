"""Runs clang-tidy, except on what has passed before: the same text, headers, flags and checks."""

import functools
import hashlib
import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

import compile_commands
from compile_commands import Entry

Result = subprocess.CompletedProcess[str]

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PLUGIN = ROOT / "bazel/TidyScope.cpp"
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("LATHE_TIDY_CACHE") or USER_CACHE / "lathe/tidy").absolute()


def run(command: list[str], folder: str = ".") -> Result:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def hash_words(words: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(words).encode()).hexdigest()


@functools.cache
def hash_file(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def find_package(file: Path) -> str:
    folder = next(parent for parent in file.parents if (parent / "BUILD.bazel").exists())
    return f"//{'/'.join(folder.parts)}:all"


def get_plugin_entry() -> Entry:
    """Bazel does not build the plugin, so that only the linter needs clang's headers."""
    headers = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    flags = ["-std=c++17", "-fno-exceptions", "-DNDEBUG", "-fPIC", "-isystem", headers]
    arguments = ["clang++-22", *flags, str(PLUGIN.relative_to(ROOT))]
    return {"directory": str(ROOT), "file": str(PLUGIN), "arguments": arguments}


def build_plugin(version: str) -> Path:
    library = CACHE / f"{hash_words([version, hash_file(PLUGIN)])}.so"
    if not library.exists():
        partial = library.with_suffix(f".{os.getpid()}")
        command = [*get_plugin_entry()["arguments"], "-shared", "-o", str(partial)]
        subprocess.check_call(command, cwd=ROOT)
        partial.replace(library)
    return library


def hash_inputs(entry: Entry) -> str | None:
    """Covers the flags and every file that is read. None if the preprocessor fails."""
    arguments = entry["arguments"]
    words, command = iter(arguments), []
    for word in words:
        if word in ("-o", "-MF"):
            next(words)
        elif word not in ("-c", "-MD"):
            command.append(word)
    rule = run([*command, "-M", "-w"], entry["directory"])
    if rule.returncode != 0:
        return None
    names = shlex.split(rule.stdout.replace("\\\n", " "))[1:]
    # This is how the precompiled headers name the folder that the compiler runs in.
    files = (Path(entry["directory"], name.removeprefix("/proc/self/cwd/")) for name in names)
    return hash_words([*arguments, *map(hash_file, files)])


class Tidy:
    def __init__(self, sources: list[Path], database: str) -> None:
        """Prepares to check `sources`, with the empty folder `database` to work in."""
        packages = {find_package(file) for file in sources if file.absolute() != PLUGIN}
        entries = compile_commands.get_commands(sorted(packages)) if packages else []
        entries.append(get_plugin_entry())
        self.planted = Path(database, "Planted.cpp")
        planted = str(self.planted)
        entries.append({"directory": database, "file": planted, "arguments": ["clang++", planted]})
        compile_commands.write(entries, database)
        self.entries = {entry["file"]: entry for entry in entries}

        CACHE.mkdir(parents=True, exist_ok=True)
        version = subprocess.check_output(["clang-22", "--version"], text=True)
        self.setup = [version, *map(hash_file, (CONFIG, PLUGIN, Path(__file__)))]
        # It works in Bazel's execution root, where it would find no configuration.
        options = [f"--config-file={CONFIG}", f"--load={build_plugin(version)}", "--quiet"]
        self.command = ["clang-tidy-22", *options, "-p", database]

    def check_itself(self) -> Result:
        """Fails unless clang-tidy finds a planted fault: a broken setup would pass everything."""
        self.planted.write_text("int *planted = 0;\n")
        result = run([*self.command, str(self.planted)])
        status = int(result.returncode == 0 or "modernize-use-nullptr" not in result.stdout)
        return subprocess.CompletedProcess(result.args, status, f"missed a fault\n{result.stdout}")

    def check(self, source: Path) -> Result:
        file = str(source.absolute())
        command = [*self.command, file]
        if file not in self.entries:
            return subprocess.CompletedProcess(command, 1, "no Bazel target compiles this file")
        inputs = hash_inputs(self.entries[file])
        if inputs is None:
            return run(command)
        passed = CACHE / hash_words([*self.setup, inputs])
        if passed.exists():
            return subprocess.CompletedProcess(command, 0, "")
        result = run(command)
        if result.returncode == 0:
            passed.touch()
        return result
