; An element of one product is a factor of the next, whose sums take every AGPR.
; RUN: %{differential} check %s --target=gfx908 --items=64 --flag=--max-registers=agpr=16
; RUN: %{differential} check %s --target=gfx908 --items=64 --flag=--max-registers=agpr=17
; RUN: %{differential} check %s --target=gfx908 --items=64 --flag=--max-registers=agpr=18
; RUN: %{differential} check %s --target=gfx90a --items=64 --flag=--max-registers=vgpr=24,agpr=16

define amdgpu_kernel void @run(ptr addrspace(1) %output, ptr addrspace(1) %input, i32 %a, i64 %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 %id, i32 %a, <16 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  %second = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 %a, i32 %id, <16 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  %left = extractelement <16 x i32> %first, i32 7
  %right = extractelement <16 x i32> %first, i32 2
  %third = call <16 x i32> @llvm.amdgcn.mfma.i32.16x16x4i8(i32 %left, i32 %right, <16 x i32> %second, i32 0, i32 0, i32 0)
  %place = getelementptr [64 x i8], ptr addrspace(1) %output, i32 %id
  store <16 x i32> %third, ptr addrspace(1) %place
  ret void
}
