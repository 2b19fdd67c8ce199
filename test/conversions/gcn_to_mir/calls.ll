; Calls and returns are exported as such, and LLVM finds their waits and wait states complete.
;
; DEFINE: %{compile} = lathe-llc -mtriple=amdgcn-amd-amdhsa -stop-after=gcn-relax-branches %s
; RUN: %{compile} -mcpu=gfx900 -o %t.900.mlir
; RUN: %{compile} -mcpu=gfx942 -o %t.942.mlir
; RUN: python3 -m harness.second_opinion %t.900.mlir %t.942.mlir
; RUN: lathe-translate --export-mir %t.942.mlir | FileCheck %s
; RUN: grep -v s_waitcnt %t.942.mlir > %t.damaged.mlir
; RUN: not python3 -m harness.second_opinion %t.damaged.mlir 2>&1 | FileCheck %s --check-prefix=DAMAGED

; DAMAGED: gfx942 leaf: a wait is missing
; DAMAGED: gfx942 middle: a wait is missing

declare i32 @elsewhere(i32)

; CHECK-LABEL: name: "leaf"
; CHECK:       isEntryFunction: false
; CHECK:       S_WAITCNT 0
; CHECK:       S_SETPC_B64_return $sgpr30_sgpr31
define hidden i32 @leaf(i32 %x) noinline {
  %y = mul i32 %x, %x
  ret i32 %y
}

; CHECK-LABEL: name: "middle"
; CHECK:       target-flags(amdgpu-gotprel32-lo) @"elsewhere"
; CHECK:       $sgpr30_sgpr31 = S_SWAPPC_B64
; CHECK:       S_SETPC_B64_return
define hidden i32 @middle(ptr %p, ptr inreg %callee) noinline {
  %x = load i32, ptr %p
  %y = call i32 @elsewhere(i32 %x)
  %z = call i32 %callee(i32 %y)
  %sum = add i32 %x, %z
  store i32 %sum, ptr %p
  ret i32 %z
}

; CHECK-LABEL: name: "kernel"
; CHECK:       isEntryFunction: true
; CHECK:       S_SWAPPC_B64
; CHECK:       S_ENDPGM
define amdgpu_kernel void @kernel(ptr %p) {
  %x = call i32 @middle(ptr %p, ptr inreg @leaf)
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  store volatile i32 %first, ptr %p
  ret void
}
