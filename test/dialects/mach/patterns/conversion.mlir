// With rollback, a first pattern makes a constant and an illegal v_xor_b32, and is undone.
// RUN: patterns-opt %s --test-patterns=driver=conversion | FileCheck %s
// RUN: patterns-opt %s --test-patterns=driver=no-rollback | FileCheck %s

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {

// The pattern gives an SGPR where the converter promises a VGPR.
// CHECK-LABEL: @casts_between_banks
// CHECK-NEXT:  %[[A:.*]] = mach.to_reg %arg0 : i32 to !mach.reg<vgpr x 1>
// CHECK-NEXT:  %[[SEVEN:.*]] = mach.imm 7
// CHECK-NEXT:  %[[SCALAR:.*]] = gcn.v_readlane_b32 %[[A]], %[[SEVEN]]
// CHECK-NEXT:  %[[VALUE:.*]] = mach.from_reg %[[SCALAR]] : !mach.reg<sgpr x 1> to i32
// CHECK-NEXT:  %[[VECTOR:.*]] = mach.to_reg %[[VALUE]] : i32 to !mach.reg<vgpr x 1>
// CHECK-NEXT:  mach.imm 7
// CHECK-NEXT:  %[[LAST:.*]] = gcn.v_readlane_b32 %[[VECTOR]]
// CHECK-NEXT:  %[[RESULT:.*]] = mach.from_reg %[[LAST]]
// CHECK-NEXT:  return %[[RESULT]]
func.func @casts_between_banks(%a: i32) -> i32 {
  %first = arith.xori %a, %a : i32
  %second = arith.xori %first, %first : i32
  return %second : i32
}

}
