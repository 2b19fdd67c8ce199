; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}scalar_shift_and_sum:
; CHECK:       v_lshl_add_u32 {{v[0-9]+}}, s{{[0-9]+}}, 3, v0
define i32 @scalar_shift_and_sum(i32 inreg %s, i32 %a) {
  %shifted = shl i32 %s, 3
  %sum = add i32 %shifted, %a
  ret i32 %sum
}

; CHECK-LABEL: {{^}}products:
; CHECK:       v_lshl_add_u32 [[X:v[0-9]+]], v0, 4, v0
; CHECK:       v_mad_u64_u32 {{.*}}, [[X]], v1, 7
define i32 @products(i32 %a, i32 %b) {
  %x = mul i32 %a, 17
  %product = mul i32 %x, %b
  %sum = add i32 %product, 7
  ret i32 %sum
}

; CHECK-LABEL: {{^}}rows_share_a_product:
; CHECK:       v_mul_lo_u32
; CHECK-NOT:   v_mul_lo_u32
; CHECK:       s_setpc_b64
define i32 @rows_share_a_product(i32 inreg %n, i32 %row) {
  %next = add i32 %row, 1
  %far = add i32 %row, 5
  %a = mul i32 %next, %n
  %b = mul i32 %far, %n
  %both = xor i32 %a, %b
  ret i32 %both
}

; CHECK-LABEL: {{^}}carry_and_bit_select:
; CHECK:       v_addc_co_u32
; CHECK:       v_bfi_b32
define i32 @carry_and_bit_select(i32 %a, i32 %b, i32 %mask) {
  %less = icmp ult i32 %a, %b
  %bit = zext i1 %less to i32
  %sum = add i32 %a, %bit
  %changed = xor i32 %sum, %b
  %masked = and i32 %changed, %mask
  %chosen = xor i32 %masked, %b
  ret i32 %chosen
}

; CHECK-LABEL: {{^}}packed_product:
; CHECK:       v_pk_mad_u16 {{v[0-9]+}}, v0, v1, v2
define <2 x i16> @packed_product(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c) {
  %product = mul <2 x i16> %a, %b
  %sum = add <2 x i16> %product, %c
  ret <2 x i16> %sum
}

; CHECK-LABEL: {{^}}dot_product:
; CHECK:       v_dot4_i32_i8 {{v[0-9]+}}, v0, v1, 0
define i32 @dot_product(i32 %a, i32 %b) {
  %a4 = bitcast i32 %a to <4 x i8>
  %b4 = bitcast i32 %b to <4 x i8>
  %x = sext <4 x i8> %a4 to <4 x i32>
  %y = sext <4 x i8> %b4 to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  ret i32 %sum
}

; CHECK-LABEL: {{^}}mixed_precision:
; CHECK:       v_fma_mix_f32 {{v[0-9]+}}, v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
define float @mixed_precision(<2 x half> %a, float %b, float %c) {
  %high = extractelement <2 x half> %a, i32 1
  %x = fpext half %high to float
  %sum = call float @llvm.fma(float %x, float %b, float %c)
  ret float %sum
}

; CHECK-LABEL: {{^}}bounds:
; CHECK:       v_add_i32 {{v[0-9]+}}, v0, v1 clamp
; CHECK:       v_med3_i32 {{v[0-9]+}}, {{v[0-9]+}}, -5, 9
define i32 @bounds(i32 %a, i32 %b) {
  %sum = call i32 @llvm.sadd.sat(i32 %a, i32 %b)
  %above = call i32 @llvm.smax(i32 %sum, i32 -5)
  %within = call i32 @llvm.smin(i32 %above, i32 9)
  ret i32 %within
}

; Only the argument may be a signalling NaN.
; CHECK-LABEL: {{^}}extremes:
; CHECK-DAG:   v_mul_f32_e32 {{v[0-9]+}}, 0x3e000000, v0
; CHECK-DAG:   v_max_f32_e32 {{v[0-9]+}}, v1, v1
; CHECK:       v_min_f32
define float @extremes(float %a, float %b) {
  %eighth = fdiv float %a, 8.0
  %least = call float @llvm.minimumnum(float %eighth, float %b)
  ret float %least
}

; CHECK-LABEL: {{^}}only_the_high_word_decides:
; CHECK:       v_cmp_gt_i32_e32 vcc, 2, v1
define i32 @only_the_high_word_decides(i64 %a) {
  %less = icmp slt i64 %a, 8589934592
  %chosen = select i1 %less, i32 3, i32 9
  ret i32 %chosen
}

; The low bits of the index are zero, so the sum does not wrap.
; CHECK-LABEL: {{^}}offset_by_known_bits:
; CHECK:       global_load_dword {{.*}} offset:12
define i32 @offset_by_known_bits(ptr addrspace(1) %p, i32 %row) {
  %start = shl i32 %row, 4
  %index = add i32 %start, 3
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

; CHECK-LABEL: {{^}}unwritten_memory_and_clamp:
; CHECK:       s_load_dword s{{[0-9]+}}, {{.*}}, 40
; CHECK:       v_mul_f32_e64 {{.*}} clamp
define amdgpu_kernel void @unwritten_memory_and_clamp(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 40
  %x = load float, ptr addrspace(1) %at, !amdgpu.noclobber !{}
  %square = fmul float %x, %x
  %above = call float @llvm.maxnum(float %square, float 0.0)
  %within = call float @llvm.minnum(float %above, float 1.0)
  store float %within, ptr addrspace(1) %at
  ret void
}
