// RUN: lathe-opt %s --split-input-file --verify-diagnostics | lathe-opt --split-input-file \
// RUN:   | FileCheck %s

!v = !mach.reg<vgpr x 1>
!mask = !mach.reg<sgpr x 2>

// CHECK-LABEL: @round_trip
// CHECK:       gcn.if %[[M:.*]] : !mach.reg<sgpr x 2> -> (!mach.reg<vgpr x 1>) {
// CHECK-NEXT:    gcn.loop -> (!mach.reg<vgpr x 1>) {
// CHECK:           gcn.repeat %[[M]] : !mach.reg<sgpr x 2>, ^bb1(%{{.*}} : !mach.reg<vgpr x 1>), ^bb2
// CHECK:       } else {
mach.func @round_trip() {
  %m = mach.undef : !mask
  %x = mach.undef : !v
  %r = gcn.if %m : !mask -> (!v) {
    %last = gcn.loop -> (!v) {
      mach.br ^head(%x : !v)
    ^head(%i: !v):
      gcn.repeat %m : !mask, ^head(%i : !v), ^done
    ^done:
      mach.yield %i : !v
    }
    mach.yield %last : !v
  } else {
    mach.yield %x : !v
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 1>
mach.func @short_mask() {
  %m = mach.undef : !r
  // expected-error @below {{needs a lane mask of 2 SGPRs}}
  gcn.if %m : !r {
    mach.yield
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @scalar_result() {
  %m = mach.undef : !r
  // expected-error @below {{needs VGPRs or AGPRs for its results}}
  gcn.if %m : !r -> (!r) {
    mach.yield %m : !r
  } else {
    mach.yield %m : !r
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @no_else() {
  %m = mach.undef : !r
  // expected-error @below {{has results, so it needs an else region}}
  gcn.if %m : !r -> (!mach.reg<vgpr x 1>) {
    %x = mach.undef : !mach.reg<vgpr x 1>
    mach.yield %x : !mach.reg<vgpr x 1>
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @ends_inside() {
  %m = mach.undef : !r
  // expected-error @below {{needs one mach.yield in each region, and no other way out}}
  gcn.if %m : !r {
    gcn.s_endpgm
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @no_restore() {
  %m = mach.undef : !r
  gcn.if %m : !r save %m : !r {
    // expected-error @below {{must restore a mask if, and only if, its gcn.if saves one}}
    mach.yield
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @no_repeat() {
  %m = mach.undef : !r
  // expected-error @below {{needs exactly one gcn.repeat}}
  gcn.loop {
    mach.yield
  }
  gcn.s_endpgm
}

// -----

!r = !mach.reg<sgpr x 2>
mach.func @late_yield() {
  %m = mach.undef : !r
  // expected-error @below {{must reach its mach.yield straight from gcn.repeat}}
  gcn.loop {
    mach.br ^head
  ^head:
    gcn.repeat %m : !r, ^head, ^done
  ^done:
    mach.br ^later
  ^later:
    mach.yield
  }
  gcn.s_endpgm
}
