// The attributes of gcn, with every parameter left at its default and with none.

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx900">} {
  mach.func @plain() attributes {
      gcn.kernel = #gcn.kernel<>, gcn.limits = #gcn.limits<>, gcn.frame = #gcn.frame<>} {
    gcn.s_endpgm
  }

  mach.func @full(%scratch: !mach.reg<sgpr x 4 at 0>, %dispatch: !mach.reg<sgpr x 2 at 4>,
      %queue: !mach.reg<sgpr x 2 at 6>, %arguments: !mach.reg<sgpr x 2 at 8>,
      %id: !mach.reg<sgpr x 2 at 10>, %flat: !mach.reg<sgpr x 2 at 12>,
      %x: !mach.reg<sgpr x 1 at 14>, %y: !mach.reg<sgpr x 1 at 15>, %z: !mach.reg<sgpr x 1 at 16>,
      %offset: !mach.reg<sgpr x 1 at 17>, %i: !mach.reg<vgpr x 1 at 0>,
      %j: !mach.reg<vgpr x 1 at 1>, %k: !mach.reg<vgpr x 1 at 2>) attributes {
      gcn.kernel = #gcn.kernel<
        inputs = scratch_buffer | dispatch_ptr | queue_ptr | kernarg_ptr | dispatch_id |
                 flat_scratch_init | workgroup_id_x | workgroup_id_y | workgroup_id_z |
                 scratch_wave_offset | workitem_id_x | workitem_id_y | workitem_id_z,
        args = [<global_buffer, offset = 0, size = 8, address_space = "constant",
                 source = <name = "in", type_name = "float*", access = "read_write",
                           actual_access = "read_only", qualifiers = "const restrict">>,
                <dynamic_shared_pointer, offset = 8, size = 4, pointee_align = 16>,
                <by_value, offset = 12, size = 4>,
                <hidden_block_count_x, offset = 16, size = 4>],
        kernarg_align = 16, lds_size = 256, max_workgroup_size = 128,
        required_workgroup_size = [16, 4, 2], uniform_workgroups = true,
        f32_denormals = flush, f16_f64_denormals = flush_results, ieee = false, dx10_clamp = false,
        workgroup_size_hint = [8, 8, 1], vec_type_hint = "float4">,
      gcn.limits = #gcn.limits<vgprs = 32, sgprs = 48, min_agprs = 0, max_agprs = 0,
                               min_waves = 2, max_waves = 8>,
      gcn.frame = #gcn.frame<size = 64, sgpr_spills = 3, vgpr_spills = 5>} {
    gcn.s_endpgm
  }
}
