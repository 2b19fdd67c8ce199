; Every rounding mode is set, read back and used; then the environment is put back.
;
; RUN: %{run-gpu} %s --kernel modes --block 1 --arg 'u32[64]=0' --arg f32=1 --arg f32=1e-9 \
; RUN:   | FileCheck %s

; Each row is the mode, MODE's bits, and 1 + 1e-9.
; CHECK:      arg0: 0 15 1065353216 1 0 1065353216 2 5 1065353217 3 10 1065353216
; CHECK-SAME: 8 4 1065353216 9 8 1065353216 10 12 1065353216 11 1 1065353217
; CHECK-SAME: 19 11 1065353216 1 1008 1065353216

define amdgpu_kernel void @modes(ptr addrspace(1) %out, float %one, float %tiny) {
entry:
  %saved = call i64 @llvm.get.fpenv.i64()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %standard = icmp ult i32 %i, 4
  %pair = add i32 %i, 4
  %mode = select i1 %standard, i32 %i, i32 %pair
  call void @llvm.set.rounding(i32 %mode)
  %read = call i32 @llvm.get.rounding()
  %bits = call i32 @llvm.amdgcn.s.getreg(i32 6145)
  ; The sum depends on the loop, or llc would compute it once.
  %zero = lshr i32 %bits, 4
  %exponent = call float @llvm.ldexp.f32.i32(float %tiny, i32 %zero)
  %sum = fadd float %one, %exponent
  %row = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %i
  store i32 %read, ptr addrspace(1) %row
  %second = getelementptr i32, ptr addrspace(1) %row, i32 1
  store i32 %bits, ptr addrspace(1) %second
  %third = getelementptr i32, ptr addrspace(1) %row, i32 2
  store float %sum, ptr addrspace(1) %third
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %loop, label %done
done:
  call void @llvm.set.fpenv.i64(i64 %saved)
  %last = call i32 @llvm.get.rounding()
  %all = call i32 @llvm.get.fpmode.i32()
  %plain = fadd float %one, %tiny
  %end = getelementptr i32, ptr addrspace(1) %out, i32 48
  store i32 %last, ptr addrspace(1) %end
  %end1 = getelementptr i32, ptr addrspace(1) %out, i32 49
  store i32 %all, ptr addrspace(1) %end1
  %end2 = getelementptr i32, ptr addrspace(1) %out, i32 50
  store float %plain, ptr addrspace(1) %end2
  ret void
}
