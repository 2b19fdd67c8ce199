kernel void count(global unsigned *out) {
  local unsigned shared[64];
  unsigned i = __builtin_amdgcn_workitem_id_x();
  shared[i] = i;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  unsigned top = __builtin_amdgcn_readfirstlane(shared[63 - i]);
  __builtin_amdgcn_atomic_inc32(out, top + __builtin_amdgcn_workgroup_size_x(), __ATOMIC_RELAXED, "agent");
}
