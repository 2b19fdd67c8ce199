// What is outstanding on the wait counters, and which instructions depend on it.
//
// A counter holds the number of its operations that are outstanding. Among those that complete in
// order, a load that n others have followed is done once the counter is down to n. A load to LDS is
// treated alike, with the object that it writes in place of a register.

#ifndef LATHE_PASSES_GCN_WAITMODEL_H
#define LATHE_PASSES_GCN_WAITMODEL_H

#include "dialects/gcn/Target.h"
#include "passes/gcn/AsmSummary.h"
#include "passes/gcn/Counters.h"
#include "passes/gcn/Units.h"

namespace lathe::gcn {

constexpr Units kAllRegisters(Bank::sgpr, 0, Units::kEnd);
/// The objects in LDS are units beyond the registers.
constexpr unsigned kLdsBank = Bank::agpr + 1;
constexpr Units kAllOfLds(kLdsBank, 0, Units::kPerBank);
/// So is the memory that a scalar load reads, which a store could otherwise change under it.
constexpr unsigned kMemoryBank = kLdsBank + 1;
constexpr Units kScalarReads(kMemoryBank, 0, 1);

/// Such a load may overwrite the destination of another without waiting.
inline bool isOrderedVectorAccess(const mach::Form &form) {
  return form.hasTrait(Trait::vmem) && !form.hasTrait(Trait::flat);
}

/// What may be outstanding on one counter.
struct Scoreboard {
  struct Load {
    Units units;
    /// The fewest ordered operations that have followed it on any path, or 0 if it is not ordered.
    uint16_t age;
    bool isOrdered;
    mlir::Operation *origin;
  };

  /// The counter has come down to `count`.
  void retire(unsigned count) {
    if (count == 0)
      *this = Scoreboard();
    else if (count != kNoWait)
      llvm::erase_if(loads, [&](const Load &load) { return load.age >= count; });
  }
  /// One more operation is outstanding. `limit` is the counter's highest value.
  void count(Order own, unsigned limit);
  /// `origin`, if it has been issued at all, is the latest operation and may write `destination`.
  void expect(Units destination, Order own, mlir::Operation *origin);
  bool merge(const Load &load);
  bool merge(const Scoreboard &other);

  llvm::SmallVector<Load, 4> loads;
  bool isBusy = false;
  /// The worst of the operations that may be outstanding.
  Order order = Order::Kept;
};

struct WaitState {
  bool merge(const WaitState &other) {
    bool changed = false;
    for (auto [own, theirs] : llvm::zip(boards, other.boards))
      changed |= own.merge(theirs);
    return changed;
  }

  bool isInOrder(unsigned counter) const {
    return boards[counter].order == Order::Kept &&
           boards[1 - counter].order != Order::LostOnBothCounters;
  }

  std::array<Scoreboard, kNumCounters> boards;
};

class WaitModel {
public:
  explicit WaitModel(const Target &target);

  /// Adds what `op`, which is one of `forms`, may depend on without naming it.
  static void addUnnamedUses(mlir::Operation *op, llvm::ArrayRef<const mach::Form *> forms,
                             UnitList &uses);
  /// The nearest count that can be written and that does wait.
  unsigned clamp(unsigned count, unsigned counter) const {
    return count == kNoWait ? count : std::min(count, limits[counter] - 1);
  }
  void issue(WaitState &state, mach::InstOp inst) const;
  /// The text's own waits are not counted on: any result may still be on its way.
  void issue(WaitState &state, mach::InlineAsmOp op, const AsmSummary &summary) const;

protected:
  const Target &target;
  Wait limits;
};

} // namespace lathe::gcn

#endif
