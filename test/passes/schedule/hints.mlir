// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --mach-schedule \
// RUN:   | FileCheck %s

// Classes: 2 is the VALU, 8 matrix instructions, 128 DS, 256 DS reads and 512 DS writes.

!v = !mach.reg<vgpr x 1>
!v4 = !mach.reg<vgpr x 4>

// CHECK-LABEL: @only_named_classes_cross
// CHECK:       gcn.ds_read_b32 %{{.*}} offset(4)
// CHECK:       gcn.scheduling_barrier crossing(128)
// CHECK:       gcn.scheduling_barrier crossing(514)
// CHECK:       gcn.ds_read_b32 %{{.*}} offset(8)
mach.func @only_named_classes_cross() {
  %u = mach.undef : !v
  %a = gcn.v_not_b32 %u : (!v) -> !v
  gcn.scheduling_barrier crossing(128)
  %x = gcn.ds_read_b32 %u offset(4) : (!v) -> !v
  %b = gcn.v_add_u32 %a, %x : (!v, !v) -> !v
  gcn.scheduling_barrier crossing(514)
  %y = gcn.ds_read_b32 %u offset(8) : (!v) -> !v
  gcn.ds_write_b32 %b, %y : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @nothing_crosses_a_change_of_priority
// CHECK:       gcn.v_not_b32
// CHECK-NEXT:  gcn.s_setprio priority(1)
// CHECK-NEXT:  gcn.v_mfma
// CHECK-NEXT:  gcn.s_setprio
// CHECK-NEXT:  gcn.ds_read_b32
mach.func @nothing_crosses_a_change_of_priority() {
  %u = mach.undef : !v
  %c = mach.undef : !v4
  %a = gcn.v_not_b32 %u : (!v) -> !v
  gcn.s_setprio priority(1)
  %d = gcn.v_mfma_f32_16x16x4_f32 %u, %u, %c : (!v, !v, !v4) -> !v4
  gcn.s_setprio
  %x = gcn.ds_read_b32 %a : (!v) -> !v
  gcn.ds_write_b128 %x, %d : (!v, !v4) -> ()
  gcn.s_endpgm
}

// The loads would otherwise come first. Matrix instructions may cross the barrier to their groups.
// CHECK-LABEL: @forms_groups
// CHECK:       gcn.v_mfma
// CHECK-NEXT:  gcn.scheduling_group classes(8)
// CHECK:       gcn.ds_read_b32
// CHECK-NEXT:  gcn.ds_read_b32
// CHECK-NEXT:  gcn.scheduling_group classes(256) size(2)
// CHECK-NEXT:  gcn.v_mfma
// CHECK-NEXT:  gcn.scheduling_group classes(8)
// CHECK-NEXT:  gcn.ds_read_b32
// CHECK-NEXT:  gcn.scheduling_group classes(256) size(5)
mach.func @forms_groups() {
  %u = mach.undef : !v
  %c = mach.undef : !v4
  %d = gcn.v_mfma_f32_16x16x4_f32 %u, %u, %c : (!v, !v, !v4) -> !v4
  %e = gcn.v_mfma_f32_16x16x4_f32 %u, %u, %d : (!v, !v, !v4) -> !v4
  gcn.s_barrier
  %x = gcn.ds_read_b32 %u : (!v) -> !v
  %y = gcn.ds_read_b32 %u offset(4) : (!v) -> !v
  %z = gcn.ds_read_b32 %u offset(8) : (!v) -> !v
  gcn.ds_write_b32 %x, %y : (!v, !v) -> ()
  gcn.ds_write_b128 %z, %e : (!v, !v4) -> ()
  gcn.scheduling_group classes(8) size(1)
  gcn.scheduling_group classes(256) size(2)
  gcn.scheduling_group classes(8) size(1)
  gcn.scheduling_group classes(256) size(5)
  gcn.s_endpgm
}

// The first product would drag along the only load, so the second takes its place.
// CHECK-LABEL: @leaves_later_groups_their_members
// CHECK:       gcn.v_mfma_f32_4x4x1
// CHECK:       gcn.ds_read_b32
// CHECK:       gcn.v_mfma_f32_16x16x4
mach.func @leaves_later_groups_their_members() {
  %u = mach.undef : !v
  %c = mach.undef : !v4
  %x = gcn.ds_read_b32 %u : (!v) -> !v
  %d = gcn.v_mfma_f32_16x16x4_f32 %x, %u, %c : (!v, !v, !v4) -> !v4
  %e = gcn.v_mfma_f32_4x4x1_16b_f32 %u, %u, %c : (!v, !v, !v4) -> !v4
  gcn.ds_write_b128 %u, %d : (!v, !v4) -> ()
  gcn.ds_write_b128 %u, %e offset(16) : (!v, !v4) -> ()
  gcn.scheduling_group classes(8) size(1) pipeline(3)
  gcn.scheduling_group classes(256) size(1) pipeline(3)
  gcn.scheduling_group classes(8) size(1) pipeline(3)
  gcn.s_endpgm
}

// CHECK-LABEL: @interleaves
// CHECK:       gcn.ds_read_b32
// CHECK:       gcn.v_mfma
// CHECK:       gcn.ds_read_b32
// CHECK:       gcn.v_mfma
mach.func @interleaves() {
  %u = mach.undef : !v
  %c = mach.undef : !v4
  gcn.scheduling_interleave classes(256) others(8)
  %x = gcn.ds_read_b32 %u : (!v) -> !v
  %y = gcn.ds_read_b32 %u offset(4) : (!v) -> !v
  %d = gcn.v_mfma_f32_16x16x4_f32 %u, %u, %c : (!v, !v, !v4) -> !v4
  %e = gcn.v_mfma_f32_16x16x4_f32 %u, %u, %d : (!v, !v, !v4) -> !v4
  gcn.ds_write_b32 %x, %y : (!v, !v) -> ()
  gcn.ds_write_b128 %u, %e : (!v, !v4) -> ()
  gcn.s_endpgm
}
