"""Finding kernels and reading their manifests and references."""

import runpy
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .data import Argument, Rng
from .targets import TARGETS
from .tools import CorpusError


@dataclass(frozen=True)
class Case:
    """One kernel. Its folder's name is also the name of its entry point."""

    folder: Path
    description: str
    source: str
    targets: list[str]
    seed: int
    grid: list[int] | None = None
    block: list[int] | None = None
    pipeline: list[str] | None = None

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def kind(self) -> str:
        return self.folder.parent.name

    @cached_property
    def arguments(self) -> list[Argument]:
        module = runpy.run_path(str(self.folder / "reference.py"))
        return list(module["arguments"](Rng(self.seed)))


def _load(folder: Path) -> Case:
    manifest = folder / "manifest.toml"
    try:
        case = Case(folder, **tomllib.loads(manifest.read_text()))
    except (OSError, TypeError, tomllib.TOMLDecodeError) as error:
        raise CorpusError(f"{manifest}: {error}") from error
    for name in case.targets:
        if name not in TARGETS or TARGETS[name].kind != case.kind:
            raise CorpusError(f"{manifest}: '{name}' is not a {case.kind} target")
    if case.kind == "gcn" and not (case.grid and case.block):
        raise CorpusError(f"{manifest}: a gcn kernel needs 'grid' and 'block'")
    return case


def discover(root: Path) -> list[Case]:
    folders = [path for kind in ("gcn", "neon") for path in sorted(root.glob(f"{kind}/*"))]
    return [_load(folder) for folder in folders if folder.is_dir()]


def read_list(path: Path, cases: list[Case]) -> set[tuple[str, str]]:
    """Reads lines of the form `KERNEL TARGET...` as pairs of names. `#` starts a comment."""
    try:
        rows = [line.partition("#")[0].split() for line in path.read_text().splitlines()]
    except OSError as error:
        raise CorpusError(str(error)) from error
    listed = {(row[0], target) for row in rows for target in row[1:]}
    known = {(case.name, target) for case in cases for target in case.targets}
    for kernel, target in sorted(listed - known):
        raise CorpusError(f"{path}: there is no kernel '{kernel}' for {target}")
    return listed
