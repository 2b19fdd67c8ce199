"""Writes a .deb and a tarball of what `./run install` installs, into dist/."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

import llvm
from install import get_version, install


def _is_dynamic(program: Path) -> bool:
    return b"NEEDED" in subprocess.check_output([llvm.get_tool("llvm-readelf"), "-d", program])


def _find_shared_libraries(prefix: Path, work: Path) -> str:
    """The packages that the programs load, as a Depends field."""
    (work / "debian").mkdir()
    (work / "debian/control").touch()  # dpkg-shlibdeps insists on one.
    # It finds libLLVM by a link that belongs to the development package, which has no shlibs.
    major, minor, _ = llvm.ask("--version").split(".")
    (work / "debian/shlibs.local").write_text(f"libLLVM {major}.{minor} libllvm{major}\n")
    programs = filter(_is_dynamic, sorted([*prefix.glob("bin/*"), *prefix.glob("lib/*.so")]))
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", f"-l{llvm.ask('--libdir')}"]
    output = subprocess.check_output([*command, *map(str, programs)], cwd=work, text=True)
    return output.strip().removeprefix("shlibs:Depends=")


def _write_deb(root: Path, folder: Path) -> None:
    (root / "DEBIAN").mkdir()
    control = Template(Path(__file__).with_name("control.in").read_text()).substitute(
        version=get_version(),
        architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
        kibibytes=sum(file.stat().st_size for file in root.rglob("*")) // 1024,
        shared_libraries=_find_shared_libraries(root / "usr", root.parent),
        llvm=llvm.ask("--version").partition(".")[0],
    )
    (root / "DEBIAN/control").write_text(control)
    subprocess.check_call(["dpkg-deb", "--build", "--root-owner-group", "-Zzstd", root, folder])


def _write_tarball(root: Path, folder: Path) -> None:
    name = f"lathe-{get_version()}-linux-{os.uname().machine}"
    tarball = folder / f"{name}.tar.gz"
    flags = ["--owner=0", "--group=0", "--sort=name", f"--transform=s/^usr/{name}/"]
    subprocess.check_call(["tar", "-czf", tarball, *flags, "-C", root, "usr"])
    print(f"Wrote {tarball}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run package", description=__doc__)
    _, bazel_flags = parser.parse_known_args()
    folder = Path("dist")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        root = Path(work, "root")
        os.umask(0o022)  # The folders' modes go into the packages.
        install(root / "usr", bazel_flags)
        _write_tarball(root, folder)
        _write_deb(root, folder)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
