// A value that has no one place in the registers of ten waves moves, unless a contract forbids it.

// RUN: lathe-opt %s --lathe-compile=check-allocation=true --emit=asm | FileCheck %s --implicit-check-not=v_mov
// RUN: sed 's/{mach[.]no_copy}//' %s | lathe-opt --lathe-compile --emit=asm | FileCheck %s --check-prefix=FREE

// CHECK: ; reads v[24:35]
// FREE:  v_mov_b32

!tuple = !mach.reg<vgpr x 12>
!low = !mach.reg<vgpr x 12 at 0>
!high = !mach.reg<vgpr x 12 at 12>
!scc = !mach.reg<scc x 1>

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx900">} {
mach.func @f() attributes {gcn.kernel = #gcn.kernel<inputs = none, max_workgroup_size = 64>} {
  %value = mach.inline_asm volatile "" outs(!tuple)
  mach.br ^loop
^loop:
  %low = mach.inline_asm volatile "" outs(!low)
  mach.inline_asm volatile "" ins(%low : !low)
  %high = mach.inline_asm volatile "" outs(!high)
  mach.inline_asm volatile "" ins(%high : !high)
  %again = mach.inline_asm volatile "; reads $1" ins(%value : !tuple) outs(!scc)
  gcn.s_cbranch_scc1 %again ^loop, ^done {mach.no_copy} : (!scc) -> ()
^done:
  gcn.s_endpgm
}
}
