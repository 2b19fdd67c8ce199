// RUN: lathe-opt %s | lathe-opt | FileCheck %s
// RUN: lathe-opt %s --mlir-print-op-generic | lathe-opt | FileCheck %s
// RUN: lathe-opt %s --emit-bytecode | lathe-opt | FileCheck %s

!s = !mach.reg<vector x 1>
!d = !mach.reg<vector x 2>
!q = !mach.reg<vector x 4>
!v = !mach.reg<vector x 1>
!r = !mach.reg<gpr x 1>

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  // CHECK-LABEL: @armv7
  // CHECK: %[[LIST:.*]]:2 = neon.ld3 i8x16_post %arg0, %{{.*}} volatile : {{.*}} -> (!mach.reg<vector x 12>, !mach.reg<gpr x 1>)
  // CHECK: %[[WIDE:.*]] = neon.uaddl i16x8 %{{.*}} : (!mach.reg<vector x 2>, !mach.reg<vector x 2>) -> !mach.reg<vector x 4>
  // CHECK: neon.mla_lane i16x8 %[[WIDE]], %[[WIDE]], %{{.*}} lane(1) :
  // CHECK: neon.sqrshrun i8x8 %{{.*}} shift(3) :
  // CHECK: %{{.*}}:2 = neon.vzip i8x8
  // CHECK: neon.movi i32x4 byte(171) shift(16) : () -> !mach.reg<vector x 4>
  mach.func @armv7(%p: !mach.reg<gpr x 1 at 0>) {
    %size = mach.imm 48
    %list, %next = neon.ld3 i8x16_post %p, %size volatile
        : (!mach.reg<gpr x 1 at 0>, !mach.imm) -> (!mach.reg<vector x 12>, !r)
    %d = mach.extract %list[2] : !mach.reg<vector x 12> -> !d
    %s = mach.extract %list[5] : !mach.reg<vector x 12> -> !s
    %wide = neon.uaddl i16x8 %d, %d : (!d, !d) -> !q
    %sum = neon.mla_lane i16x8 %wide, %wide, %s lane(1) : (!q, !q, !s) -> !q
    %narrow = neon.sqrshrun i8x8 %sum shift(3) : (!q) -> !d
    %low, %high = neon.vzip i8x8 %narrow, %d : (!d, !d) -> (!d, !d)
    %constant = neon.movi i32x4 byte(0xab) shift(16) : () -> !q
    mach.return
  }
}

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  // CHECK-LABEL: @aarch64
  // CHECK: %[[V:.*]] = neon.ldr b128_extended %{{.*}} extend(sxtw) shift(4) :
  // CHECK: neon.uaddl i16x8 %[[V]], %[[V]] : (!mach.reg<vector x 1>, !mach.reg<vector x 1>) -> !mach.reg<vector x 1>
  // CHECK: neon.ins_lane i16 %{{.*}} lane(7) from(2) :
  // CHECK: neon.fcsel f32 %{{.*}} cond(mi) :
  // CHECK: neon.stp b128 %{{.*}} offset(-32) :
  mach.func @aarch64() {
    %p = mach.undef : !r
    %v = neon.ldr b128_extended %p, %p extend(sxtw) shift(4) : (!r, !r) -> !v
    %wide = neon.uaddl i16x8 %v, %v : (!v, !v) -> !v
    %mixed = neon.ins_lane i16 %wide, %v lane(7) from(2) : (!v, !v) -> !v
    %flags = neon.fcmp f32 %v, %mixed : (!v, !v) -> !mach.reg<nzcv x 1>
    %less = neon.fcsel f32 %v, %mixed, %flags cond(mi) : (!v, !v, !mach.reg<nzcv x 1>) -> !v
    neon.stp b128 %less, %mixed, %p offset(-32) : (!v, !v, !r) -> ()
    mach.return
  }
}
