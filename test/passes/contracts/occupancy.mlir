// RUN: not lathe-opt %s --lathe-compile --emit=asm 2>&1 | FileCheck %s

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
// CHECK: [[@LINE+1]]:1: error: cannot reach an occupancy of 4: 'amdgpu-waves-per-eu' allows at most 2
mach.func @f() attributes {mach.min_occupancy = 4, gcn.limits = #gcn.limits<max_waves = 2>} {
  mach.return
}
}
