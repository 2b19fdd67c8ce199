// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-save-masks --split-input-file --verify-diagnostics | FileCheck %s

!mask = !mach.reg<sgpr x 2>

// CHECK-LABEL: @nested
// CHECK:       %[[OUTER:.*]] = gcn.s_mov_b64 %sgpr126-127
// CHECK-NEXT:  gcn.if {{.*}} save %[[OUTER]]
// CHECK-NEXT:    %[[INNER:.*]] = gcn.s_mov_b64 %sgpr126-127
// CHECK-NEXT:    gcn.loop
// CHECK:           gcn.repeat {{.*}} restore %[[INNER]]
// CHECK:           mach.yield{{$}}
// CHECK:         mach.yield restore %[[OUTER]]
// CHECK-NEXT:  } else {
// CHECK-NEXT:    mach.yield restore %[[OUTER]]
mach.func @nested() {
  %m = mach.undef : !mask
  gcn.if %m : !mask {
    gcn.loop {
      mach.br ^head
    ^head:
      gcn.repeat %m : !mask, ^head, ^done
    ^done:
      mach.yield
    }
    mach.yield
  } else {
    mach.yield
  }
  gcn.s_endpgm
}

// -----

mach.func @writes_exec() {
  %all = mach.imm -1
  // expected-error @below {{writes EXEC among virtual registers; use gcn.if or gcn.loop}}
  gcn.s_mov_b64 %all : (!mach.imm) -> !mach.reg<sgpr x 2 at 126>
  gcn.s_endpgm
}
