// RUN: lathe-opt %s --split-input-file --verify-diagnostics --prepare-normalize-intrinsics \
// RUN:   | FileCheck %s

// CHECK-NOT:   llvm.func @llvm.sqrt
// CHECK-LABEL: @one_spelling
// CHECK:       llvm.call_intrinsic "llvm.sqrt"(%arg0) {fastmathFlags = #llvm.fastmath<afn>}
// CHECK:       llvm.call_intrinsic "llvm.sqrt.f32"(%arg0)
// CHECK:       %[[FLAG:.*]] = llvm.mlir.constant(true)
// CHECK:       llvm.call_intrinsic "llvm.ctlz"(%arg1, %[[FLAG]])
// CHECK:       %[[LENGTH:.*]] = llvm.mlir.constant(12 : i32)
// CHECK:       %[[VOLATILE:.*]] = llvm.mlir.constant(false)
// CHECK:       "llvm.memcpy.inline"(%arg2, %arg2, %[[LENGTH]], %[[VOLATILE]])
// CHECK:       "llvm.va_end"(%arg2)
// CHECK:       "llvm.masked.load"(%arg2, %arg3, %{{.*}}) : (!llvm.ptr {llvm.align = 8 : i64},
llvm.func @llvm.sqrt.f32(f32) -> f32
llvm.func @one_spelling(%x: f32, %n: i32, %p: !llvm.ptr, %mask: vector<2xi1>) {
  %0 = llvm.intr.sqrt(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %1 = llvm.call @llvm.sqrt.f32(%x) : (f32) -> f32
  %2 = "llvm.intr.ctlz"(%n) <{is_zero_poison = true}> : (i32) -> i32
  "llvm.intr.memcpy.inline"(%p, %p) <{isVolatile = false, len = 12 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.intr.vaend %p : !llvm.ptr
  %3 = llvm.intr.masked.load %p, %mask {alignment = 8 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xf32>
  llvm.return
}

// CHECK-LABEL: @drops_hints
// CHECK-NEXT:  llvm.return %arg0
llvm.func @drops_hints(%c: i1, %p: !llvm.ptr) -> i1 {
  llvm.intr.assume %c : i1
  llvm.call_intrinsic "llvm.lifetime.start.p0"(%p) : (!llvm.ptr) -> ()
  %0 = llvm.intr.expect %c, %c : i1
  llvm.return %0 : i1
}

// -----

llvm.func @unknown() {
  // expected-error @below {{unknown intrinsic 'llvm.frobnicate'}}
  llvm.call_intrinsic "llvm.frobnicate"() : () -> ()
  llvm.return
}

// -----

llvm.func @wrong_type(%n: i32) {
  // expected-error @below {{intrinsic 'llvm.smin' cannot have the type '(i32) -> i32'}}
  %0 = llvm.call_intrinsic "llvm.smin"(%n) : (i32) -> i32
  llvm.return
}

// -----

llvm.func @variable_immediate(%n: i32, %c: i1) {
  // expected-error @below {{argument 1 of intrinsic 'llvm.abs' must be a constant}}
  %0 = llvm.call_intrinsic "llvm.abs"(%n, %c) : (i32, i1) -> i32
  llvm.return
}

// -----

llvm.func @bundle(%n: i32) {
  // expected-error @below {{operand bundles are not supported}}
  %0 = llvm.call_intrinsic "llvm.ctpop"(%n) ["deopt"(%n : i32)] : (i32) -> i32
  llvm.return
}

// -----

// CHECK-LABEL: @strict
// CHECK:       llvm.fptrunc %{{.*}} {lathe.strict} : f64 to f32
llvm.func @strict(%x: f64) {
  %0 = llvm.intr.experimental.constrained.fptrunc %x upward strict : f64 to f32
  llvm.return
}

// -----

// MLIR's vector dialect writes these for a masked reduction and a transposition.
// CHECK-LABEL: @predicated_and_matrix
// CHECK:       %[[WITHIN:.*]] = llvm.call_intrinsic "llvm.get.active.lane.mask"(%{{.*}}, %arg3)
// CHECK-NEXT:  %[[ACTIVE:.*]] = llvm.and %arg2, %[[WITHIN]]
// CHECK:       %[[LANES:.*]] = llvm.select %[[ACTIVE]], %arg1
// CHECK-NEXT:  %[[MOST:.*]] = llvm.call_intrinsic "llvm.vector.reduce.smax"(%[[LANES]])
// CHECK-NEXT:  llvm.call_intrinsic "llvm.smax"(%arg0, %[[MOST]])
// CHECK:       llvm.shufflevector %arg1, %arg1 [0, 2, 4, 1, 3, 5]
llvm.func @predicated_and_matrix(%start: i32, %v: vector<6xi32>, %mask: vector<6xi1>, %length: i32) {
  %0 = "llvm.intr.vp.reduce.smax"(%start, %v, %mask, %length)
      : (i32, vector<6xi32>, vector<6xi1>, i32) -> i32
  %1 = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 3 : i32}
      : vector<6xi32> into vector<6xi32>
  llvm.return
}

// -----

llvm.func @wrong_size(%v: vector<6xi32>) {
  // expected-error @below {{'llvm.matrix.transpose' is not supported with these operands}}
  %0 = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32}
      : vector<6xi32> into vector<6xi32>
  llvm.return
}
