// RUN: lathe-opt %s --prepare-promote-allocas | FileCheck %s

// CHECK-LABEL: @member_becomes_value
// CHECK-NOT:   llvm.alloca
// CHECK:       llvm.return %arg0
llvm.func @member_becomes_value(%x: f32) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, f32)> : (i32) -> !llvm.ptr
  %member = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.store %x, %member : f32, !llvm.ptr
  %0 = llvm.load %member : !llvm.ptr -> f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @escaping_slot_stays
// CHECK:       llvm.alloca
llvm.func @escaping_slot_stays(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %slot, %p : !llvm.ptr, !llvm.ptr
  llvm.return
}

llvm.func @setjmp(!llvm.ptr) -> i32 attributes {passthrough = ["returns_twice"]}

// CHECK-LABEL: @calls_setjmp
// CHECK:       llvm.alloca
llvm.func @calls_setjmp(%buffer: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %variable = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %variable : i32, !llvm.ptr
  %again = llvm.call @setjmp(%buffer) : (!llvm.ptr) -> i32
  %value = llvm.load %variable : !llvm.ptr -> i32
  llvm.return %value : i32
}
