; RUN: %{lathe-llc-a32} %s -stop-after=arm-legalize-types --verify-each -o - \
; RUN:   | FileCheck %s --check-prefixes=CHECK,A32
; RUN: %{lathe-llc-a64} %s -stop-after=arm-legalize-types --verify-each -o - \
; RUN:   | FileCheck %s --check-prefixes=CHECK,A64

; CHECK-LABEL: @widening_and_narrowing_take_no_extra_step
; CHECK:       %[[LOW:.*]] = llvm.shufflevector %arg0, %{{.*}} [0, 1, 2, 3, 4, 5, 6, 7]
; CHECK-NEXT:  %[[WIDE_LOW:.*]] = llvm.zext %[[LOW]]
; CHECK-NEXT:  %[[HIGH:.*]] = llvm.shufflevector %arg0, %{{.*}} [8, 9, 10, 11, 12, 13, 14, 15]
; CHECK-NEXT:  %[[WIDE_HIGH:.*]] = llvm.zext %[[HIGH]]
; CHECK-NEXT:  llvm.mul %[[WIDE_LOW]], %[[WIDE_LOW]]
; CHECK-NEXT:  llvm.mul %[[WIDE_HIGH]], %[[WIDE_HIGH]]
; CHECK-NEXT:  %[[FIRST:.*]] = llvm.trunc
; CHECK-NEXT:  %[[SECOND:.*]] = llvm.trunc
; CHECK-NEXT:  llvm.shufflevector %[[FIRST]], %[[SECOND]]
; CHECK-NEXT:  llvm.return
define <16 x i8> @widening_and_narrowing_take_no_extra_step(<16 x i8> %v) {
  %wide = zext <16 x i8> %v to <16 x i16>
  %square = mul <16 x i16> %wide, %wide
  %narrow = trunc <16 x i16> %square to <16 x i8>
  ret <16 x i8> %narrow
}

; CHECK-LABEL: @comparison_feeds_select
; CHECK:       %[[MASK:.*]] = llvm.icmp "slt"
; CHECK-NEXT:  llvm.select %[[MASK]]
define <4 x i32> @comparison_feeds_select(<4 x i32> %a, <4 x i32> %b) {
  %less = icmp slt <4 x i32> %a, %b
  %chosen = select <4 x i1> %less, <4 x i32> %b, <4 x i32> %a
  ret <4 x i32> %chosen
}

; CHECK-LABEL: @mask_takes_the_width_of_the_data
; CHECK:       llvm.fcmp "oge"
; CHECK-NEXT:  llvm.sext {{.*}} to vector<4xi32>
; CHECK-NEXT:  llvm.xor
; CHECK-NEXT:  llvm.trunc {{.*}} to vector<4xi16>
; CHECK-NEXT:  llvm.trunc {{.*}} to vector<4xi1>
; CHECK-NEXT:  llvm.select
define <4 x i16> @mask_takes_the_width_of_the_data(<4 x float> %x, <4 x float> %y, <4 x i16> %a, <4 x i16> %b) {
  %less = fcmp ult <4 x float> %x, %y
  %chosen = select <4 x i1> %less, <4 x i16> %a, <4 x i16> %b
  ret <4 x i16> %chosen
}

; CHECK-LABEL: @odd_load_reads_no_further
; CHECK:       llvm.load %arg0 {alignment = 16 : i64} : !llvm.ptr -> vector<2xf32>
; CHECK:       llvm.load %{{.*}} {alignment = 8 : i64} : !llvm.ptr -> f32
; CHECK:       llvm.fneg {{.*}} : vector<4xf32>
define void @odd_load_reads_no_further(ptr %p) {
  %v = load <3 x float>, ptr %p, align 16
  %negated = fneg <3 x float> %v
  store <3 x float> %negated, ptr %p
  ret void
}

; CHECK-LABEL: @boundaries_keep_their_types
; CHECK:       builtin.unrealized_conversion_cast %arg0 : !llvm.struct<(i24, vector<8xi32>)>
; CHECK-SAME:  to i32, vector<4xi32>, vector<4xi32>
; CHECK:       %[[WHOLE:.*]] = builtin.unrealized_conversion_cast {{.*}} : i64, i64 to i128
; CHECK-NEXT:  llvm.return %[[WHOLE]]
define i128 @boundaries_keep_their_types({ i24, <8 x i32> } %pair) {
  %first = extractvalue { i24, <8 x i32> } %pair, 0
  %wide = zext i24 %first to i128
  ret i128 %wide
}

; Vectors are aligned to 8 bytes on ARMv7 and to 16 on AArch64.
; CHECK-LABEL: @members_follow_the_data_layout
; A32:         llvm.getelementptr {{.*}}%arg0[8]
; A64:         llvm.getelementptr {{.*}}%arg0[16]
define <4 x i32> @members_follow_the_data_layout(ptr %p) {
  %pair = load { i32, <4 x i32> }, ptr %p
  %second = extractvalue { i32, <4 x i32> } %pair, 1
  ret <4 x i32> %second
}

; CHECK-LABEL: @library_does_what_the_cpu_cannot
; A32:         llvm.call @__aeabi_idiv
; A64:         llvm.sdiv
; CHECK:       llvm.call @fmodf
define float @library_does_what_the_cpu_cannot(i32 %a, i32 %b, float %x) {
  %quotient = sdiv i32 %a, %b
  %real = sitofp i32 %quotient to float
  %rest = frem float %real, %x
  ret float %rest
}

; CHECK-LABEL: @frozen_poison_is_one_value
; CHECK:       %[[ZERO:.*]] = llvm.mlir.zero
; CHECK:       llvm.sub %[[ZERO]], %[[ZERO]]
define i32 @frozen_poison_is_one_value() {
  %any = freeze i32 poison
  %nothing = sub i32 %any, %any
  ret i32 %nothing
}
