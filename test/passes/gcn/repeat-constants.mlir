// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --mach-repeat-constants | FileCheck %s

!v = !mach.reg<vgpr x 1>
!v2 = !mach.reg<vgpr x 2>

// CHECK-LABEL: @arguments_and_parts
// CHECK:       %[[SHARED:.*]] = gcn.v_mov_b32
// CHECK-NEXT:  gcn.ds_write_b32 %[[SHARED]], %[[SHARED]]
// CHECK-COUNT-2: gcn.v_mov_b32
// CHECK-NEXT:  mach.pack
// CHECK-NEXT:  gcn.v_mov_b32
// CHECK-NEXT:  mach.br
mach.func @arguments_and_parts() {
  %c0 = mach.imm 0
  %zero = gcn.v_mov_b32 %c0 : (!mach.imm) -> !v
  gcn.ds_write_b32 %zero, %zero : (!v, !v) -> ()
  %pair = mach.pack %zero, %zero : !v, !v -> !v2
  mach.br ^next(%pair, %zero : !v2, !v)
^next(%data: !v2, %address: !v):
  gcn.ds_write_b64 %address, %data : (!v, !v2) -> ()
  gcn.s_endpgm
}
