// Where a function's slots live, and which registers it takes to reach them.
//
// The spiller asks for a plan to learn what to leave free, and gcn-lower-frame makes it again to
// write the code. By then as many AGPRs and SGPRs are free, or more, so it needs no more.

#ifndef LATHE_DIALECTS_GCN_SPILLPLAN_H
#define LATHE_DIALECTS_GCN_SPILLPLAN_H

#include "dialects/gcn/Target.h"
#include "llvm/ADT/BitVector.h"

namespace lathe::gcn {

/// SGPR slots reach scratch memory through this many lanes of a VGPR.
constexpr unsigned kTransitLanes = 16;

/// The SGPRs, VGPRs and AGPRs that a function names. Before allocation, those that it has to.
class NamedRegisters {
public:
  NamedRegisters(mach::FuncOp func, const Target &target);

  bool contains(unsigned bank, unsigned unit) const { return sets[bank][unit]; }
  /// One more than the highest.
  unsigned getEnd(unsigned bank) const { return sets[bank].find_last() + 1; }
  /// The lowest `count` other registers below `limit`, or as many as there are. They survive the
  /// function's calls.
  llvm::SmallVector<unsigned> findFree(unsigned bank, unsigned count, unsigned limit) const;
  bool makesCalls() const { return hasCalls; }

private:
  const Target &target;
  bool hasCalls = false;
  std::array<llvm::BitVector, Bank::agpr + 1> sets;
};

/// What the function's budgets and `--max-registers` leave for spill code.
struct SpillRoom {
  SpillRoom(mach::FuncOp func, const Target &target, bool hasAgprValues);

  unsigned sgprs, vgprs, agprs, agprsForSlots;
};

struct SpillPlan {
  /// For no slots.
  explicit SpillPlan(const Target &target)
      : usesBuffer(!target.has(Feature::architected_scratch)) {}
  /// `slots` is indexed by register bank.
  SpillPlan(mach::FuncOp func, const Target &target, const SpillRoom &room,
            llvm::ArrayRef<unsigned> slots, unsigned freeAgprs, bool borrowsSgprs);

  /// Scratch memory is reached through a buffer descriptor. A function with a stack has its own.
  bool usesBuffer;
  /// The SGPRs that scratch accesses need lie side by side: a buffer descriptor, a copy of EXEC
  /// and a large offset. These are their positions, for those that are needed.
  std::optional<unsigned> descriptor, savedExec, offset;
  unsigned scalarTemporaries = 0, scalarAlignment = 1;
  /// No SGPRs are kept for that. The first ones are saved in lanes around each use.
  bool borrowsSgprs = false;

  /// Lanes are numbered through `laneVgprs` VGPRs. First come the transit lanes, then the
  /// descriptor and the borrowed SGPRs, then the lowest SGPR slots, each only if needed.
  unsigned laneVgprs = 0, descriptorLane = 0, borrowLane = 0, firstSlotLane = 0, slotsInLanes = 0;
  /// The lowest VGPR slots are AGPRs.
  unsigned slotsInAgprs = 0;
  /// AGPR slots are stored and loaded through a VGPR.
  bool needsSpareVgpr = false;

  /// The byte offset in scratch memory of each bank's remaining slots, and their end.
  std::array<unsigned, Bank::agpr + 1> scratchStart = {};
  unsigned scratchEnd = 0;
  bool usesScratch = false;
};

} // namespace lathe::gcn

#endif
