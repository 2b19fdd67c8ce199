; RUN: %{run-gpu} %s --kernel k --arg 'u64[64]=random'
; RUN: %{run-gpu} %s --kernel k --arg 'u64[64]=random' --cpu gfx908

target triple = "amdgcn-amd-amdhsa"

define internal i64 @total(i32 %pairs, ...) {
entry:
  %slot = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  %first = addrspacecast ptr addrspace(5) %slot to ptr
  %list = addrspacecast ptr addrspace(5) %copy to ptr
  call void @llvm.va_start(ptr %first)
  call void @llvm.va_copy(ptr %list, ptr %first)
  br label %loop
loop:
  %left = phi i32 [%pairs, %entry], [%fewer, %loop]
  %sum = phi i64 [0, %entry], [%more, %loop]
  %at = load ptr, ptr %list
  %word = load i32, ptr %at
  %second = getelementptr i8, ptr %at, i32 4
  %wide = load i64, ptr %second, align 4
  %next = getelementptr i8, ptr %at, i32 12
  store ptr %next, ptr %list
  %factor = zext i32 %word to i64
  %product = mul i64 %sum, %factor
  %more = add i64 %product, %wide
  %fewer = sub i32 %left, 1
  %again = icmp sgt i32 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  call void @llvm.va_end(ptr %list)
  ret i64 %more
}

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %data, i32 %id
  %x = load i64, ptr addrspace(1) %at
  %pairs = and i32 %id, 3
  %sum = call i64 (i32, ...) @total(i32 %pairs, i32 9, i64 %x, i32 %id, double 2.5, i32 3, i64 7)
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
