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

// CHECK-LABEL: @writes_exec
// CHECK-SAME:  gcn.writes_exec
mach.func @writes_exec() {
  %all = mach.imm -1
  gcn.s_mov_b64 %all : (!mach.imm) -> !mach.reg<sgpr x 2 at 126>
  gcn.s_endpgm
}

// -----

mach.func @writes_exec_beside_regions(%mask: !mach.reg<sgpr x 2 at 0>) {
  // expected-error @below {{writes EXEC in a function that has gcn.if or gcn.loop}}
  gcn.s_mov_b64 %mask : (!mach.reg<sgpr x 2 at 0>) -> !mach.reg<sgpr x 2 at 126>
  gcn.if %mask : !mach.reg<sgpr x 2 at 0> {
    mach.yield
  }
  gcn.s_endpgm
}

// -----

mach.func @exec_as_a_value(%mask: !mach.reg<sgpr x 2 at 0>) {
  %exec = mach.physreg : !mach.reg<sgpr x 2 at 126>
  // expected-error @below {{writes EXEC, so that result must be pinned at 126}}
  gcn.s_and_saveexec_b64 %mask, %exec : (!mach.reg<sgpr x 2 at 0>, !mach.reg<sgpr x 2 at 126>)
      -> (!mach.reg<sgpr x 2>, !mach.reg<sgpr x 2>)
  gcn.s_endpgm
}
