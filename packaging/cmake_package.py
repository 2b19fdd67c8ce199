"""Writes what find_package(Lathe) reads."""

from pathlib import Path
from string import Template

import llvm
from graph import Graph, Library

_TEMPLATES = Path(__file__).parent


class _CMakeTemplate(Template):
    delimiter = "@"


def _get_name(library: Library) -> str:
    """//dialects/gcn is GcnDialect, //passes/spill SpillPasses, and mach:patterns MachPatterns."""
    package, target = library.label.removeprefix("//").split(":")
    layer, _, folder = package.rpartition("/")
    if package == "capi" and target == folder:
        return "CAPI"
    if not library.is_public:
        words = ["private", layer, folder, target if target != folder else ""]
    elif target != folder:
        words = [folder, target]
    elif folder == "pipelines":
        words = [folder]
    else:
        words = [folder, {"dialects": "dialect", "passes": "passes"}.get(layer, "")]
    return "".join(part.capitalize() for word in words for part in word.split("_"))


def get_archive_path(library: Library) -> str:
    return f"{'lib' if library.is_public else 'lib/lathe'}/libLathe{_get_name(library)}.a"


def _declare(library: Library, graph: Graph) -> str:
    # Any header may use MLIR's core inline, and the C API takes contexts that its caller makes.
    mlir = {"MLIRCAPIIR" if _get_name(library) == "CAPI" else "MLIRIR"}
    archive = ""
    if library.archive:
        mlir |= llvm.find_mlir_libraries(library.archive)
        archive = get_archive_path(library)
    deps = [f"Lathe::{_get_name(graph.libraries[dep])}" for dep in library.deps]
    links = "".join(f"\n  {link}" for link in deps + sorted(mlir))
    return f'_lathe_import_library(Lathe::{_get_name(library)} "{archive}"{links})\n'


def write(graph: Graph, version: str, prefix: Path) -> None:
    targets = [_declare(library, graph) for _, library in sorted(graph.libraries.items())]
    targets += [
        f"_lathe_import_tool({program.name})\n"
        for program in graph.programs
        if program.suffix != ".so"
    ]
    values = {
        "version": version,
        "series": version.rpartition(".")[0],
        "mlir_series": llvm.ask("--version").rpartition(".")[0],
        "mlir_folder": str(Path(llvm.ask("--cmakedir")).with_name("mlir")),
    }
    folder = prefix / "lib/cmake/Lathe"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "LatheTargets.cmake").write_text("".join(targets))
    for template in _TEMPLATES.glob("*.cmake.in"):
        (folder / template.stem).write_text(_CMakeTemplate(template.read_text()).substitute(values))
