// The instructions that move registers to and from slots. They change no flag, and no register but
// their result and those that are set aside for them.

#ifndef LATHE_PASSES_GCN_SPILLCODE_H
#define LATHE_PASSES_GCN_SPILLCODE_H

#include "dialects/gcn/SpillPlan.h"

namespace lathe::gcn {

/// The registers that a plan was given.
struct SpillRegisters {
  llvm::SmallVector<unsigned> laneVgprs, agprs;
  unsigned spareVgpr = 0, firstTemporary = 0;
  /// The SGPR that points to the frame. A kernel's is at 0.
  std::optional<unsigned> frameBase;
};

/// A spill or a reload, or several neighbours in one.
struct Transfer {
  bool isSpill;
  unsigned bank, reg, slot, units;
};

/// Adds a wave's offset to the descriptor in s[0:3], or takes it off again. Overwrites SCC.
void offsetDescriptor(mach::InstBuilder &builder, mach::RegType waveOffset, bool undoes = false);

/// Builds at the builder's insertion point.
class SpillCode {
public:
  SpillCode(mach::InstBuilder &builder, const SpillPlan &plan, const SpillRegisters &registers)
      : builder(builder), target(builder.getTarget()), plan(plan), registers(registers) {}

  void emit(Transfer transfer);
  /// Must follow each run of transfers, before any other code.
  void finish();

  /// These two use a VGPR where the chip has no instruction.
  void moveAgpr(unsigned to, unsigned from);
  void swapAgprs(unsigned a, unsigned b);

  void writeLane(unsigned lane, unsigned sgpr);
  void readLane(unsigned sgpr, unsigned lane);
  /// Stores or loads VGPRs or AGPRs, from `offset` in the frame.
  void accessScratch(bool isStore, unsigned bank, unsigned reg, unsigned units, unsigned offset);

private:
  void transferScalars(Transfer transfer);
  void transferScalarsInScratch(Transfer transfer);
  void transferVectors(Transfer transfer);
  void accessOnce(bool isStore, unsigned bank, unsigned reg, unsigned units, unsigned offset);
  mlir::Value getScalarOffset(unsigned bytes);
  void borrowTemporaries();
  void readAgpr(unsigned vgpr, unsigned agpr);
  void writeAgpr(unsigned agpr, unsigned vgpr);
  mlir::Value getTemporary(unsigned position, unsigned units);

  mach::InstBuilder &builder;
  const mach::TargetInfo &target;
  const SpillPlan &plan;
  const SpillRegisters &registers;
  /// The state of the current run.
  bool hasBorrowed = false;
  std::optional<unsigned> heldOffset;
};

} // namespace lathe::gcn

#endif
