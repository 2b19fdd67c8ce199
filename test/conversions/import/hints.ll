; RUN: %{lathe-llc-gcn} %s -stop-after=lathe-set-target 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: llvm-as-22 %s -o %t.bc
; RUN: %{lathe-llc-gcn} %t.bc -stop-after=lathe-set-target 2>&1 | FileCheck %s --implicit-check-not=warning

; The metadata that selection uses is kept, from text and from bitcode.
; CHECK:      llvm.data_layout = "{{.*}}-v96:128-
; CHECK:      llvm.load {{.*}}lathe.noclobber, lathe.range = #llvm.constant_range<i32, 0, 10>
; CHECK:      llvm.fdiv {{.*}}lathe.fpmath = 2.500000e+00 : f32
; CHECK-NEXT: llvm.fdiv
; CHECK-NOT:  lathe.fpmath
; CHECK:      llvm.atomicrmw {{.*}}rocdl.ignore_denormal_mode, rocdl.no_fine_grained_memory, rocdl.no_remote_memory
define void @hints(ptr addrspace(1) %p, float %a, float %b) {
  %n = load i32, ptr addrspace(1) %p, !range !0, !amdgpu.noclobber !1
  %rough = fdiv float %a, %b, !fpmath !2
  %exact = fdiv float %rough, %b
  %old = atomicrmw fadd ptr addrspace(1) %p, float %exact monotonic, !amdgpu.no.fine.grained.memory !1, !amdgpu.no.remote.memory !1, !amdgpu.ignore.denormal.mode !1
  ret void
}

!0 = !{i32 0, i32 4, i32 8, i32 10}
!1 = !{}
!2 = !{float 2.5}
