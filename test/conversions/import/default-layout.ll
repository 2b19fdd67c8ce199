; RUN: %{lathe-llc-a32} %s -stop-after=lathe-set-target | FileCheck %s --check-prefix=A32
; RUN: %{lathe-llc-a64} %s -stop-after=lathe-set-target | FileCheck %s --check-prefix=A64

; An alignment that the input leaves out is the target's.
; A32: llvm.load {{.*}}alignment = 8 :
; A64: llvm.load {{.*}}alignment = 16 :
define <4 x i32> @load(ptr %p) {
  %v = load <4 x i32>, ptr %p
  ret <4 x i32> %v
}
