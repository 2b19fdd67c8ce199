"""The installed LLVM and MLIR that Lathe is built against."""

import os
import subprocess
from functools import cache
from pathlib import Path


@cache
def ask(option: str) -> str:
    config = os.environ.get("LLVM_CONFIG", "llvm-config-22")
    return subprocess.check_output([config, option], text=True).strip()


def get_tool(name: str) -> Path:
    return Path(ask("--bindir"), name)


def _list_symbols(archive: Path, *options: str) -> set[str]:
    command = [str(get_tool("llvm-nm")), "--just-symbol-name", "--quiet", *options, str(archive)]
    return set(subprocess.check_output(command, text=True).split())


@cache
def _get_mlir_definitions() -> dict[str, str]:
    """The library that defines each symbol. Of several with one template, any will do."""
    return {
        symbol: archive.stem.removeprefix("lib")
        for archive in sorted(Path(ask("--libdir")).glob("libMLIR*.a"), reverse=True)
        if "Test" not in archive.name
        for symbol in _list_symbols(archive, "--defined-only", "--extern-only")
        if "mlir" in symbol
    }


def find_mlir_libraries(archive: Path) -> set[str]:
    """The MLIR libraries that an archive calls. Bazel does not know: it offers lld all of them."""
    definitions = _get_mlir_definitions()
    wanted = _list_symbols(archive, "--undefined-only") - _list_symbols(archive, "--defined-only")
    return {definitions[symbol] for symbol in wanted if symbol in definitions}
