; RUN: %{lathe-llc-a64} %s -stop-after=lathe-set-target | FileCheck %s --implicit-check-not=scope.decl

; Valid IR that MLIR's importer refuses as it stands.

; CHECK: llvm.mlir.addressof @__unnamed
@table = global ptr @0

; CHECK: llvm.func internal @__unnamed
; CHECK: llvm.call_intrinsic "llvm.ldexp.v2f32.v2i32"
define internal <2 x float> @0(<2 x float> %x, <2 x i32> %n) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %y = call <2 x float> @llvm.ldexp.v2f32.v2i32(<2 x float> %x, <2 x i32> %n)
  ret <2 x float> %y
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
