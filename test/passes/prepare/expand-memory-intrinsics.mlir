// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --prepare-expand-memory-intrinsics=library-calls | FileCheck %s

module attributes {llvm.data_layout = "e-p:32:32"} {
  // CHECK-LABEL: @short_move_loads_first
  // CHECK:       llvm.load volatile %arg1 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi32>
  // CHECK:       llvm.load volatile {{.*}} -> i16
  // CHECK:       llvm.store volatile %{{.*}}, %arg0 {alignment = 4 : i64} : vector<4xi32>
  // CHECK:       llvm.store volatile {{.*}} : i16
  llvm.func @short_move_loads_first(%to: !llvm.ptr, %from: !llvm.ptr) {
    %n = llvm.mlir.constant(18 : i32) : i32
    %true = llvm.mlir.constant(true) : i1
    llvm.call_intrinsic "llvm.memmove"(%to, %from, %n, %true) : (!llvm.ptr {llvm.align = 4}, !llvm.ptr, i32, i1) -> ()
    llvm.return
  }

  // CHECK-LABEL: @calls_the_library
  // CHECK:       llvm.call @memset({{.*}}) : (!llvm.ptr, i32, i32) -> !llvm.ptr
  llvm.func @calls_the_library(%to: !llvm.ptr, %byte: i8, %n: i64) {
    %false = llvm.mlir.constant(false) : i1
    llvm.call_intrinsic "llvm.memset"(%to, %byte, %n, %false) : (!llvm.ptr, i8, i64, i1) -> ()
    llvm.return
  }

  // CHECK-LABEL: @inline_never_calls
  // CHECK-NOT:   llvm.call
  // CHECK:       llvm.cond_br
  llvm.func @inline_never_calls(%to: !llvm.ptr, %from: !llvm.ptr, %n: i32) {
    %false = llvm.mlir.constant(false) : i1
    llvm.call_intrinsic "llvm.memcpy.inline"(%to, %from, %n, %false) : (!llvm.ptr, !llvm.ptr, i32, i1) -> ()
    llvm.return
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  llvm.mlir.global @memcpy(0 : i32) : i32
  llvm.func @name_is_taken(%p: !llvm.ptr, %n: i64) {
    %false = llvm.mlir.constant(false) : i1
    // expected-error @below {{this needs the library function 'memcpy', but the module gives that name}}
    llvm.call_intrinsic "llvm.memcpy"(%p, %p, %n, %false) : (!llvm.ptr, !llvm.ptr, i64, i1) -> ()
    llvm.return
  }
}

// -----

module attributes {llvm.data_layout = "e"} {
  llvm.func @lanes_are_not_bytes(%p: !llvm.ptr, %m: vector<4xi1>) {
    // expected-error @below {{a masked access of 'vector<4xi1>' is not supported}}
    llvm.call_intrinsic "llvm.masked.store"(%m, %p, %m) : (vector<4xi1>, !llvm.ptr, vector<4xi1>) -> ()
    llvm.return
  }
}
