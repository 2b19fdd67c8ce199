; Accesses that convert from and to the format of the descriptor, or of the instruction.
;
; DEFINE: %{run} = %{run-gpu} %s --kernel k --arg 'u32[1024]=random' --arg 'u32[2048]=0' > /dev/null
; RUN: %{run} --cpu gfx900
; RUN: %{run} --cpu gfx942

; The source has four channels of 8 bits, normalised. The sink has four floats, and the stores that
; name a format write three floats (125), two halves (117) and one integer (68).
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 4, i64 1024, i32 u0x50fac)
  %sink = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 128, i64 64, i32 u0x77fac)
  %a = call <4 x float> @llvm.amdgcn.struct.ptr.buffer.load.format(ptr addrspace(8) %source, i32 %lane, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store.format(<4 x float> %a, ptr addrspace(8) %sink, i32 %lane, i32 0, i32 0, i32 0)
  %b = call <3 x half> @llvm.amdgcn.struct.ptr.buffer.load.format(ptr addrspace(8) %source, i32 %lane, i32 0, i32 4, i32 0)
  call void @llvm.amdgcn.struct.ptr.tbuffer.store(<3 x half> %b, ptr addrspace(8) %sink, i32 %lane, i32 16, i32 0, i32 125, i32 0)
  %c = call <2 x half> @llvm.amdgcn.struct.ptr.tbuffer.load(ptr addrspace(8) %source, i32 %lane, i32 0, i32 0, i32 19, i32 0)
  call void @llvm.amdgcn.struct.ptr.tbuffer.store(<2 x half> %c, ptr addrspace(8) %sink, i32 %lane, i32 32, i32 0, i32 117, i32 0)
  %raw = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 1024, i32 u0x50fac)
  %offset = shl i32 %lane, 2
  %d = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load(ptr addrspace(8) %raw, i32 %offset, i32 0, i32 66, i32 0)
  call void @llvm.amdgcn.struct.ptr.tbuffer.store(i32 %d, ptr addrspace(8) %sink, i32 %lane, i32 36, i32 0, i32 68, i32 0)
  %e = call half @llvm.amdgcn.raw.ptr.buffer.load.format(ptr addrspace(8) %raw, i32 %offset, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store(half %e, ptr addrspace(8) %sink, i32 %lane, i32 40, i32 0, i32 0)
  ret void
}
