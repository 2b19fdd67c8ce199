#!/usr/bin/env bash
# Fills the Inputs folder of a new format version, with the tools on PATH: it takes program.cl and
# program.c to each stage, and writes every .mlir file as bytecode. See docs/stability.md.
set -euo pipefail
cd "$1"
if compgen -G '*.mlirbc' >/dev/null; then
  echo "error: $1 has been recorded already, and stored files never change" >&2
  exit 1
fi

record_stages() {
  local target=$1 prepared=$2 final=$3 ir stage
  ir=$(clang-22 -O2 -fno-strict-aliasing -fno-ident -S -emit-llvm -o - "${@:4}")
  for stage in "prepared:$prepared" "virtual:llvm-to-$target" allocated:mach-assign-registers \
    linear:mach-linearize "final:$final"; do
    lathe-llc -stop-after="${stage#*:}" -o "$target-${stage%:*}.mlir" <<<"$ir"
  done
}

record_stages gcn gcn-structurize gcn-relax-branches program.cl \
  --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -mllvm=-amdgpu-internalize-symbols
record_stages a32 arm-reduce-strength arm-finalize program.c \
  --target=armv7a-linux-gnueabihf -marm -mfpu=neon-vfpv4 -fPIE -funwind-tables
record_stages a64 arm-reduce-strength arm-finalize program.c --target=aarch64-linux-gnu -fPIE
lathe-llc -stop-after=gcn-structurize -o mixed-prepared.mlir <mixed-source.mlir

for text in *.mlir; do
  lathe-opt "$text" --emit-bytecode -o "${text}bc"
done
