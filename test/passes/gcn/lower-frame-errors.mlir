// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx900' --gcn-lower-frame

mach.func linear @no_stack() attributes {gcn.kernel = #gcn.kernel<>} {
  %callee = mach.symbol @f
  // expected-error @below {{needs its kernel to have 'gcn.stack'}}
  mach.call %callee() in () -> () : (!mach.imm) -> ()
  gcn.s_endpgm
}

// -----

mach.func linear @calls_a_number() {
  %callee = mach.imm 4
  // expected-error @below {{needs a symbol or a pair of SGPRs as its callee}}
  mach.call %callee() in () -> () : (!mach.imm) -> ()
  mach.return
}

// -----

mach.func linear @kernel_returns() attributes {gcn.kernel = #gcn.kernel<>} {
  // expected-error @below {{cannot end a kernel}}
  mach.return
}

// -----

// expected-error @below {{spill code and AGPR copies need 1 of the VGPRs, but the code leaves 0}}
mach.func linear @no_lanes(%all: !mach.reg<vgpr x 256 at 0>) {
  %value = mach.physreg : !mach.reg<sgpr x 1 at 0>
  mach.spill %value : !mach.reg<sgpr x 1 at 0> -> !mach.reg<sgpr_slot x 1 at 0>
  gcn.s_endpgm
}

// -----

// expected-error @below {{needs 200000 bytes of scratch memory for each lane, but can have 131056}}
mach.func linear @too_large() {
  %object = mach.slot 200000 align 4
  gcn.s_endpgm
}

// -----

// expected-error @below {{has scratch memory, and so needs the inputs 'scratch_buffer' and 'scratch_wave_offset'}}
mach.func linear @unreachable_object() attributes {gcn.kernel = #gcn.kernel<>} {
  %object = mach.slot 4 align 4
  gcn.s_endpgm
}

// -----

// expected-error @below {{needs both 'scratch_buffer' and 'scratch_wave_offset' to set up scratch memory}}
mach.func linear @half_the_inputs(%descriptor: !mach.reg<sgpr x 4 at 0>) attributes {
  gcn.kernel = #gcn.kernel<inputs = scratch_buffer>
} {
  %object = mach.slot 4 align 4
  gcn.s_endpgm
}
