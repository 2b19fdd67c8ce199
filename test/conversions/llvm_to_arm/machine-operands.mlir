// RUN: %{compile-a64} %s --emit=asm | FileCheck %s

// An instruction written by hand may set less of its register than the selector's own would.

!x = !mach.reg<gpr x 1>
!v = !mach.reg<vector x 1>

// The upper half of the splat is zero, so `umull2` must not read it.
// CHECK-LABEL: half_splat:
// CHECK-NOT:   umull2
// CHECK:       umull v0.4s
llvm.func @half_splat(%a: vector<8xi16>, %x: i32) -> vector<4xi32> {
  %lane = mach.to_reg %x : i32 to !x
  %half = neon.dup i16x4 %lane : (!x) -> !v
  %splat = mach.from_reg %half : !v to vector<4xi16>
  %upper = llvm.shufflevector %a, %a [4, 5, 6, 7] : vector<8xi16>
  %lhs = llvm.zext %upper : vector<4xi16> to vector<4xi32>
  %rhs = llvm.zext %splat : vector<4xi16> to vector<4xi32>
  %product = llvm.mul %lhs, %rhs : vector<4xi32>
  llvm.return %product : vector<4xi32>
}

// A load of 32 bits writes back all 64 of its address.
// CHECK-LABEL: written_back:
// CHECK:       ldr {{w[0-9]+}}, [x[[BASE:[0-9]+]]], #4
// CHECK-NEXT:  mov w0, w[[BASE]]
llvm.func @written_back(%p: !llvm.ptr) -> i64 {
  %base = mach.to_reg %p : !llvm.ptr to !x
  %four = mach.imm 4
  %loaded, %next = a64.ldr w_post %base, %four : (!x, !mach.imm) -> (!x, !x)
  %low = mach.from_reg %next : !x to i32
  %extended = llvm.zext %low : i32 to i64
  llvm.return %extended : i64
}
