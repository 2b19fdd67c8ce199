#ifndef LATHE_DIALECTS_GCN_KERNEL_TD
#define LATHE_DIALECTS_GCN_KERNEL_TD

include "dialects/gcn/GcnBase.td"
include "dialects/gcn/GpuTarget.td"

// In the order of their registers.
def Gcn_Input : I32BitEnum<"Input", "what a kernel finds in its registers on entry", [
  I32BitEnumCaseNone<"none">,
  I32BitEnumCaseBit<"scratch_buffer", 0>,
  I32BitEnumCaseBit<"dispatch_ptr", 1>,
  I32BitEnumCaseBit<"queue_ptr", 2>,
  I32BitEnumCaseBit<"kernarg_ptr", 3>,
  I32BitEnumCaseBit<"dispatch_id", 4>,
  I32BitEnumCaseBit<"flat_scratch_init", 5>,
  I32BitEnumCaseBit<"workgroup_id_x", 6>,
  I32BitEnumCaseBit<"workgroup_id_y", 7>,
  I32BitEnumCaseBit<"workgroup_id_z", 8>,
  I32BitEnumCaseBit<"scratch_wave_offset", 9>,
  I32BitEnumCaseBit<"workitem_id_x", 10>,
  I32BitEnumCaseBit<"workitem_id_y", 11>,
  I32BitEnumCaseBit<"workitem_id_z", 12>]> {
  let cppNamespace = "::lathe::gcn";
  let separator = " | ";
}

// The metadata's `.value_kind`.
defvar ArgKinds = [
  "by_value", "global_buffer", "dynamic_shared_pointer", "image", "sampler", "pipe", "queue",
  "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z",
  "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z",
  "hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z",
  "hidden_global_offset_x", "hidden_global_offset_y", "hidden_global_offset_z",
  "hidden_grid_dims", "hidden_printf_buffer", "hidden_hostcall_buffer",
  "hidden_multigrid_sync_arg", "hidden_heap_v1", "hidden_default_queue",
  "hidden_completion_action", "hidden_dynamic_lds_size", "hidden_queue_ptr"];
def Gcn_ArgKind : I32Enum<"ArgKind", "what the runtime puts in a kernel argument",
                          !foreach(i, !range(ArgKinds), I32EnumCase<ArgKinds[i], i>)> {
  let cppNamespace = "::lathe::gcn";
}

// The values are those of the MODE register.
def Gcn_Denormals : I32Enum<"Denormals", "which denormal numbers become zero", [
  I32EnumCase<"flush", 0>,
  I32EnumCase<"flush_results", 1>,
  I32EnumCase<"flush_sources", 2>,
  I32EnumCase<"keep", 3>]> {
  let cppNamespace = "::lathe::gcn";
}

def Gcn_ArgSourceAttr : AttrDef<Gcn_Dialect, "ArgSource"> {
  let mnemonic = "arg_source";
  let summary = "What the source program says of a kernel argument";
  let description = [{
    `access` is OpenCL's qualifier, and `actual_access` what the kernel does: `read_only`,
    `write_only` or `read_write`. `qualifiers` holds any of `const`, `restrict`, `volatile` and
    `pipe`, with spaces between.

    ```mlir
    #gcn.arg_source<name = "x", type_name = "float*", qualifiers = "const restrict">
    ```
  }];
  let parameters = (ins
    StringRefParameter<"", [{""}]>:$name,
    StringRefParameter<"", [{""}]>:$type_name,
    StringRefParameter<"", [{""}]>:$access,
    StringRefParameter<"", [{""}]>:$actual_access,
    StringRefParameter<"", [{""}]>:$qualifiers);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Gcn_ArgAttr : AttrDef<Gcn_Dialect, "Arg"> {
  let mnemonic = "arg";
  let summary = "A kernel argument, as the code object's metadata lists it";
  let description = [{
    `address_space` is the metadata's word for a pointer's address space, if that is not the usual
    one for its kind. `pointee_align` is for a `dynamic_shared_pointer`.

    ```mlir
    #gcn.arg<global_buffer, offset = 0, size = 8>
    ```
  }];
  let parameters = (ins
    EnumParameter<Gcn_ArgKind>:$kind,
    "unsigned":$offset,
    "unsigned":$size,
    StringRefParameter<"", [{""}]>:$address_space,
    DefaultValuedParameter<"unsigned", "0">:$pointee_align,
    OptionalParameter<"ArgSourceAttr">:$source);
  let assemblyFormat = [{
    `<` $kind `,` struct($offset, $size, $address_space, $pointee_align, $source) `>`
  }];
  let genVerifyDecl = 1;
}

def Gcn_KernelAttr : AttrDef<Gcn_Dialect, "Kernel"> {
  let mnemonic = "kernel";
  let summary = "Makes a function a kernel, and says how it is launched";
  let description = [{
    The value of a `mach.func`'s `gcn.kernel` attribute. The function's arguments are the registers
    of `inputs`, in the hardware's order. Sizes are in bytes, or in work-items for workgroups.

    ```mlir
    #gcn.kernel<inputs = kernarg_ptr | workgroup_id_x | workitem_id_x,
                args = [<global_buffer, offset = 0, size = 8>, <by_value, offset = 8, size = 4>],
                lds_size = 1024, max_workgroup_size = 256>
    ```
  }];
  let parameters = (ins
    DefaultValuedParameter<"Input", "Input::none">:$inputs,
    OptionalArrayRefParameter<"ArgAttr">:$args,
    DefaultValuedParameter<"unsigned", "8">:$kernarg_align,
    DefaultValuedParameter<"unsigned", "0">:$lds_size,
    DefaultValuedParameter<"unsigned", "1024">:$max_workgroup_size,
    OptionalArrayRefParameter<"unsigned">:$required_workgroup_size,
    DefaultValuedParameter<"bool", "false">:$uniform_workgroups,
    DefaultValuedParameter<"Denormals", "Denormals::keep">:$f32_denormals,
    DefaultValuedParameter<"Denormals", "Denormals::keep">:$f16_f64_denormals,
    DefaultValuedParameter<"bool", "true">:$ieee,
    DefaultValuedParameter<"bool", "true">:$dx10_clamp,
    OptionalArrayRefParameter<"unsigned">:$workgroup_size_hint,
    StringRefParameter<"", [{""}]>:$vec_type_hint);
  let assemblyFormat = [{
    `<` struct($inputs, custom<List>($args), $kernarg_align, $lds_size, $max_workgroup_size,
               custom<List>($required_workgroup_size), $uniform_workgroups, $f32_denormals,
               $f16_f64_denormals, $ieee, $dx10_clamp, custom<List>($workgroup_size_hint),
               $vec_type_hint) `>`
  }];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool has(Input input) const { return bitEnumContainsAny(getInputs(), input); }
    /// The size of the argument segment. Any hidden argument brings room for all of them.
    unsigned getKernargSize() const;
    KernelAttr withInputs(Input inputs) const;
  }];
}

def Gcn_LimitsAttr : AttrDef<Gcn_Dialect, "Limits"> {
  let mnemonic = "limits";
  let summary = "Limits a function's registers, as LLVM's function attributes do";
  let description = [{
    The value of a `mach.func`'s `gcn.limits` attribute. `vgprs` and `sgprs` are `amdgpu-num-vgpr`
    and `amdgpu-num-sgpr`; the pairs are `amdgpu-agpr-alloc` and `amdgpu-waves-per-eu`.

    ```mlir
    #gcn.limits<vgprs = 16, min_agprs = 0, min_waves = 4>
    ```
  }];
  let parameters = (ins
    DefaultValuedParameter<"unsigned", "0">:$vgprs,
    DefaultValuedParameter<"unsigned", "0">:$sgprs,
    OptionalParameter<"std::optional<unsigned>">:$min_agprs,
    OptionalParameter<"std::optional<unsigned>">:$max_agprs,
    DefaultValuedParameter<"unsigned", "0">:$min_waves,
    DefaultValuedParameter<"unsigned", "0">:$max_waves);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Gcn_FrameAttr : AttrDef<Gcn_Dialect, "Frame"> {
  let mnemonic = "frame";
  let summary = "A function's scratch memory, and what it spills";
  let description = [{
    The value of a `mach.func`'s `gcn.frame` attribute. `size` is in bytes for each lane; the code
    may address that much from the frame's start, which in a kernel is 0. `gcn-lower-frame` adds room for slots, and counts the 32-bit
    registers that spills store.

    ```mlir
    #gcn.frame<size = 64, vgpr_spills = 12>
    ```
  }];
  let parameters = (ins
    DefaultValuedParameter<"unsigned", "0">:$size,
    DefaultValuedParameter<"unsigned", "0">:$sgpr_spills,
    DefaultValuedParameter<"unsigned", "0">:$vgpr_spills);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif
