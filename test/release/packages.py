"""Checks the .deb and the tarball, after the clone that they were made from is gone."""

import os
import re
import shutil
import struct
from pathlib import Path

from workspace import Release, open_bazel, require, run

_TOOLS = ["lathe-llc", "lathe-lsp-server", "lathe-opt", "lathe-sim", "lathe-tblgen",
          "lathe-translate"]


def _make_packages(release: Release, folder: Path) -> list[str]:
    """Returns the folders that nothing installed may name."""
    clone = release.clone("packaged-clone")
    with open_bazel(release, clone) as bazel:
        run("./run", "package", *bazel.flags, cwd=clone)
        outputs = (clone / "bazel-out").resolve().parents[2]
    shutil.move(clone / "dist", folder)
    shutil.rmtree(clone)
    return [str(clone), str(outputs), f"{release.checkout}/"]


def _check_contents(prefix: Path, forbidden: list[str]) -> None:
    for file in prefix.rglob("*"):
        require(not file.is_symlink(), f"{file} is a link")
        contents = file.read_bytes() if file.is_file() else b""
        for folder in forbidden:
            require(folder.encode() not in contents, f"{file} names {folder}")
        if contents.startswith(b"\x7fELF"):
            require(not re.search("RPATH|RUNPATH", run("llvm-readelf-22", "--dynamic", file)),
                    f"{file} has a run path")
    for tool in _TOOLS:
        run(prefix / "bin" / tool, "--version")


def _check_kernel(prefix: Path, code_object: Path) -> None:
    """Runs examples/bazel's `scale`."""
    data = code_object.with_suffix(".bin")
    data.write_bytes(struct.pack("<256f", *range(256)))
    run(prefix / "bin/lathe-sim", code_object, "--kernel=scale", "--grid=1", "--block=256",
        "--arg", f"buf:{data}", "--arg", "f32:3")
    require(data.read_bytes() == struct.pack("<256f", *range(0, 768, 3)),
            f"{code_object.name} gives wrong results")


def _check_tools(prefix: Path, examples: Path) -> None:
    source, work = examples / "bazel/scale.mlir", examples.parent
    options = "triple=amdgcn-amd-amdhsa cpu=gfx942 bare-pointers=true"
    run(prefix / "bin/lathe-opt", source, f"--lathe-compile={options}", "--emit=hsaco",
        "-o", work / "opt.hsaco")
    _check_kernel(prefix, work / "opt.hsaco")

    plugin = prefix / "lib/libLathePlugin.so"
    run("mlir-opt-22", source, f"--load-dialect-plugin={plugin}", f"--load-pass-plugin={plugin}",
        f"--pass-pipeline=builtin.module(lathe-compile{{{options}}})", "-o", work / "final.mlir")
    run(prefix / "bin/lathe-llc", work / "final.mlir", "-filetype=hsaco", "-o", work / "llc.hsaco")
    _check_kernel(prefix, work / "llc.hsaco")


def _check_includes(prefix: Path, work: Path) -> None:
    """Whatever an installed header or table includes is installed too."""
    root = prefix / "include/lathe"
    llvm = run("llvm-config-22", "--includedir").strip()
    headers = sorted(root.rglob("*.h"))
    (work / "all.cpp").write_text("".join(f'#include "{header}"\n' for header in headers))
    run("g++", "-std=c++17", "-fsyntax-only", "-I", root, "-isystem", llvm, work / "all.cpp")
    run(prefix / "bin/lathe-tblgen", "--gen-opcodes", "--dialect=gcn", "--namespace=lathe::gcn",
        "-I", root, root / "dialects/gcn/tables/All.td", "-o", os.devnull)
    run("mlir-tblgen-22", "--gen-op-decls", "-I", root, "-I", llvm,
        root / "dialects/gcn/Regions.td", "-o", os.devnull)


def _check_cmake(prefix: Path, examples: Path) -> None:
    build = examples.parent / "cmake-build"
    run("cmake", "-S", examples / "cmake", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build, "--parallel", "2")
    for program, checks in (("build-gcn", "cmake/build-gcn.test"), ("compile", "capi/compile.c")):
        (build / "output").write_text(run(build / program))
        run("FileCheck-22", examples / checks, "--input-file", build / "output")


def check_package(release: Release) -> None:
    work = release.scratch / "package"
    forbidden = _make_packages(release, work)
    [deb], [tarball] = work.glob("*.deb"), work.glob("*.tar.gz")
    run("apt-get", "install", "--simulate", deb)
    run("dpkg-deb", "--extract", deb, work / "root")
    prefix = work / "root/usr"
    shutil.unpack_archive(tarball, work)
    run("diff", "--recursive", prefix, work / tarball.name.removesuffix(".tar.gz"))

    examples = release.copy("examples", "package/examples")
    _check_contents(prefix, forbidden)
    _check_tools(prefix, examples)
    _check_includes(prefix, work)
    _check_cmake(prefix, examples)
