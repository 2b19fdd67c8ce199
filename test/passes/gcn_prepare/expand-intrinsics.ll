; RUN: %{lathe-llc-gcn} %s -stop-after=gcn-expand-intrinsics --verify-each -o - | FileCheck %s

; CHECK-LABEL:   @words
; CHECK-COUNT-3: "llvm.amdgcn.readlane"({{.*}}) : (i32, i32) -> i32
; CHECK-NOT:     readlane
; CHECK:         "llvm.amdgcn.readfirstlane.i64"
define amdgpu_kernel void @words({i1, <3 x i16>} %x, i32 %lane, i64 %wide, ptr addrspace(1) %out) {
  %r = call {i1, <3 x i16>} @llvm.amdgcn.readlane({i1, <3 x i16>} %x, i32 %lane)
  store {i1, <3 x i16>} %r, ptr addrspace(1) %out
  %kept = call i64 @llvm.amdgcn.readfirstlane(i64 %wide)
  store i64 %kept, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @comparison
; CHECK:       %[[HOLDS:.*]] = llvm.fcmp "ueq"
; CHECK-NEXT:  "llvm.amdgcn.ballot"(%[[HOLDS]])
define amdgpu_kernel void @comparison(float %a, float %b, ptr addrspace(1) %out) {
  %r = call i64 @llvm.amdgcn.fcmp(float %a, float %b, i32 9)
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @reduction
; CHECK:       %[[ACTIVE:.*]] = llvm.call_intrinsic "llvm.amdgcn.ballot"
; CHECK:       %[[START:.*]] = llvm.mlir.constant(2147483647 : i32)
; CHECK:       llvm.br ^[[LOOP:.*]](%[[ACTIVE]], %[[START]] :
; CHECK:       "llvm.amdgcn.readlane"
; CHECK:       "llvm.smin"
; CHECK:       llvm.cond_br %{{.*}}, ^[[LOOP]]
define amdgpu_kernel void @reduction(i32 %x, ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.wave.reduce.min(i32 %x, i32 0)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
