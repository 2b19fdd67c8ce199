// The second wave ends in the middle of a block. The other commands change no result.
//
// RUN: %{run-gpu} %s --kernel control --block 128 --arg 'u32[128]=0' | FileCheck %s
// CHECK: arg0:{{( 2){64}( 1){64}$}}

kernel void control(global volatile uint *out) {
  uint id = __builtin_amdgcn_workitem_id_x();
  out[id] = __builtin_amdgcn_s_getpc() != 0;
  __builtin_amdgcn_s_waitcnt(0xcf7f);
  __builtin_amdgcn_s_sleep(1);
  __builtin_amdgcn_s_incperflevel(1);
  __builtin_amdgcn_s_decperflevel(1);
  __builtin_amdgcn_wave_barrier();
  if (id >= 64)
    __builtin_amdgcn_endpgm();
  out[id] = 2;
}
