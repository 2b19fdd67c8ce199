; Frozen poison is some value, of which the flags and ranges of its source say nothing.
; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}mask_stays:
; CHECK:       v_sub_u32
; CHECK-NEXT:  v_and_b32{{.*}} 15,
define i32 @mask_stays(i32 %x) {
  %difference = sub nuw i32 15, %x
  %frozen = freeze i32 %difference
  %masked = and i32 %frozen, 15
  ret i32 %masked
}

; CHECK-LABEL: {{^}}mask_goes_unless_frozen:
; CHECK-NOT:   v_and_b32
; CHECK:       s_setpc_b64
define i32 @mask_goes_unless_frozen(i32 %x) {
  %difference = sub nuw i32 15, %x
  %masked = and i32 %difference, 15
  ret i32 %masked
}

; CHECK-LABEL: {{^}}sign_is_extended:
; CHECK:       v_ashrrev_i32{{.*}} 31,
define i64 @sign_is_extended(i32 %x) {
  %difference = sub nuw i32 15, %x
  %frozen = freeze i32 %difference
  %wide = sext i32 %frozen to i64
  ret i64 %wide
}

; CHECK-LABEL: {{^}}product_is_whole:
; CHECK:       v_mul_lo_u32
define i32 @product_is_whole(ptr %p) {
  %small = load i32, ptr %p, !range !{i32 0, i32 16}
  %frozen = freeze i32 %small
  %square = mul i32 %frozen, %frozen
  ret i32 %square
}

; CHECK-LABEL: {{^}}lanes_are_frozen_too:
; CHECK-COUNT-2: v_and_b32{{.*}} 15,
define <2 x i32> @lanes_are_frozen_too(<2 x i32> %x) {
  %difference = sub nuw <2 x i32> splat (i32 15), %x
  %frozen = freeze <2 x i32> %difference
  %masked = and <2 x i32> %frozen, splat (i32 15)
  ret <2 x i32> %masked
}
