; Pointers to buffers as values: in loops, selections, vectors, aggregates and memory.
;
; DEFINE: %{run} = %{run-gpu} %s --arg 'u32[1024]=random' --arg 'u32[2048]=0' > /dev/null
; RUN: %{run} --kernel walk
; RUN: %{run} --kernel walk --cpu gfx900
; RUN: %{run} --kernel moved
; RUN: %{run} --kernel moved --cpu gfx908
; RUN: %{run} --kernel passed

define amdgpu_kernel void @walk(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 400, i32 159744)
  %source = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %sink = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 8192, i32 159744)
  %first = getelementptr i32, ptr addrspace(7) %source, i32 %lane
  %end = getelementptr i32, ptr addrspace(7) %first, i32 %lane
  br label %loop
loop:
  %p = phi ptr addrspace(7) [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %x = load i32, ptr addrspace(7) %p
  %more = add i32 %sum, %x
  %next = getelementptr inbounds i32, ptr addrspace(7) %p, i32 1
  %done = icmp eq ptr addrspace(7) %p, %end
  br i1 %done, label %exit, label %loop
exit:
  %row = getelementptr [32 x i32], ptr addrspace(7) %sink, i32 %lane
  store i32 %more, ptr addrspace(7) %row
  %odd = trunc i32 %lane to i1
  %either = select i1 %odd, ptr addrspace(7) %row, ptr addrspace(7) %next
  %y = load volatile i16, ptr addrspace(7) %either
  %at4 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 4
  store i16 %y, ptr addrspace(7) %at4, !nontemporal !{i32 1}
  %offset = ptrtoint ptr addrspace(7) %next to i32
  %at8 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 8
  store i32 %offset, ptr addrspace(7) %at8
  %round = call ptr addrspace(7) @llvm.ptrmask.p7.i32(ptr addrspace(7) %first, i32 -16)
  %record = load { i8, <3 x i16>, [2 x i64] }, ptr addrspace(7) %round
  %at16 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 16
  store { i8, <3 x i16>, [2 x i64] } %record, ptr addrspace(7) %at16
  %wide = load <7 x float>, ptr addrspace(7) %first, align 4
  %at48 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 48
  store <7 x float> %wide, ptr addrspace(7) %at48, align 4
  %halves = load <3 x half>, ptr addrspace(7) %first, align 4
  %at112 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 112
  store <3 x half> %halves, ptr addrspace(7) %at112
  %bytes = load <7 x i8>, ptr addrspace(7) %first, align 4
  %at120 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 120
  store <7 x i8> %bytes, ptr addrspace(7) %at120
  %at80 = getelementptr inbounds i8, ptr addrspace(7) %row, i32 80
  %length = and i32 %lane, 31
  call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) %at80, ptr addrspace(7) %first, i32 %length, i1 false)
  ret void
}

define amdgpu_kernel void @moved(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca { i32, ptr addrspace(8), ptr addrspace(7) }, addrspace(5)
  %quarter = lshr i32 %lane, 4
  %base = getelementptr i64, ptr addrspace(1) %in, i32 %quarter
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 2048, i32 159744)
  %start = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %indices = insertelement <2 x i32> <i32 0, i32 7>, i32 %lane, i32 0
  %pair = getelementptr i32, ptr addrspace(7) %start, <2 x i32> %indices
  %own = extractelement <2 x ptr addrspace(7)> %pair, i32 0
  %fixed = extractelement <2 x ptr addrspace(7)> %pair, i32 1
  %a = insertvalue { i32, ptr addrspace(8), ptr addrspace(7) } zeroinitializer, ptr addrspace(8) %resource, 1
  %b = insertvalue { i32, ptr addrspace(8), ptr addrspace(7) } %a, ptr addrspace(7) %own, 2
  store volatile { i32, ptr addrspace(8), ptr addrspace(7) } %b, ptr addrspace(5) %slot
  %second = getelementptr i8, ptr addrspace(5) %slot, i32 16
  %resource.back = load volatile ptr addrspace(8), ptr addrspace(5) %second
  %third = getelementptr i8, ptr addrspace(5) %slot, i32 32
  %own.back = load volatile ptr addrspace(7), ptr addrspace(5) %third
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %resource.back, i32 4, i32 0, i32 0)
  %y = load i32, ptr addrspace(7) %own.back
  %z = load i32, ptr addrspace(7) %fixed
  %same = icmp eq ptr addrspace(7) %own.back, %fixed
  %w = zext i1 %same to i32
  %v0 = insertelement <4 x i32> poison, i32 %x, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %y, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %z, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %w, i32 3
  %row = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %v3, ptr addrspace(1) %row
  ret void
}

define internal ptr addrspace(7) @advance(i32 %step, ptr addrspace(7) %p, ptr addrspace(8) %other) noinline {
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %other, i32 8, i32 0, i32 0)
  store i32 %x, ptr addrspace(7) %p
  %next = getelementptr i32, ptr addrspace(7) %p, i32 %step
  ret ptr addrspace(7) %next
}

define amdgpu_kernel void @passed(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 400, i32 159744)
  %sink = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 8192, i32 159744)
  %own = getelementptr i32, ptr addrspace(7) %sink, i32 %lane
  %next = call ptr addrspace(7) @advance(i32 64, ptr addrspace(7) %own, ptr addrspace(8) %source)
  store i32 %lane, ptr addrspace(7) %next
  ret void
}
