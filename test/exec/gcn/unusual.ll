; What MLIR's importer or the argument segment cannot take as it stands.
;
; RUN: %{run-gpu} %s --kernel rounds --arg 'u16[5]=0' --no-llc \
; RUN:   --block 1 --arg f32=1.0004 | FileCheck %s --check-prefix=NEAR
; RUN: %{run-gpu} %s --kernel rounds --arg 'u16[5]=0' --no-llc \
; RUN:   --block 1 --arg f32=-1e6 | FileCheck %s --check-prefix=HUGE
; RUN: %{run-gpu} %s --kernel rounds --arg 'u16[5]=0' --no-llc \
; RUN:   --block 1 --arg f32=1e-12 | FileCheck %s --check-prefix=TINY
; RUN: %{run-gpu} %s --kernel others --arg 'u64[4]=0' --arg i32=0x12 --arg i64=0x123456789abc \
; RUN:   --block 40

target triple = "amdgcn-amd-amdhsa"

; Towards zero, upward, downward and to nearest.
; NEAR: arg0: 15360 15361 15360 15360 0
; HUGE: arg0: 64511 64511 64512 64512 0
; TINY: arg0: 0 1 0 0 0
define amdgpu_kernel void @rounds(ptr addrspace(1) %out, float %x) {
  %zero = call half @llvm.fptrunc.round(float %x, metadata !"round.towardzero")
  %up = call half @llvm.fptrunc.round(float %x, metadata !"round.upward")
  %down = call half @llvm.fptrunc.round(float %x, metadata !"round.downward")
  %near = call i16 @llvm.convert.to.fp16.f32(float %x)
  %1 = insertvalue {half, half, half, i16} poison, half %zero, 0
  %2 = insertvalue {half, half, half, i16} %1, half %up, 1
  %3 = insertvalue {half, half, half, i16} %2, half %down, 2
  %4 = insertvalue {half, half, half, i16} %3, i16 %near, 3
  store {half, half, half, i16} %4, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @others(ptr addrspace(1) %out, <8 x i1> %flags, <2 x i24> %odd) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = call i32 @llvm.amdgcn.readlane(i32 %id, i32 7) ["convergencectrl"(token %token)]
  %bytes = zext <8 x i1> %flags to <8 x i8>
  store <8 x i8> %bytes, ptr addrspace(1) %out
  %words = zext <2 x i24> %odd to <2 x i32>
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store <2 x i32> %words, ptr addrspace(1) %second
  %third = getelementptr i64, ptr addrspace(1) %out, i32 2
  %address = ptrtoaddr ptr addrspace(1) %third to i64
  store i64 %address, ptr addrspace(1) %third
  %fourth = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i32 %lane, ptr addrspace(1) %fourth
  ret void
}
