"""usage: names.py LATHE-LLC FLAGS...

Gives odd names to symbols, sections, groups, kernels, arguments and source files. The object and
the reports must hold them exactly, and the code must be the same as with plain names.
"""

import json
import re
import struct
import subprocess
import sys
from pathlib import Path

NAMES = [
    *"""функция 核 a"b a\\b a\\ a\\n a'b a:b #a a;b a//b /*a a@b a@plt @a a,b a=b %a a+1 $a $d
    1a 123 0x10 1f 1e5 v0 s0 a0 v[0:1] x0 w0 r0 d0 sp pc lr vcc exec m0 off scc abs neg lsl
    null true no ~ nan -a --- ... {a} [a] *a &a !a | <b> </script> .end_amdgpu_metadata""".split(),
    *["a b", " a", "a ", "a: b", "a #b", "- a", "a\tb", "a\rb", "a\nb", "a\n\tnop\n"],
    '\n\t.section "\\',
]
IS_GPU = any("amdgcn" in flag for flag in sys.argv)


def quote(name: str) -> str:
    return '"' + "".join(f"\\{byte:02X}" for byte in name.encode()) + '"'


def compile(text: str, *flags: str) -> bytes:
    command = [*sys.argv[1:], *flags]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def describe(elf: bytes) -> tuple[set[bytes], list[bytes], list[bytes]]:
    """The names of sections and symbols, the symbol of each relocation, and the code."""
    wide = elf[4] == 2
    (start,) = struct.unpack_from("<I", elf, 40 if wide else 32)
    size, count, strings = struct.unpack_from("<3H", elf, 58 if wide else 46)
    layout = "<2I4Q2I2Q" if wide else "<10I"
    headers = [struct.unpack_from(layout, elf, start + i * size) for i in range(count)]

    def name(offset: int) -> bytes:
        return elf[headers[strings][4] + offset :].partition(b"\0")[0]

    def entries(*kinds: int) -> list[int]:
        return [at for h in headers if h[1] in kinds for at in range(h[4], h[4] + h[5], h[9])]

    symbols = [name(struct.unpack_from("<I", elf, at)[0]) for at in entries(2)]
    index = "<12xH" if wide else "<5xH"
    uses = [symbols[struct.unpack_from(index, elf, at)[0]] for at in entries(4, 9)]
    code = [elf[h[4] : h[4] + h[5]] for h in headers if h[2] & 4]
    return {name(h[0]) for h in headers} | set(symbols), uses, code


MODULES = [
    "define void @NAME() noinline { ret void }\n@table = global ptr @NAME\n"
    "define ptr @user() { call void @NAME()\nret ptr @NAME }",
    "@NAME = dso_local global i32 1\ndefine i32 @user() { %v = load i32, ptr @NAME\nret i32 %v }",
    "@NAME = external global i32\ndefine i32 @user() { %v = load i32, ptr @NAME\nret i32 %v }",
    "define void @user() section NAME { ret void }",
    "$NAME = comdat any\n@user = global i32 1, comdat($NAME)",
    *["define amdgpu_kernel void @NAME(i32 %NAME) { ret void }"] * IS_GPU,
]
SOURCE = """define void @NAME() !dbg !3 { ret void, !dbg !4 }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: NAME, directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: NAME, file: !1, line: 1, type: !DISubroutineType(types: !{}),
                            spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
"""


def check_objects(module: str) -> None:
    plain = describe(compile(module.replace("NAME", quote("plain")), "-filetype=obj"))
    for name in NAMES:
        elf = compile(module.replace("NAME", quote(name)), "-filetype=obj")
        exact = name.encode()
        names = {old.replace(b"plain", exact) for old in plain[0]}
        uses = [old.replace(b"plain", exact) for old in plain[1]]
        assert describe(elf) == (names, uses, plain[2]), (name, module)
        # In MessagePack, for the kernel and for its argument.
        entry = b"\xa5.name" + bytes([0xA0 + len(exact)]) + exact
        assert "kernel" not in module or elf.count(entry) == 2, name


def check_reports(name: str) -> None:
    flags = ["-filetype=obj", "--report=r.json", "--report=r.html"]
    elf = compile(SOURCE.replace("NAME", quote(name)), *flags)
    Path("lines.o").write_bytes(elf)
    subprocess.run(["llvm-objcopy", "--dump-section=.debug_line=lines", "lines.o"], check=True)
    assert name.rpartition("/")[2].encode() + b"\0" in Path("lines").read_bytes(), name
    report = json.loads(Path("r.json").read_text())
    assert (report["functions"][0]["name"], report["files"][0]["name"]) == (name, name), name
    page = Path("r.html").read_text()
    assert json.loads(re.findall(r'(?s)json">(.*?)</script>', page)[0]) == report, name


for module in MODULES:
    check_objects(module)
for name in NAMES:
    check_reports(name)
