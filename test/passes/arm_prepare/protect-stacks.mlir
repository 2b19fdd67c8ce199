// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target=triple=aarch64-linux-gnu --arm-protect-stacks | FileCheck %s

llvm.func @escape(!llvm.ptr)

// CHECK-LABEL: @no_characters
// CHECK-NOT:   __stack_chk
llvm.func @no_characters() attributes {passthrough = ["ssp"]} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %words = llvm.alloca %one x !llvm.array<9 x i32> : (i32) -> !llvm.ptr
  llvm.call @escape(%words) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @strong
// CHECK:       llvm.alloca {{.*}} x i64 {arm.guard_distance = 0
// CHECK:       llvm.mlir.addressof @__stack_chk_guard
// CHECK:       x !llvm.array<9 x i32> {arm.guard_distance = 1
// CHECK-NEXT:  x !llvm.struct<(array<2 x i8>)> {arm.guard_distance = 2
// CHECK-NEXT:  x i32 {arm.guard_distance = 3
// CHECK-NEXT:  x i32 :
// CHECK:       llvm.mlir.addressof @__stack_chk_guard
// CHECK:       llvm.cond_br
// CHECK:       llvm.call tail @escape
// CHECK:       llvm.call @__stack_chk_fail
llvm.func @strong(%p: !llvm.ptr) attributes {passthrough = ["sspstrong"]} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %large = llvm.alloca %one x !llvm.array<9 x i32> : (i32) -> !llvm.ptr
  %small = llvm.alloca %one x !llvm.struct<(array<2 x i8>)> : (i32) -> !llvm.ptr
  %taken = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %safe = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %safe : i32, !llvm.ptr
  llvm.call @escape(%taken) : (!llvm.ptr) -> ()
  llvm.call tail @escape(%p) {arm.tail} : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.module_flags [#llvm.mlir.module_flag<error, "stack-protector-guard", "sysreg">]

// expected-error @below {{the stack protector's guard must be a global, not "sysreg"}}
llvm.func @other_guard() attributes {passthrough = ["sspreq"]} {
  llvm.return
}
