// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-pair-lds-accesses | FileCheck %s

!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @pairs
// CHECK:       gcn.ds_read2_b32 %{{.*}} offset0(1) offset1(3)
// CHECK:       gcn.ds_write2st64_b32 %{{.*}} offset1(8)
// CHECK:       %[[NEAR:.*]] = gcn.v_add_u32
// CHECK-NEXT:  gcn.ds_read2_b32 %[[NEAR]] offset0(1) offset1(2)
mach.func @pairs() {
  %p = mach.undef : !v
  %a = gcn.ds_read_b32 %p offset(4) : (!v) -> !v
  %b = gcn.ds_read_b32 %p offset(12) : (!v) -> !v
  gcn.ds_write_b32 %p, %a : (!v, !v) -> ()
  gcn.ds_write_b32 %p, %b offset(2048) : (!v, !v) -> ()
  gcn.ds_read_b32 %p offset(4100) : (!v) -> !v
  gcn.ds_read_b32 %p offset(4104) : (!v) -> !v
  gcn.s_endpgm
}

// CHECK-LABEL: @keeps_order
// CHECK-NOT:   {{read2|write2}}
mach.func @keeps_order() {
  %p = mach.undef : !v
  %q = mach.undef : !v
  gcn.ds_read_b32 %p : (!v) -> !v
  gcn.ds_write_b32 %q, %q : (!v, !v) -> ()
  gcn.ds_read_b32 %p offset(4) : (!v) -> !v
  gcn.s_barrier
  gcn.ds_read_b32 %p offset(8) : (!v) -> !v
  gcn.ds_read_b32 %p offset(12) volatile : (!v) -> !v
  gcn.ds_write_b32 %q, %q offset(4) : (!v, !v) -> ()
  gcn.ds_read_u8 %p : (!v) -> !v
  gcn.ds_write_b32 %q, %q offset(8) : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @accumulators
// CHECK-NOT:   read2
mach.func @accumulators() {
  %p = mach.undef : !v
  gcn.ds_read_b32 %p offset(4) : (!v) -> !mach.reg<agpr x 1>
  gcn.ds_read_b32 %p offset(12) : (!v) -> !mach.reg<agpr x 1>
  gcn.s_endpgm
}
