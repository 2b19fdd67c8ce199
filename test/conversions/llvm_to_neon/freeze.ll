; RUN: %{lathe-llc-a32} %s -o - | FileCheck %s --implicit-check-not=abd
; RUN: %{lathe-llc-a64} %s -o - | FileCheck %s --implicit-check-not=abd

; An absolute difference could exceed 128, which no absolute value does.
; CHECK-LABEL: {{^}}frozen_difference:
; CHECK:       sub
; CHECK-NEXT:  abs
define <16 x i8> @frozen_difference(<16 x i8> %a, <16 x i8> %b) {
  %difference = sub nsw <16 x i8> %a, %b
  %frozen = freeze <16 x i8> %difference
  %magnitude = call <16 x i8> @llvm.abs(<16 x i8> %frozen, i1 false)
  ret <16 x i8> %magnitude
}
