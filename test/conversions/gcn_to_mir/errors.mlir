// RUN: lathe-translate --export-mir %s --split-input-file --verify-diagnostics -o /dev/null

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{stage 'final'}}
  mach.func @early() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{cannot export the data at byte 4}}
  mach.func final @data() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    mach.inline_asm "s_nop 0\0A.long -1"
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{cannot export a branch to anything but an instruction of the same function}}
  mach.func final @astray() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    mach.inline_asm "s_branch 100"
    gcn.s_endpgm
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  // expected-error @below {{machine IR has no form for the S_CALL_B64 at byte 0}}
  mach.func final @call() attributes {gcn.kernel = #gcn.kernel<max_workgroup_size = 64>} {
    mach.inline_asm "s_call_b64 s[0:1], call"
    gcn.s_endpgm
  }
}

// -----

// expected-error @below {{expected a GCN target}}
module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
}
