// RUN: lathe-opt %s --lathe-set-target=triple=aarch64-linux-gnu --arm-reduce-strength | FileCheck %s

// CHECK-LABEL: @pointer_and_count
// CHECK:       ^{{.*}}(%[[POINTER:.*]]: !llvm.ptr, %[[COUNT:.*]]: i32):
// CHECK-NEXT:  llvm.store %{{.*}}, %[[POINTER]]
// CHECK-NEXT:  llvm.getelementptr %[[POINTER]]
// CHECK-NEXT:  llvm.sub %[[COUNT]]
// CHECK-NEXT:  llvm.icmp "sgt" %[[COUNT]]
llvm.func @pointer_and_count(%base: !llvm.ptr, %n: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %address = llvm.getelementptr %base[%i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
  llvm.store %n, %address : i32, !llvm.ptr
  %next = llvm.add %i, %one overflow<nsw> : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @index_may_wrap
// CHECK:       ^{{.*}}(%[[INDEX:[^ ]*]]: i32):
// CHECK-NEXT:  llvm.getelementptr %arg0[%[[INDEX]]]
llvm.func @index_may_wrap(%base: !llvm.ptr, %n: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%n : i32)
^loop(%i: i32):
  %address = llvm.getelementptr %base[%i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i32>
  llvm.store %n, %address : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ne" %next, %one : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  llvm.return
}
