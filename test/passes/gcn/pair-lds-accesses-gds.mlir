// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx900' \
// RUN:   --gcn-pair-lds-accesses | FileCheck %s

!v = !mach.reg<vgpr x 1>
!m0 = !mach.reg<m0 x 1>

// CHECK-LABEL:   @global_data_share
// CHECK-COUNT-2: gcn.ds_read_b32 gds
mach.func @global_data_share() {
  %p = mach.undef : !v
  %zero = mach.imm 0
  %range = gcn.s_mov_b32 %zero : (!mach.imm) -> !m0
  gcn.ds_read_b32 gds %p, %range offset(4) : (!v, !m0) -> !v
  gcn.ds_read_b32 gds %p, %range offset(12) : (!v, !m0) -> !v
  gcn.s_endpgm
}
