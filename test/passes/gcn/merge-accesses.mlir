// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-merge-accesses | FileCheck %s

!v = !mach.reg<vgpr x 1>
!p = !mach.reg<vgpr x 2>

// CHECK-LABEL: @merges_in_any_order
// CHECK:       gcn.global_load_dwordx3 %{{.*}} offset(4)
// CHECK-NOT:   gcn.global_load
// CHECK:       gcn.global_store_dwordx2 %{{.*}} offset(32)
// CHECK-NOT:   gcn.global_store
mach.func @merges_in_any_order() {
  %p = mach.undef : !p
  %a = gcn.global_load_dword %p offset(8) : (!p) -> !v
  %b = gcn.global_load_dword %p offset(4) : (!p) -> !v
  %c = gcn.global_load_dword %p offset(12) : (!p) -> !v
  gcn.global_store_dword %p, %a offset(36) : (!p, !v) -> ()
  gcn.global_store_dword %p, %c offset(32) : (!p, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @merges_halves_and_trims
// CHECK:       %[[BOTH:.*]] = gcn.global_load_dword %
// CHECK-NEXT:  gcn.v_and_b32 %[[BOTH]]
// CHECK-NEXT:  gcn.v_lshrrev_b32 %{{.*}}, %[[BOTH]]
// CHECK-NEXT:  gcn.global_load_dwordx2 %{{.*}} offset(64)
mach.func @merges_halves_and_trims() {
  %p = mach.undef : !p
  %a = gcn.global_load_ushort %p : (!p) -> !v
  %b = gcn.global_load_ushort %p offset(2) : (!p) -> !v
  %four = gcn.global_load_dwordx4 %p offset(64) : (!p) -> !mach.reg<vgpr x 4>
  %second = mach.extract %four[1] : !mach.reg<vgpr x 4> -> !v
  gcn.s_endpgm
}

// CHECK-LABEL: @keeps_loads_and_stores_in_order
// CHECK-NOT:   dwordx2
mach.func @keeps_loads_and_stores_in_order() {
  %p = mach.undef : !p
  %a = gcn.global_load_dword %p : (!p) -> !v
  gcn.global_store_dword %p, %a offset(4) : (!p, !v) -> ()
  %b = gcn.global_load_dword %p offset(4) : (!p) -> !v
  gcn.global_store_dword %p, %b offset(8) : (!p, !v) -> ()
  gcn.s_endpgm
}
