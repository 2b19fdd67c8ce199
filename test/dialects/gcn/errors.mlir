// RUN: lathe-opt %s --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @bank() {
    %v = mach.undef : !mach.reg<vgpr x 1>
    // expected-error @below {{sgpr}}
    gcn.s_not_b32 %v : (!mach.reg<vgpr x 1>) -> !mach.reg<sgpr x 1>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @width() {
    %v = mach.undef : !mach.reg<vgpr x 1>
    // expected-error @below {{2}}
    gcn.v_rcp_f64 %v : (!mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 2>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @range() {
    %v = mach.undef : !mach.reg<vgpr x 1>
    // expected-error @below {{65535}}
    gcn.ds_read_b32 %v offset(65536) : (!mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @chip() {
    // expected-error @below {{l1_invalidate}}
    gcn.buffer_wbinvl1_vol
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @dpp() {
    %v = mach.undef : !mach.reg<vgpr x 1>
    // expected-error @below {{has the unknown DPP control 256}}
    gcn.v_mov_b32 dpp %v, %v control(256) : (!mach.reg<vgpr x 1>, !mach.reg<vgpr x 1>) -> !mach.reg<vgpr x 1>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @accumulator() {
    %v = mach.undef : !mach.reg<vgpr x 1>
    %a = mach.undef : !mach.reg<agpr x 4>
    // expected-error @below {{needs its accumulator and its result in one bank}}
    gcn.v_mfma_f32_16x16x4_f32 %v, %v, %a : (!mach.reg<vgpr x 1>, !mach.reg<vgpr x 1>, !mach.reg<agpr x 4>) -> !mach.reg<vgpr x 4>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @alignment() {
    %v = mach.physreg : !mach.reg<vgpr x 2 at 1>
    // expected-error @below {{must start at a multiple of 2 units}}
    gcn.v_rcp_f64 %v : (!mach.reg<vgpr x 2 at 1>) -> !mach.reg<vgpr x 2 at 0>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @bus() {
    %a = mach.physreg : !mach.reg<sgpr x 1 at 0>
    %b = mach.physreg : !mach.reg<sgpr x 1 at 1>
    // expected-error @below {{reads 2 scalar values, but the constant bus carries one}}
    gcn.v_add_u32 %a, %b : (!mach.reg<sgpr x 1 at 0>, !mach.reg<sgpr x 1 at 1>) -> !mach.reg<vgpr x 1 at 0>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @literal() {
    %c = mach.imm 1000
    // expected-error @below {{takes only inline constants in this encoding}}
    gcn.v_not_b32 %c : (!mach.imm) -> !mach.reg<vgpr x 1 at 0>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @two_literals() {
    %a = mach.imm 1000
    %b = mach.imm 2000
    // expected-error @below {{has 2 literals, but room for one}}
    gcn.s_mul_i32 %a, %b : (!mach.imm, !mach.imm) -> !mach.reg<sgpr x 1 at 0>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @wide_literal() {
    %c = mach.imm 1099511627776
    // expected-error @below {{has a 64-bit constant that no literal can hold}}
    gcn.s_mov_b64 %c : (!mach.imm) -> !mach.reg<sgpr x 2 at 0>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @no_such_sgpr() {
    %c = mach.imm 1
    // expected-error @below {{names s103, but the last SGPR is s101}}
    gcn.s_mov_b32 %c : (!mach.imm) -> !mach.reg<sgpr x 1 at 103>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{needs 65540 bytes of LDS, but gfx942 has 65536}}
  mach.func @lds(%id: !mach.reg<vgpr x 1 at 0>) attributes {
    gcn.kernel = #gcn.kernel<inputs = workitem_id_x, lds_size = 65540>
  } {
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{must have the arguments}}
  mach.func @inputs() attributes {gcn.kernel = #gcn.kernel<inputs = kernarg_ptr>} {
    gcn.s_endpgm
  }
}

// -----

// expected-error @below {{'gcn.image_sample' is a graphics instruction}}
gcn.image_sample

// -----

// expected-error @below {{'gcn.exp' is a graphics instruction}}
gcn.exp

// -----

// expected-error @below {{'gcn.v_interp_p1_f32' is a graphics instruction}}
gcn.v_interp_p1_f32

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx908">} {
  mach.func @broadcast(%v: !mach.reg<vgpr x 1 at 0>) {
    // expected-error @below {{uses row_newbcast, which gfx908 lacks}}
    gcn.v_mov_b32 dpp %v, %v control(0x151) : (!mach.reg<vgpr x 1 at 0>, !mach.reg<vgpr x 1 at 0>) -> !mach.reg<vgpr x 1>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @indexing() {
    %s = mach.undef : !mach.reg<sgpr x 1>
    // expected-error @below {{affects registers that it does not name, and so needs stage 'linear'}}
    gcn.s_set_gpr_idx_on %s mode(1) : (!mach.reg<sgpr x 1>) -> !mach.reg<m0 x 1>
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @data_banks() {
    %v = mach.physreg : !mach.reg<vgpr x 1 at 0>
    %a = mach.physreg : !mach.reg<agpr x 1 at 0>
    // expected-error @below {{needs all its data in one bank}}
    gcn.ds_write2_b32 %v, %v, %a : (!mach.reg<vgpr x 1 at 0>, !mach.reg<vgpr x 1 at 0>, !mach.reg<agpr x 1 at 0>) -> ()
    gcn.s_endpgm
  }
}
