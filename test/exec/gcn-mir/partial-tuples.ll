; RUN: python3 %S/Inputs/expect.py %s | FileCheck %s

; A vector with lanes that are poison on some paths is carried round a loop that
; needs more than the 16 VGPRs allowed. One workgroup of 64; n >= 1; out holds
; 256 dwords; in holds 20*64 dwords. With S = the sum of in[64*k + tid] * (k+1)
; over k < 20: out[4*tid..] = {tid + n*S, tid + 100, odd tid ? tid + 200 : 0, S}.
target triple = "amdgcn-amd-amdhsa"

; EXPECT partial_vector+table(3): {4 * t: t + n * sum((64 * k + t) * (k + 1) for k in range(20))}
; EXPECT partial_vector+table(3): {4 * t + 1: t + 100, 4 * t + 2: t + 200 if t % 2 else 0}
; EXPECT partial_vector+table(3): {4 * t + 3: sum((64 * k + t) * (k + 1) for k in range(20))}
; CHECK-LABEL: {{^}}partial_vector:
; CHECK:       .amdhsa_private_segment_fixed_size {{([1-5]?[0-9]|6[0-4])$}}
; CHECK:       .amdhsa_next_free_vgpr {{([0-9]|1[0-6])$}}
define amdgpu_kernel void @partial_vector(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %base = getelementptr i32, ptr addrspace(1) %in, i32 %tid
  %l1 = add i32 %tid, 100
  %one = insertelement <4 x i32> poison, i32 %tid, i32 0
  %two = insertelement <4 x i32> %one, i32 %l1, i32 1
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %more, label %merge

more:
  %l2 = call i32 asm sideeffect "v_add_u32 $0, 200, $1", "=v,v"(i32 %tid)
  %three = insertelement <4 x i32> %two, i32 %l2, i32 2
  br label %merge

merge:
  %start = phi <4 x i32> [ %two, %entry ], [ %three, %more ]
  br label %loop

loop:
  %t = phi <4 x i32> [ %start, %merge ], [ %t2, %loop ]
  %i = phi i32 [ %n, %merge ], [ %i1, %loop ]
  ; Volatile loads in rising order feed volatile asm in falling order,
  ; so all twenty values are live at once.
  %a0 = getelementptr i32, ptr addrspace(1) %base, i32 0
  %x0 = load volatile i32, ptr addrspace(1) %a0
  %a1 = getelementptr i32, ptr addrspace(1) %base, i32 64
  %x1 = load volatile i32, ptr addrspace(1) %a1
  %a2 = getelementptr i32, ptr addrspace(1) %base, i32 128
  %x2 = load volatile i32, ptr addrspace(1) %a2
  %a3 = getelementptr i32, ptr addrspace(1) %base, i32 192
  %x3 = load volatile i32, ptr addrspace(1) %a3
  %a4 = getelementptr i32, ptr addrspace(1) %base, i32 256
  %x4 = load volatile i32, ptr addrspace(1) %a4
  %a5 = getelementptr i32, ptr addrspace(1) %base, i32 320
  %x5 = load volatile i32, ptr addrspace(1) %a5
  %a6 = getelementptr i32, ptr addrspace(1) %base, i32 384
  %x6 = load volatile i32, ptr addrspace(1) %a6
  %a7 = getelementptr i32, ptr addrspace(1) %base, i32 448
  %x7 = load volatile i32, ptr addrspace(1) %a7
  %a8 = getelementptr i32, ptr addrspace(1) %base, i32 512
  %x8 = load volatile i32, ptr addrspace(1) %a8
  %a9 = getelementptr i32, ptr addrspace(1) %base, i32 576
  %x9 = load volatile i32, ptr addrspace(1) %a9
  %a10 = getelementptr i32, ptr addrspace(1) %base, i32 640
  %x10 = load volatile i32, ptr addrspace(1) %a10
  %a11 = getelementptr i32, ptr addrspace(1) %base, i32 704
  %x11 = load volatile i32, ptr addrspace(1) %a11
  %a12 = getelementptr i32, ptr addrspace(1) %base, i32 768
  %x12 = load volatile i32, ptr addrspace(1) %a12
  %a13 = getelementptr i32, ptr addrspace(1) %base, i32 832
  %x13 = load volatile i32, ptr addrspace(1) %a13
  %a14 = getelementptr i32, ptr addrspace(1) %base, i32 896
  %x14 = load volatile i32, ptr addrspace(1) %a14
  %a15 = getelementptr i32, ptr addrspace(1) %base, i32 960
  %x15 = load volatile i32, ptr addrspace(1) %a15
  %a16 = getelementptr i32, ptr addrspace(1) %base, i32 1024
  %x16 = load volatile i32, ptr addrspace(1) %a16
  %a17 = getelementptr i32, ptr addrspace(1) %base, i32 1088
  %x17 = load volatile i32, ptr addrspace(1) %a17
  %a18 = getelementptr i32, ptr addrspace(1) %base, i32 1152
  %x18 = load volatile i32, ptr addrspace(1) %a18
  %a19 = getelementptr i32, ptr addrspace(1) %base, i32 1216
  %x19 = load volatile i32, ptr addrspace(1) %a19
  %s19 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x19, i32 0)
  %w19 = add i32 %s19, 0
  %s18 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x18, i32 %s19)
  %w18 = add i32 %s18, %w19
  %s17 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x17, i32 %s18)
  %w17 = add i32 %s17, %w18
  %s16 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x16, i32 %s17)
  %w16 = add i32 %s16, %w17
  %s15 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x15, i32 %s16)
  %w15 = add i32 %s15, %w16
  %s14 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x14, i32 %s15)
  %w14 = add i32 %s14, %w15
  %s13 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x13, i32 %s14)
  %w13 = add i32 %s13, %w14
  %s12 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x12, i32 %s13)
  %w12 = add i32 %s12, %w13
  %s11 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x11, i32 %s12)
  %w11 = add i32 %s11, %w12
  %s10 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x10, i32 %s11)
  %w10 = add i32 %s10, %w11
  %s9 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x9, i32 %s10)
  %w9 = add i32 %s9, %w10
  %s8 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x8, i32 %s9)
  %w8 = add i32 %s8, %w9
  %s7 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x7, i32 %s8)
  %w7 = add i32 %s7, %w8
  %s6 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x6, i32 %s7)
  %w6 = add i32 %s6, %w7
  %s5 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x5, i32 %s6)
  %w5 = add i32 %s5, %w6
  %s4 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x4, i32 %s5)
  %w4 = add i32 %s4, %w5
  %s3 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x3, i32 %s4)
  %w3 = add i32 %s3, %w4
  %s2 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x2, i32 %s3)
  %w2 = add i32 %s2, %w3
  %s1 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x1, i32 %s2)
  %w1 = add i32 %s1, %w2
  %s0 = call i32 asm sideeffect "v_add_u32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %x0, i32 %s1)
  %w0 = add i32 %s0, %w1
  %e0 = extractelement <4 x i32> %t, i32 0
  %n0 = add i32 %e0, %w0
  %t1 = insertelement <4 x i32> %t, i32 %n0, i32 0
  %t2 = insertelement <4 x i32> %t1, i32 %w0, i32 3
  %i1 = add i32 %i, -1
  %again = icmp sgt i32 %i1, 0
  br i1 %again, label %loop, label %end

end:
  %e2 = extractelement <4 x i32> %t2, i32 2
  %safe = select i1 %odd, i32 %e2, i32 0
  %r = insertelement <4 x i32> %t2, i32 %safe, i32 2
  %p = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %tid
  store <4 x i32> %r, ptr addrspace(1) %p
  ret void
}

attributes #0 = { nounwind "amdgpu-num-vgpr"="16" "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-flat-scratch-init" "amdgpu-agpr-alloc"="0" }
