; Lanes that leave by different returns, with a result of several registers.
; RUN: %{differential} check %s --target=gfx942 --items=5

define internal {i64, <3 x i8>} @pick(i32 %id, i64 %x) noinline {
  switch i32 %id, label %last [i32 1, label %first  i32 9, label %never]
first:
  ret {i64, <3 x i8>} {i64 7, <3 x i8> <i8 1, i8 2, i8 3>}
never:
  unreachable
last:
  %result = insertvalue {i64, <3 x i8>} zeroinitializer, i64 %x, 0
  ret {i64, <3 x i8>} %result
}

define amdgpu_kernel void @run(ptr addrspace(1) %output, ptr addrspace(1) %input, i32 %a, i64 %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call {i64, <3 x i8>} @pick(i32 %id, i64 %b)
  %place = getelementptr [16 x i8], ptr addrspace(1) %output, i32 %id
  store {i64, <3 x i8>} %result, ptr addrspace(1) %place
  ret void
}
