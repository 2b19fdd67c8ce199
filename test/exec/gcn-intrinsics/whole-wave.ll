; Scans and exchanges that pass through inactive lanes, whose own values must survive.
;
; RUN: %{run-gpu} %s --kernel scans --arg 'i32[512]=0' --arg 'i32[64]=random' --arg i32=21 \
; RUN:   > /dev/null
; RUN: sed 's/add i32 %%v, %%m1/add i32 %%x, %%m1/' %s | not %{lathe-llc-gcn} 2>&1 | FileCheck %s

define amdgpu_kernel void @scans(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
entry:
  ; CHECK: :[[@LINE+1]]:3: error: cannot compute this value for inactive lanes
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %active = icmp sgt i32 %x, -500000000
  br i1 %active, label %some, label %end
some:
  %v = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 0)
  %m1 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %v, i32 273, i32 15, i32 15, i1 false)
  %s1 = add i32 %v, %m1
  %m2 = call i32 @llvm.amdgcn.update.dpp(i32 7, i32 %s1, i32 258, i32 15, i32 11, i1 true)
  %s2 = add i32 %s1, %m2
  %m3 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %s2, i32 322, i32 10, i32 15, i1 false)
  %s3 = add i32 %s2, %m3
  %m4 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %s3, i32 323, i32 12, i32 15, i1 false)
  %s4 = add i32 %s3, %m4
  %shifted = call i32 @llvm.amdgcn.update.dpp(i32 %lane, i32 %s4, i32 312, i32 15, i32 15, i1 false)
  %scan = call i32 @llvm.amdgcn.strict.wwm(i32 %shifted)
  %last = call i32 @llvm.amdgcn.readlane(i32 %s4, i32 %lane)
  %total = call i32 @llvm.amdgcn.strict.wwm(i32 %last)

  %a = call i32 @llvm.amdgcn.mov.dpp(i32 %v, i32 293, i32 15, i32 15, i1 true)
  %b = call i32 @llvm.amdgcn.mov.dpp(i32 %a, i32 304, i32 15, i32 15, i1 true)
  %c = call i32 @llvm.amdgcn.mov.dpp(i32 %b, i32 308, i32 15, i32 15, i1 true)
  %d = call i32 @llvm.amdgcn.mov.dpp(i32 %c, i32 320, i32 15, i32 15, i1 true)
  %e = call i32 @llvm.amdgcn.mov.dpp(i32 %d, i32 316, i32 15, i32 15, i1 true)
  %f = call i32 @llvm.amdgcn.mov.dpp(i32 %e, i32 321, i32 15, i32 15, i1 true)
  %g = call i32 @llvm.amdgcn.mov.dpp(i32 %f, i32 57, i32 15, i32 15, i1 true)
  %h = call i32 @llvm.amdgcn.ds.swizzle(i32 %g, i32 6206)
  %i = call i32 @llvm.amdgcn.ds.swizzle(i32 %h, i32 32945)
  %j = call i32 @llvm.amdgcn.writelane(i32 99, i32 %lane, i32 %i)
  %small = icmp slt i32 %j, 5
  %mask = call i64 @llvm.amdgcn.ballot(i1 %small)
  %low = trunc i64 %mask to i32
  %k = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 %j)
  %l = call i32 @llvm.amdgcn.mbcnt.hi(i32 %low, i32 %k)
  %mixed = call i32 @llvm.amdgcn.strict.wwm(i32 %l)

  store i32 %total, ptr addrspace(1) %to
  %second = getelementptr i32, ptr addrspace(1) %to, i32 1
  store i32 %mixed, ptr addrspace(1) %second
  br label %end
end:
  %kept = phi i32 [%id, %entry], [%scan, %some]
  %third = getelementptr i32, ptr addrspace(1) %to, i32 2
  store i32 %kept, ptr addrspace(1) %third
  ret void
}
