"""Installs the tools, the plugin, the libraries, their headers and the CMake package."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cmake_package
import graph


def get_version() -> str:
    [version] = re.findall(r'#define LATHE_VERSION "(.+)"', Path("support/Version.h").read_text())
    return str(version)


def _copy(source: Path, destination: Path, mode: int) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    destination.unlink(missing_ok=True)  # A program that is running cannot be overwritten.
    shutil.copyfile(source, destination)
    destination.chmod(mode)


def install(prefix: Path, bazel_flags: list[str]) -> None:
    built = graph.build(bazel_flags)
    for program in built.programs:
        if program.suffix == ".so":
            _copy(program, prefix / "lib" / program.name, 0o644)
            # It points into Bazel's output. The program that loads a plugin has MLIR loaded.
            subprocess.check_call(["patchelf", "--remove-rpath", prefix / "lib" / program.name])
        else:
            _copy(program, prefix / "bin" / program.name, 0o755)
    for library in built.libraries.values():
        if library.archive:
            _copy(library.archive, prefix / cmake_package.get_archive_path(library), 0o644)
    for name, source in built.includes.items():
        _copy(source, prefix / "include/lathe" / name, 0o644)
    cmake_package.write(built, get_version(), prefix)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run install", description=__doc__)
    parser.add_argument("prefix", type=Path)
    options, bazel_flags = parser.parse_known_args()
    install(options.prefix, bazel_flags)
    print(f"Installed Lathe {get_version()} in {options.prefix}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
