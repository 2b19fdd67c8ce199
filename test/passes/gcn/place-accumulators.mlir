// DEFINE: %{place} = lathe-opt --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// DEFINE:   --gcn-place-accumulators --split-input-file
// RUN: %{place} %s | FileCheck %s

!v = !mach.reg<vgpr x 1>
!v4 = !mach.reg<vgpr x 4>
!mask = !mach.reg<sgpr x 2>

// Two sums do not fit in 8 VGPRs. The one that other instructions leave alone moves, with its load,
// its store and the result of the region.
// CHECK-LABEL: @moves_the_cheaper_web
// CHECK:       gcn.ds_read_b128 {{.*}} -> !mach.reg<agpr x 4>
// CHECK:       gcn.ds_read_b128 {{.*}} -> !mach.reg<vgpr x 4>
// CHECK:       gcn.loop -> (!mach.reg<agpr x 4>)
// CHECK:       ^{{.*}}(%{{.*}}: !mach.reg<agpr x 4>, %{{.*}}: !mach.reg<vgpr x 4>)
// CHECK-NEXT:  gcn.v_mfma_f32_16x16x4_f32 {{.*}} -> !mach.reg<agpr x 4>
// CHECK-NEXT:  gcn.v_mfma_f32_16x16x4_f32 {{.*}} -> !mach.reg<vgpr x 4>
// CHECK-NOT:   accvgpr
// CHECK:       gcn.ds_write_b128 {{.*}} : (!mach.reg<vgpr x 1>, !mach.reg<agpr x 4>)
// CHECK-NEXT:  mach.extract
// CHECK-NEXT:  %[[FIRST:.*]] = gcn.v_accvgpr_read_b32
// CHECK-NEXT:  gcn.ds_read_b32 %[[FIRST]] volatile
module attributes {mach.max_registers = {vgpr = 8, agpr = 8}} {
mach.func @moves_the_cheaper_web() {
  %u = mach.undef : !v
  %x = gcn.ds_read_b32 %u : (!v) -> !v
  %a0 = gcn.ds_read_b128 %x : (!v) -> !v4
  %b0 = gcn.ds_read_b128 %x offset(16) : (!v) -> !v4
  %sum = gcn.loop -> (!v4) {
    mach.br ^head(%a0, %b0 : !v4, !v4)
  ^head(%a: !v4, %b: !v4):
    %a1 = gcn.v_mfma_f32_16x16x4_f32 %x, %x, %a : (!v, !v, !v4) -> !v4
    %b1 = gcn.v_mfma_f32_16x16x4_f32 %x, %x, %b : (!v, !v, !v4) -> !v4
    %part = mach.extract %b1[0] : !v4 -> !v
    %again = gcn.v_cmp_lt_f32 %part, %x : (!v, !v) -> !mask
    gcn.repeat %again : !mask, ^head(%a1, %b1 : !v4, !v4), ^done
  ^done:
    mach.yield %a1 : !v4
  }
  gcn.ds_write_b128 %x, %sum : (!v, !v4) -> ()
  %first = mach.extract %sum[0] : !v4 -> !v
  gcn.ds_read_b32 %first volatile : (!v) -> !v
  gcn.s_endpgm
}
}

// -----

!v = !mach.reg<vgpr x 1>
!v4 = !mach.reg<vgpr x 4>

// CHECK-LABEL: @stays_while_vgprs_suffice
// CHECK-NOT:   agpr
// CHECK:       gcn.s_endpgm
mach.func @stays_while_vgprs_suffice() {
  %x = mach.undef : !v
  %a = gcn.ds_read_b128 %x : (!v) -> !v4
  %sum = gcn.v_mfma_f32_16x16x4_f32 %x, %x, %a : (!v, !v, !v4) -> !v4
  gcn.ds_write_b128 %x, %sum : (!v, !v4) -> ()
  gcn.s_endpgm
}

// -----

!a = !mach.reg<agpr x 1>
!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @saves_copies_round_a_loop
// CHECK:       gcn.v_accvgpr_write_b32
// CHECK:       ^{{.*}}(%[[IN:[0-9]+]]: !mach.reg<agpr x 1>):
// CHECK-NEXT:  %[[OUT:.*]] = gcn.ds_add_u32 rtn %{{.*}}, %[[IN]]
// CHECK-NEXT:  mach.br ^{{.*}}(%[[OUT]] :
mach.func @saves_copies_round_a_loop() {
  %u = mach.undef : !v
  %x = gcn.v_not_b32 %u : (!v) -> !v
  mach.br ^head(%x : !v)
^head(%carried: !v):
  %in = gcn.v_accvgpr_write_b32 %carried : (!v) -> !a
  %out = gcn.ds_add_u32 rtn %u, %in : (!v, !a) -> !a
  %next = gcn.v_accvgpr_read_b32 %out : (!a) -> !v
  mach.br ^head(%next : !v)
}

// -----

!v = !mach.reg<vgpr x 1>
!a = !mach.reg<agpr x 1>

// What is in an AGPR anyway stays there across a jump, and is read where it is needed.
// CHECK-LABEL: @reads_late
// CHECK-NOT:   v_accvgpr_read_b32
// CHECK:       ^{{.*}}(%{{.*}}: !mach.reg<agpr x 1>):
// CHECK-NEXT:  gcn.v_accvgpr_read_b32
mach.func @reads_late() {
  %u = mach.undef : !v
  %a = gcn.ds_read_b32 %u volatile : (!v) -> !a
  %r = gcn.v_accvgpr_read_b32 %a : (!a) -> !v
  mach.br ^next(%r : !v)
^next(%x: !v):
  gcn.ds_read_b32 %x volatile : (!v) -> !v
  gcn.s_endpgm
}
