declare i64 @_Z12get_local_idj(i32)

define amdgpu_kernel void @triple(ptr addrspace(1) %data) {
  %index = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr float, ptr addrspace(1) %data, i64 %index
  %value = load float, ptr addrspace(1) %own
  %tripled = fmul float %value, 3.0
  store float %tripled, ptr addrspace(1) %own
  ret void
}
