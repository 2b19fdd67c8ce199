include "mlir/Pass/PassBase.td"

def GcnStructurize : Pass<"gcn-structurize", "::mlir::ModuleOp"> {
  let summary = "Turn divergent control flow into simt regions";
  let description = [{
    Runs on the LLVM dialect, after switches are lowered. Every branch on which the lanes of a wave
    may disagree becomes part of a `simt.if` or a `simt.loop`. Uniform branches stay, inside those
    regions and outside. Any CFG is accepted, and no block is duplicated.
  }];
  let dependentDialects = ["::lathe::simt::SimtDialect"];
}

def GcnPairLdsAccesses : Pass<"gcn-pair-lds-accesses", "::lathe::mach::FuncOp"> {
  let summary = "Merge LDS accesses into ds_read2 and ds_write2";
  let description = [{
    Runs at stage `virtual`, on accesses of 32 or 64 bits in one block that share an address.
  }];
}

def GcnMergeAccesses : Pass<"gcn-merge-accesses", "::lathe::mach::FuncOp"> {
  let summary = "Merge accesses to neighbouring words of global or private memory";
  let description = [{
    Runs at stage `virtual`, on loads or stores in one block that share an address. The result has
    up to four words.
  }];
}

def GcnFoldParts : Pass<"gcn-fold-parts", "::lathe::mach::FuncOp"> {
  let summary = "Fold the extraction and packing of bytes and halves into other instructions";
  let description = [{
    Runs at stage `virtual`, within a block. Forms SDWA, `op_sel`, `v_perm_b32`, `v_fma_mix_f32` and
    `v_dot4`. It leaves alone a function that writes EXEC or MODE itself.
  }];
}

def GcnFuseInstructions : Pass<"gcn-fuse-instructions", "::lathe::mach::FuncOp"> {
  let summary = "Fuse pairs of instructions, as into v_add3_u32";
  let description = [{
    Runs at stage `virtual`. All uses of the first of a pair must fuse, and the result must fit its
    encoding as it is.
  }];
}

def GcnFoldDpp : Pass<"gcn-fold-dpp", "::lathe::mach::FuncOp"> {
  let summary = "Fold a DPP move into its user";
  let description = [{
    Runs at stage `virtual`, within a block. The lanes that the move leaves out must hold zero, the
    identity of the user's operation, or nothing.
  }];
}

def GcnPlaceAccumulators : Pass<"gcn-place-accumulators", "::lathe::mach::FuncOp"> {
  let summary = "Move the accumulators of matrix instructions to AGPRs";
  let description = [{
    Runs at stage `virtual`. An accumulator moves with the block arguments, region results, packs
    and extracts that carry it, if that saves copies or if the VGPRs would not hold everything.
  }];
}

def GcnLegalizeOperands : Pass<"gcn-legalize-operands", "::lathe::mach::FuncOp"> {
  let summary = "Move the constants and SGPRs that an encoding has no room for";
  let description = [{
    Runs at stage `virtual`. A VALU instruction keeps one scalar value on the constant bus, as a
    literal if it has a 32-bit encoding that leaves the allocator free. Any other instruction keeps
    at most one literal.
  }];
}

def GcnSaveMasks : Pass<"gcn-save-masks", "::lathe::mach::FuncOp"> {
  let summary = "Give each region op a copy of the EXEC that it must restore";
  let description = [{
    Runs at stage `virtual`, just before allocation. The copies are ordinary SGPR values, so the
    allocator needs to know nothing about EXEC. A function that writes EXEC itself may have no
    region ops, and is marked `gcn.writes_exec`.
  }];
}

def GcnWidenCopies : Pass<"gcn-widen-copies", "::lathe::mach::FuncOp"> {
  let summary = "Make copies and spills cover inactive lanes, in code that writes EXEC itself";
  let description = [{
    Runs first at stage `linear`, on functions marked `gcn.writes_exec`. A vector move, swap, spill
    or reload whose inactive lanes may be read later runs a second time with EXEC inverted.
  }];
}

def GcnLowerRegions : Pass<"gcn-lower-regions", "::lathe::mach::FuncOp"> {
  let summary = "Replace gcn.if and gcn.loop with branches and writes of EXEC";
  let description = [{
    Runs at stage `linear`. A region is skipped when no lane enters it, unless it is short and
    harmless. An `else` that only moves registers runs before its `if` where that is safe, and EXEC
    is not restored where nothing would see it.
  }];
}

def GcnLowerFrame : Pass<"gcn-lower-frame", "::lathe::mach::FuncOp"> {
  let summary = "Put slots in VGPR lanes, AGPRs and scratch memory, and set up the stack";
  let description = [{
    Runs at stage `linear`. Replaces `mach.spill`, `mach.reload`, `mach.slot` and the copies of AGPRs
    that the chip has no instruction for, using registers that the function does not name. Records
    the result in `gcn.frame`, and adds the inputs that scratch memory needs to `gcn.kernel`. Calls
    and returns become instructions, and a function saves and restores its caller's registers.
  }];
}

def GcnMoveShiftAmounts : Pass<"gcn-move-shift-amounts", "::lathe::mach::FuncOp"> {
  let summary = "Keep the amounts of 64-bit shifts out of a wave's last VGPR";
  let description = [{
    Runs at stage `linear`, before waits are inserted. It changes code only for chips with the
    feature `shift_amount_bug`.
  }];
}

def GcnShrinkInstructions : Pass<"gcn-shrink-instructions", "::lathe::mach::FuncOp"> {
  let summary = "Choose the 32-bit encodings that the assigned registers allow";
  let description = [{
    Runs at stage `linear`. Selects the variant `e32`, with the sources exchanged if need be, as
    well as `v_fmac` and the scalar instructions with 16-bit constants. A constant that one
    instruction reads from an SGPR becomes its literal.
  }];
}

def GcnApplyMemoryModel : Pass<"gcn-apply-memory-model", "::lathe::mach::FuncOp"> {
  let summary = "Turn fences, scopes and volatile accesses into waits and cache control";
  let description = [{
    Runs at stage `linear`. The waits are marked `optional`, so that `gcn-insert-waits` drops those
    that have nothing to wait for.
  }];
}

def GcnFillHazards : Pass<"gcn-fill-hazards", "::lathe::mach::FuncOp"> {
  let summary = "Move useful instructions into the places that would be padded";
  let description = [{
    Runs at stage `linear`, without regions, before waits are inserted. It reorders a straight run
    of code only if that saves wait states. Memory instructions keep their order.
  }];
}

def GcnInsertWaits : Pass<"gcn-insert-waits", "::lathe::mach::FuncOp"> {
  let summary = "Wait for each load before its registers are read or overwritten";
  let description = [{
    Runs at stage `linear` or `final`, without regions. Each `s_waitcnt` comes as late, and leaves
    as many operations outstanding, as every path allows.
  }];
  let options = [
    Option<"always", "always", "bool", "false",
           "For debugging: wait for all counters after every memory operation">,
    Option<"share", "share", "bool", "false",
           "Let one wait serve loads that start together and are used together">];
}

def GcnPadHazards : Pass<"gcn-pad-hazards", "::lathe::mach::FuncOp"> {
  let summary = "Insert the wait states that the hardware does not";
  let description = [{
    Runs at stage `linear` or `final`, and leaves stage `final`. Adds `s_nop` between
    instructions that are too close on some path, and between memory instructions that could not be
    replayed together after a page fault.
  }];
}

def GcnCheckHazards : Pass<"gcn-check-hazards", "::mlir::ModuleOp"> {
  let summary = "Report missing waits and wait states, and waits that are stronger than needed";
  let description = [{
    Runs at stage `final`, and changes nothing. What is missing on some path is an error that gives
    the fix, and fails the pass. What depends on addresses or on opaque text is a warning, and a
    wait that could be weaker is a remark.
  }];
}

def GcnRelaxBranches : Pass<"gcn-relax-branches", "::lathe::mach::FuncOp"> {
  let summary = "Make every branch reach its target";
  let description = [{
    Runs at stage `final`, after `lathe-measure-assembly`. A branch of more than 128 KiB becomes a
    jump through a pair of SGPRs, which it saves if none is free, or else a chain of short branches.
    The new code gets its waits and padding.
  }];
}
