// RUN: not lathe-opt %s --lathe-set-target=triple=aarch64-linux-gnu 2>&1 | FileCheck %s --check-prefix=ARCH
// ARCH: error: the input was made for 'amdgcn-amd-amdhsa', not for 'aarch64-unknown-linux-gnu'

// RUN: not lathe-opt %s --lathe-set-target=cpu=gfx90a 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: the input was made for the CPU 'gfx942', not 'gfx90a'

// RUN: not lathe-opt %s --lathe-set-target=float-abi=firm 2>&1 | FileCheck %s --check-prefix=ABI
// ABI: error: the float ABI must be soft or hard, not 'firm'

// RUN: not lathe-opt %s --lathe-set-target=relocation-model=ropi 2>&1 | FileCheck %s --check-prefix=MODEL
// MODEL: error: the relocation model must be static or pic, not 'ropi'

// RUN: not lathe-opt %s --lathe-set-target=features=xnack 2>&1 | FileCheck %s --check-prefix=SIGN
// SIGN: error: the feature 'xnack' needs a + or a -

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {}
