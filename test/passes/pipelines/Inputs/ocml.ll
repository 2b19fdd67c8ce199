; Stands in for ROCm's library, and shows which setting it was given.

@__oclc_daz_opt = external addrspace(4) constant i8

define float @__ocml_sin_f32(float %x) {
  %setting = load i8, ptr addrspace(4) @__oclc_daz_opt
  %flushes = icmp ne i8 %setting, 0
  %down = call float @llvm.floor.f32(float %x)
  %up = call float @llvm.ceil.f32(float %x)
  %y = select i1 %flushes, float %down, float %up
  ret float %y
}
