; Casts between address spaces, pointers in initialisers, and accesses that are misaligned or masked.
;
; DEFINE: %{run} = %{run-gpu} %s --arg 'u32[1024]=random' --arg 'u32[2048]=0' > /dev/null
; RUN: %{run} --kernel casts --dynamic-lds 256
; RUN: %{run} --kernel casts --dynamic-lds 256 --cpu gfx900
; RUN: %{run} --kernel data
; RUN: %{run} --kernel misaligned
; RUN: %{run} --kernel misaligned --cpu gfx90a
; RUN: %{run} --kernel masked
; RUN: %{run} --kernel halves --cpu gfx900

@shared = internal addrspace(3) global [512 x i32] poison, align 16
@dynamic = external addrspace(3) global [0 x i32], align 16
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [
  ptr addrspacecast (ptr addrspace(3) @shared to ptr)], section "llvm.metadata"

define internal void @keep(ptr addrspace(1) %out, i32 %slot, i32 %value) alwaysinline {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %lane, i32 %slot
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; Bits 0 to 2 say whether the pointer is in LDS, private or null.
define internal i32 @describe(ptr %p) alwaysinline {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %null = icmp eq ptr %p, null
  %a = zext i1 %shared to i32
  %b = select i1 %private, i32 2, i32 %a
  %c = select i1 %null, i32 4, i32 %b
  ret i32 %c
}

define amdgpu_kernel void @casts(ptr %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %variable = alloca [4 x i32], addrspace(5)
  %odd = trunc i32 %lane to i1
  %low = icmp ult i32 %lane, 32
  %own = getelementptr i32, ptr addrspace(3) @dynamic, i32 %lane
  %lds = select i1 %odd, ptr addrspace(3) %own, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  %lds.flat = addrspacecast ptr addrspace(3) %lds to ptr
  %private.flat = call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p5(ptr addrspace(5) %variable)
  %global = getelementptr i32, ptr %in, i32 %lane
  %other = select i1 %odd, ptr %private.flat, ptr %global
  %any = select i1 %low, ptr %lds.flat, ptr %other
  %kind = call i32 @describe(ptr %any)
  call void @keep(ptr addrspace(1) %out, i32 0, i32 %kind)
  %back = addrspacecast ptr %lds.flat to ptr addrspace(3)
  %bits = ptrtoint ptr addrspace(3) %back to i32
  call void @keep(ptr addrspace(1) %out, i32 1, i32 %bits)

  ; The same with uniform pointers, one of them null.
  %minus = sub i32 %group, 1
  %none = inttoptr i32 %minus to ptr addrspace(5)
  %none.flat = addrspacecast ptr addrspace(5) %none to ptr
  %none.kind = call i32 @describe(ptr %none.flat)
  call void @keep(ptr addrspace(1) %out, i32 2, i32 %none.kind)
  %none.lds = addrspacecast ptr %none.flat to ptr addrspace(3)
  %none.bits = ptrtoint ptr addrspace(3) %none.lds to i32
  call void @keep(ptr addrspace(1) %out, i32 3, i32 %none.bits)
  %zero = inttoptr i32 %group to ptr addrspace(3)
  %zero.flat = addrspacecast ptr addrspace(3) %zero to ptr
  %zero.kind = call i32 @describe(ptr %zero.flat)
  call void @keep(ptr addrspace(1) %out, i32 4, i32 %zero.kind)

  ; Without its constant, this address would lie below LDS.
  %own.flat = addrspacecast ptr addrspace(3) %own to ptr
  %valid = select i1 %low, ptr %own.flat, ptr %private.flat
  %below = getelementptr i8, ptr %valid, i64 -2048
  %hidden = call ptr asm "", "=v,0"(ptr %below)
  %above = getelementptr i8, ptr %hidden, i64 2048
  store i32 %lane, ptr %above
  %x = load volatile i32, ptr %valid
  call void @keep(ptr addrspace(1) %out, i32 5, i32 %x)
  %third = getelementptr inbounds i8, ptr %valid, i64 3
  %round = call ptr @llvm.ptrmask.p0.i64(ptr %third, i64 -4)
  %second = getelementptr inbounds i8, ptr %round, i64 1
  store i8 7, ptr %second
  %y = load volatile i32, ptr %valid
  call void @keep(ptr addrspace(1) %out, i32 6, i32 %y)

  %pair = insertelement <2 x ptr> zeroinitializer, ptr %own.flat, i32 1
  %pair.lds = addrspacecast <2 x ptr> %pair to <2 x ptr addrspace(3)>
  %pair.bits = ptrtoint <2 x ptr addrspace(3)> %pair.lds to <2 x i32>
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %pair.bits)
  call void @keep(ptr addrspace(1) %out, i32 7, i32 %sum)
  ret void
}

@numbers = protected addrspace(1) global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@fixed = addrspace(4) constant [2 x i32] [i32 50, i32 60]
@pointers = addrspace(1) global [4 x ptr] [
  ptr inttoptr (i64 add (i64 ptrtoint (ptr addrspace(1) @numbers to i64), i64 4) to ptr),
  ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(1) @numbers to ptr), i64 3),
  ptr addrspacecast (ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @fixed, i64 1) to ptr),
  ptr addrspacecast (ptr addrspace(4) @fixed to ptr)]
@nulls = addrspace(1) global { ptr addrspace(3), ptr addrspace(5), ptr addrspace(3), ptr addrspace(5) } {
  ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
  ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)),
  ptr addrspace(3) null, ptr addrspace(5) inttoptr (i32 12 to ptr addrspace(5)) }
@vector = addrspace(1) global <2 x ptr addrspace(1)> <
  ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i64 2), ptr addrspace(1) @nulls>

define amdgpu_kernel void @data(ptr %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %which = and i32 %lane, 3
  %entry = getelementptr ptr, ptr addrspace(1) @pointers, i32 %which
  %p = load ptr, ptr addrspace(1) %entry
  %x = load i32, ptr %p
  call void @keep(ptr addrspace(1) %out, i32 0, i32 %x)
  %null = getelementptr i32, ptr addrspace(1) @nulls, i32 %which
  %y = load i32, ptr addrspace(1) %null
  call void @keep(ptr addrspace(1) %out, i32 1, i32 %y)
  %half = and i32 %lane, 1
  %element = getelementptr ptr addrspace(1), ptr addrspace(1) @vector, i32 %half
  %q = load ptr addrspace(1), ptr addrspace(1) %element
  %z = load i32, ptr addrspace(1) %q
  call void @keep(ptr addrspace(1) %out, i32 2, i32 %z)
  ret void
}

define amdgpu_kernel void @misaligned(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %variable = alloca [32 x i8], align 16, addrspace(5)
  %skew = and i32 %lane, 7
  %from = getelementptr [17 x i8], ptr addrspace(1) %in, i32 %lane
  %a = load <4 x i32>, ptr addrspace(1) %from, align 1
  %private = getelementptr i8, ptr addrspace(5) %variable, i32 %skew
  store <4 x i32> %a, ptr addrspace(5) %private, align 1
  %private.3 = getelementptr i8, ptr addrspace(5) %private, i32 3
  %b = load <3 x i32>, ptr addrspace(5) %private.3, align 1
  %lds = getelementptr [13 x i8], ptr addrspace(3) @shared, i32 %lane
  store <3 x i32> %b, ptr addrspace(3) %lds, align 1
  %lds.1 = getelementptr i8, ptr addrspace(3) %lds, i32 1
  %c = load <5 x i16>, ptr addrspace(3) %lds.1, align 1
  %to = getelementptr [127 x i8], ptr addrspace(1) %out, i32 %lane
  store <5 x i16> %c, ptr addrspace(1) %to, align 1
  %uniform = getelementptr i8, ptr addrspace(4) @fixed, i32 3
  %hidden = call ptr addrspace(4) asm "", "=s,0"(ptr addrspace(4) %uniform)
  %d = load i32, ptr addrspace(4) %hidden, align 1
  %to.11 = getelementptr i8, ptr addrspace(1) %to, i32 11
  store i32 %d, ptr addrspace(1) %to.11, align 1
  ret void
}

define amdgpu_kernel void @masked(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %lane to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %lane
  %a = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %from, <4 x i1> %mask, <4 x i32> splat (i32 1))
  store <4 x i32> %a, ptr addrspace(1) %to
  %from.flat = addrspacecast ptr addrspace(1) %from to ptr
  %b = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %from.flat, <4 x i1> %mask, <4 x i32> splat (i32 2))
  %spread = getelementptr i32, ptr addrspace(1) %to, <4 x i32> <i32 9, i32 4, i32 7, i32 5>
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %b, <4 x ptr addrspace(1)> align 4 %spread, <4 x i1> %mask)
  %sources = getelementptr i32, ptr addrspace(1) %from, <4 x i32> <i32 3, i32 3, i32 0, i32 1>
  %c = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %sources, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %packed = getelementptr i32, ptr addrspace(1) %to, i32 16
  %packed.flat = addrspacecast ptr addrspace(1) %packed to ptr
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %c, ptr %packed.flat, <4 x i1> %mask)
  %filled = getelementptr i32, ptr addrspace(1) %to, i32 20
  %count = and i32 %lane, 7
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) %filled, i24 u0x123456, i32 %count, i1 false)
  call void @llvm.prefetch.p1(ptr addrspace(1) %from, i32 0, i32 3, i32 1)
  ret void
}

; Only a chip without SRAM ECC loads into half a register.
; RUN: lathe-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s --check-prefix=HALF
; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s --check-prefix=ECC
; HALF-LABEL: halves:
; HALF:       global_load_short_d16_hi
; ECC-LABEL:  halves:
; ECC:        global_load_ushort
define amdgpu_kernel void @halves(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %lane, 12345
  %low = trunc i32 %product to i16
  %from = getelementptr i16, ptr addrspace(1) %in, i32 %lane
  %high = load i16, ptr addrspace(1) %from
  %a = insertelement <2 x i16> poison, i16 %low, i32 0
  %b = insertelement <2 x i16> %a, i16 %high, i32 1
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store <2 x i16> %b, ptr addrspace(1) %to
  ret void
}
