// y[i] = a * x[i] + y[i] for i < n, in workgroups of 256.
kernel void saxpy(global float *y, global const float *x, float a, unsigned n) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  if (i < n)
    y[i] = a * x[i] + y[i];
}
