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

// The declared type plays no part: bytes that are used as words become words.
// CHECK-LABEL: @splits_by_access
// CHECK-NOT:   llvm.alloca
// CHECK:       llvm.return %arg1
llvm.func @splits_by_access(%x: i32, %y: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<8 x i8> : (i32) -> !llvm.ptr
  %second = llvm.getelementptr %slot[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %y, %second : i32, !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  %0 = llvm.load %second : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @overlapping_accesses_stay
// CHECK:       llvm.alloca {{.*}} x i64
// CHECK-NOT:   llvm.alloca
// CHECK:       llvm.load
llvm.func @overlapping_accesses_stay(%x: i64) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %high = llvm.getelementptr %slot[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %slot : i64, !llvm.ptr
  %0 = llvm.load %high : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @reinterprets
// CHECK:       %[[BITS:.*]] = llvm.bitcast %arg0 : vector<4xf32> to i128
// CHECK:       llvm.trunc %[[BITS]] : i128 to i32
llvm.func @reinterprets(%x: vector<4xf32>) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x vector<4xf32> : (i32) -> !llvm.ptr
  llvm.store %x, %slot : vector<4xf32>, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// MLIR takes these vectors for 128 and 64 bits.
// CHECK-LABEL: @keeps_odd_vectors_in_memory
// CHECK-NOT:   llvm.bitcast
// CHECK-COUNT-2: llvm.load
llvm.func @keeps_odd_vectors_in_memory(%x: vector<3xf32>, %mask: vector<8xi1>) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x vector<3xf32> : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x vector<8xi1> : (i32) -> !llvm.ptr
  llvm.store %x, %a : vector<3xf32>, !llvm.ptr
  llvm.store %mask, %b : vector<8xi1>, !llvm.ptr
  %0 = llvm.load %a : !llvm.ptr -> i8
  %1 = llvm.load %b : !llvm.ptr -> i8
  %2 = llvm.add %0, %1 : i8
  llvm.return %2 : i8
}

// CHECK-LABEL: @keeps_the_bits_of_a_pointer
// CHECK-NOT:   llvm.addrspacecast
// CHECK:       llvm.load
llvm.func @keeps_the_bits_of_a_pointer(%p: !llvm.ptr<3>) -> !llvm.ptr<5> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.ptr<3> : (i32) -> !llvm.ptr
  llvm.store %p, %slot : !llvm.ptr<3>, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> !llvm.ptr<5>
  llvm.return %0 : !llvm.ptr<5>
}

// CHECK-LABEL: @follows_a_promoted_pointer
// CHECK-NOT:   llvm.alloca
// CHECK:       llvm.return %arg0
llvm.func @follows_a_promoted_pointer(%x: f32) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x f32> : (i32) -> !llvm.ptr
  %variable = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %slot, %variable : !llvm.ptr, !llvm.ptr
  %p = llvm.load %variable : !llvm.ptr -> !llvm.ptr
  %member = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.store %x, %member : f32, !llvm.ptr
  %0 = llvm.load %member : !llvm.ptr -> f32
  llvm.return %0 : f32
}
