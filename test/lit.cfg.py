import os
import shutil

import lit.formats

config = globals()["config"]
config.name = "lathe"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cl", ".ll", ".mir", ".mlir", ".s", ".td", ".test"]
config.excludes = ["Inputs", "kernels", "support"]
config.test_exec_root = os.environ["TEST_TMPDIR"]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
if "sanitized" in globals()["lit_config"].params:
    config.available_features.add("sanitized")

TARGETS = {
    "gcn": {
        "clang": "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -cl-std=CL2.0"
        " -cl-uniform-work-group-size -mllvm=-amdgpu-internalize-symbols",
        "flags": "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx942",
        "options": "triple=amdgcn-amd-amdhsa cpu=gfx942",
        "mc": "llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942",
    },
    "a32": {
        "clang": "clang-22 --target=armv7a-linux-gnueabihf -marm -mfpu=neon-vfpv4 -fPIE",
        "flags": "-mtriple=armv7a-linux-gnueabihf -mattr=+neon,+vfp4 -relocation-model=pic",
        "options": "triple=armv7a-linux-gnueabihf features=+neon,+vfp4 relocation-model=pic",
        "mc": "llvm-mc -triple=armv7a-linux-gnueabihf -mattr=+neon,+vfp4",
        "gcc": "arm-linux-gnueabihf-gcc -mfpu=neon-vfpv4 -static",
        "qemu": "qemu-arm",
    },
    "a64": {
        "clang": "clang-22 --target=aarch64-linux-gnu -march=armv8-a -fPIE",
        "flags": "-mtriple=aarch64-linux-gnu -mattr=+neon -relocation-model=pic",
        "options": "triple=aarch64-linux-gnu features=+neon relocation-model=pic",
        "mc": "llvm-mc -triple=aarch64-linux-gnu",
        "gcc": "aarch64-linux-gnu-gcc -static",
        "qemu": "qemu-aarch64",
    },
}

# docs/writing-tests.md lists these. Whatever compiles with Lathe also checks the allocation.
for target, words in TARGETS.items():
    flags, options = words.pop("flags"), words.pop("options")
    words["llc"] = f"llc {flags}"
    words["lathe-llc"] = f"lathe-llc {flags} --check-allocation"
    words["compile"] = f"lathe-opt --lathe-compile='{options} check-allocation=true'"
    for tool, command in words.items():
        config.substitutions.append((f"%{{{tool}-{target}}}", command))

root = os.path.dirname(os.path.abspath(__file__))
config.environment["PYTHONPATH"] = f"{root}/corpus"
config.substitutions += [
    ("%{run-arm}", f"python3 '{root}/exec/run_arm.py'"),
    ("%{run-gpu}", f"python3 '{root}/exec/run_gpu.py'"),
    ("%{corpus}", f"python3 '{root}/corpus/corpus.py'"),
    ("%{lathe-llc-path}", f"'{shutil.which('lathe-llc')}'"),
    ("%{libclc}", "/usr/lib/clc/amdgcn-amd-amdhsa.bc"),
    ("%{kernels}", f"'{root}/corpus/kernels'"),
]
