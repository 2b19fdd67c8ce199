// RUN: lathe-opt %s --prepare-lower-switches | FileCheck %s --implicit-check-not=llvm.icmp

// CHECK-LABEL: @neighbours_are_one_range
// CHECK:       %[[OFFSET:.*]] = llvm.sub %arg0
// CHECK:       %[[SIZE:.*]] = llvm.mlir.constant(2 : i32)
// CHECK:       llvm.icmp "ule" %[[OFFSET]], %[[SIZE]]
llvm.func @neighbours_are_one_range(%x: i32) {
  llvm.switch %x : i32, ^other [6: ^hit, 4: ^hit, 5: ^hit]
^hit:
  llvm.return
^other:
  llvm.return
}

// CHECK-LABEL: @operands_keep_cases_apart
// CHECK:       llvm.icmp "eq"
// CHECK-NEXT:  llvm.cond_br %{{.*}}, ^[[HIT:.*]](%arg1 : f32), ^
// CHECK-NEXT:  ^
// CHECK:       llvm.icmp "eq"
// CHECK-NEXT:  llvm.cond_br %{{.*}}, ^[[HIT]](%arg2 : f32), ^
llvm.func @operands_keep_cases_apart(%x: i32, %a: f32, %b: f32) {
  llvm.switch %x : i32, ^other [0: ^hit(%a : f32), 1: ^hit(%b : f32)]
^hit(%chosen: f32):
  llvm.return
^other:
  llvm.return
}

// Four cases take three tests when nothing else can happen.
// CHECK-LABEL:   @halves_the_cases
// CHECK:         llvm.icmp "slt"
// CHECK-COUNT-2: llvm.icmp "eq"
llvm.func @halves_the_cases(%x: i32) {
  llvm.switch %x : i32, ^never [0: ^even, 3: ^odd, 6: ^even, 9: ^odd]
^even:
  llvm.return
^odd:
  llvm.return
^never:
  llvm.unreachable
}
