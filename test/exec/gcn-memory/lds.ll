; Loads to LDS, transposing reads and counters.
;
; RUN: split-file %s %t
; DEFINE: %{run} = %{run-gpu} --kernel k --arg 'u32[1024]=random' --arg 'u32[2048]=0' > /dev/null
; RUN: %{run} %t/words.ll --block 128 --cpu gfx900
; RUN: %{run} %t/words.ll --block 128 --cpu gfx90a
; RUN: %{run} %t/words.ll --block 128 --cpu gfx942
; RUN: %{run} %t/wide.ll --cpu gfx950

;--- words.ll
@shared = internal addrspace(3) global [4 x [128 x i32]] poison, align 16
@counter = internal addrspace(3) global [2 x i32] poison

; Each wave reads what the other has loaded.
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = and i32 %id, 64
  %to0 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 0, i32 %wave
  %to2 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 2, i32 %wave
  %to3 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 3, i32 %wave
  %from = getelementptr [3 x i32], ptr addrspace(1) %in, i32 %id, i32 1
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to0, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.load.to.lds.p1(ptr addrspace(1) %from, ptr addrspace(3) %to0, i32 2, i32 512, i32 1)
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 4096, i32 159744)
  %offset = shl i32 %id, 3
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) %to2, i32 4, i32 %offset, i32 200, i32 0, i32 0)
  %fat = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %byte = getelementptr i8, ptr addrspace(7) %fat, i32 %id
  call void @llvm.amdgcn.load.to.lds.p7(ptr addrspace(7) %byte, ptr addrspace(3) %to3, i32 1, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire

  %other = xor i32 %id, 64
  %at0 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 0, i32 %other
  %at1 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 1, i32 %other
  %at2 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 2, i32 %other
  %at3 = getelementptr [128 x i32], ptr addrspace(3) @shared, i32 3, i32 %other
  %a = load i32, ptr addrspace(3) %at0
  %b = load i16, ptr addrspace(3) %at1
  %c = load i32, ptr addrspace(3) %at2
  %d = load i8, ptr addrspace(3) %at3

  %index = lshr i32 %id, 6
  %own = getelementptr i32, ptr addrspace(3) @counter, i32 %index
  store i32 %wave, ptr addrspace(3) %own
  %e = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %own, i1 false)
  %f = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) %own, i1 false)

  %r0 = insertvalue { i32, i16, i32, i8, i32, i32 } poison, i32 %a, 0
  %r1 = insertvalue { i32, i16, i32, i8, i32, i32 } %r0, i16 %b, 1
  %r2 = insertvalue { i32, i16, i32, i8, i32, i32 } %r1, i32 %c, 2
  %r3 = insertvalue { i32, i16, i32, i8, i32, i32 } %r2, i8 %d, 3
  %r4 = insertvalue { i32, i16, i32, i8, i32, i32 } %r3, i32 %e, 4
  %r5 = insertvalue { i32, i16, i32, i8, i32, i32 } %r4, i32 %f, 5
  %row = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  store { i32, i16, i32, i8, i32, i32 } %r5, ptr addrspace(1) %row
  ret void
}

;--- wide.ll
@shared = internal addrspace(3) global [2 x [64 x <4 x i32>]] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [8 x i32], ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @shared, i32 16, i32 0, i32 0)
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 20, i64 64, i32 159744)
  call void @llvm.amdgcn.struct.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 1020), i32 12, i32 %lane, i32 0, i32 0, i32 4, i32 0)
  %p = getelementptr <4 x i32>, ptr addrspace(3) @shared, i32 %lane
  %p.8 = getelementptr i8, ptr addrspace(3) %p, i32 8
  %q = getelementptr i8, ptr addrspace(3) %p, i32 1024
  %a = call <2 x i32> @llvm.amdgcn.ds.read.tr4.b64.v2i32(ptr addrspace(3) %p)
  %b = call <2 x i32> @llvm.amdgcn.ds.read.tr8.b64.v2i32(ptr addrspace(3) %p.8)
  %c = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64.v4f16(ptr addrspace(3) %p)
  %d = call <3 x i32> @llvm.amdgcn.ds.read.tr6.b96.v3i32(ptr addrspace(3) %q)
  %r0 = insertvalue { <2 x i32>, <2 x i32>, <4 x half>, <3 x i32> } poison, <2 x i32> %a, 0
  %r1 = insertvalue { <2 x i32>, <2 x i32>, <4 x half>, <3 x i32> } %r0, <2 x i32> %b, 1
  %r2 = insertvalue { <2 x i32>, <2 x i32>, <4 x half>, <3 x i32> } %r1, <4 x half> %c, 2
  %r3 = insertvalue { <2 x i32>, <2 x i32>, <4 x half>, <3 x i32> } %r2, <3 x i32> %d, 3
  %row = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  store { <2 x i32>, <2 x i32>, <4 x half>, <3 x i32> } %r3, ptr addrspace(1) %row
  ret void
}
