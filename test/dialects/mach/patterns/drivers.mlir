// DEFINE: %{opt} = patterns-opt %s --split-input-file --verify-diagnostics
// RUN: %{opt} --test-patterns=driver=greedy | FileCheck %s
// RUN: %{opt} --test-patterns=driver=walk | FileCheck %s
// RUN: %{opt} --test-patterns=driver=conversion | FileCheck %s
// RUN: %{opt} --test-patterns=driver=no-rollback | FileCheck %s

!v = !mach.reg<vgpr x 1>
!pointer = !mach.reg<sgpr x 2>
!scc = !mach.reg<scc x 1>

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {

// CHECK-LABEL: @keeps_fields_and_access
// CHECK-NEXT:  %[[BYTE:.*]] = gcn.global_load_sbyte saddr %arg0, %arg1 offset(16) volatile
// CHECK-NEXT:  return %[[BYTE]]
func.func @keeps_fields_and_access(%index: !v, %base: !pointer) -> !v {
  %byte = gcn.global_load_ubyte saddr %index, %base offset(16) volatile : (!v, !pointer) -> !v
  return %byte : !v
}

// CHECK-LABEL: @keeps_successors
// CHECK-NEXT:  gcn.s_cbranch_scc1 %arg0 ^bb1(%arg1 : {{[^)]*}}), ^bb1(%arg2 : {{[^)]*}})
// CHECK-NEXT:  ^bb1
func.func @keeps_successors(%flag: !scc, %a: !v, %b: !v) -> !v {
  gcn.s_cbranch_scc0 %flag ^join(%a : !v), ^join(%b : !v) : (!scc) -> ()
^join(%either: !v):
  return %either : !v
}

// CHECK-LABEL: @same_opcode
// CHECK-NEXT:  %[[ONE:.*]] = mach.imm 1
// CHECK-NEXT:  %[[ODD:.*]] = gcn.v_or_b32 %[[ONE]], %arg0
// CHECK-NEXT:  return %[[ODD]]
func.func @same_opcode(%a: !v) -> !v {
  %one = mach.imm 1
  %odd = gcn.v_or_b32 %a, %one : (!v, !mach.imm) -> !v
  return %odd : !v
}

// CHECK-LABEL: @needs_an_erased_constant
// CHECK-NOT:   unused
// CHECK:       %[[CHOICE:.*]] = gcn.if
// CHECK-NEXT:  %[[ZERO:.*]] = mach.imm 0
// CHECK-NEXT:  gcn.v_dot4_u32_u8 %{{.*}}, %{{.*}}, %[[ZERO]]
// CHECK:       %[[RESULT:.*]] = mach.from_reg %[[CHOICE]]
// CHECK-NEXT:  return %[[RESULT]]
func.func @needs_an_erased_constant(%a: i32, %b: i32) -> i32 {
  %zero = mach.imm 0 {unused}
  %product = arith.muli %a, %b : i32
  return %product : i32
}

}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx900">} {

// CHECK-LABEL: @failure_leaves_nothing
// CHECK-NEXT:  arith.muli
// CHECK-NEXT:  return
func.func @failure_leaves_nothing(%a: i32, %b: i32) -> i32 {
  // expected-error @+1 {{gcn.v_dot4_u32_u8}}
  %product = arith.muli %a, %b : i32
  return %product : i32
}

}

// -----

// CHECK-LABEL: @no_target
// CHECK-NEXT:  arith.muli
func.func @no_target(%a: i32, %b: i32) -> i32 {
  %product = arith.muli %a, %b : i32
  return %product : i32
}
