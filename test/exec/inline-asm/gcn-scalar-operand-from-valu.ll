; RUN: %{lathe-llc-gcn} -O3 %s -o - | FileCheck %s
; RUN: %{run-gpu} %s --no-llc --kernel scaled --block 1 --arg 'u32[1]=0' --arg f32=1 \
; RUN:   | FileCheck %s --check-prefix=RESULT
; The value is uniform but computed on the VALU, so an "s" operand needs it moved to an SGPR.

define amdgpu_kernel void @scaled(ptr addrspace(1) %out, float %x) {
  %twice = fmul float %x, 3.0
  %bits = bitcast float %twice to i32
  %r = call i32 asm "s_brev_b32 $0, $1", "=s,s"(i32 %bits)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK:  v_readfirstlane_b32 [[BITS:s[0-9]+]]
; CHECK:  s_brev_b32 s{{[0-9]+}}, [[BITS]]{{$}}
; RESULT: {{ }}514{{$}}
