// Applies the table of hazards to instructions whose registers are assigned.

#ifndef LATHE_PASSES_GCN_HAZARDMODEL_H
#define LATHE_PASSES_GCN_HAZARDMODEL_H

#include "dialects/gcn/Target.h"
#include "passes/gcn/Hazards.h"
#include "passes/gcn/Units.h"

#include <bitset>

namespace lathe::gcn {

constexpr int kMaxWaitStatesPerNop = 16;

/// The part that a form can play in hazards. The masks have a bit for each.
struct Roles {
  uint64_t asFirst = 0, asSecond = 0;
  /// The most wait states that any hazard needs after it.
  int reach = 0;
};

/// Inline assembly is a run of these with the same op, one for each form that it may hold.
struct Instruction {
  mlir::Operation *op;
  const mach::Form *form;
  Roles roles;
  UnitList sources, results;
  /// The fewest that it lasts.
  int waitStates;
  bool writesM0;
  /// Of inline assembly.
  bool mayWriteSkip = false, mayReadZeroFlags = false;
  /// A bit for each unit modulo 64: of the results, and of those with the sources and EXEC.
  uint64_t resultBits = ~uint64_t(0), allBits = ~uint64_t(0);

  bool isText() const { return mlir::isa<mach::InlineAsmOp>(op); }
  bool is(Opcode opcode) const {
    auto inst = mlir::dyn_cast<mach::InstOp>(op);
    return inst && inst.is(opcode);
  }
  bool writesPart() const;
  bool writesSkip() const;
  UnitList get(Touch touch) const;
};

/// The few instructions that are still close enough to start a hazard.
struct HazardState {
  struct Recent {
    const Instruction *inst;
    /// The fewest wait states since, on any path.
    int distance;
  };

  void advance(int waitStates) {
    for (Recent &entry : recent)
      entry.distance += waitStates;
    llvm::erase_if(recent, [](Recent entry) { return entry.distance >= entry.inst->roles.reach; });
  }

  /// Whether the last instruction may be of the class, which must start some hazard.
  bool endsWith(const InstClass &kind, const Instruction *except) const {
    return llvm::any_of(recent, [&](Recent entry) {
      return entry.distance == 0 && entry.inst != except && kind.contains(*entry.inst->form);
    });
  }

  bool merge(const HazardState &other) {
    bool changed = false;
    for (Recent entry : other.recent) {
      auto *own = llvm::find_if(recent, [&](Recent x) { return x.inst == entry.inst; });
      if (own != recent.end() && own->distance <= entry.distance)
        continue;
      changed = true;
      if (own == recent.end())
        recent.push_back(entry);
      else
        *own = entry;
    }
    return changed;
  }

  llvm::SmallVector<Recent, 6> recent;
};

/// A run of scalar, or of vector, memory instructions. After a page fault it starts again, so none
/// of it may have overwritten what it reads, in registers or in memory (CDNA3 8.2.1.1, and llc
/// for vector instructions).
class Clause {
public:
  /// The traits of a form that let it be in a clause.
  static uint64_t getKind(const mach::Form &form);
  /// A scalar atomic must be a clause of its own.
  static bool standsAlone(const mach::Form &form) {
    return form.hasTrait(Trait::smem) && form.hasTrait(Trait::atomic);
  }

  /// Whether something has to come between the clause and this instruction.
  bool mustEndBefore(const Instruction &inst) const;
  void end() { kind = 0; }
  /// Takes any instruction. One of another kind ends the clause.
  void add(const Instruction &inst);
  /// For inline assembly, which may read and write anything.
  void addUnknown(const mach::Form &form);

  uint64_t kind = 0;

private:
  std::bitset<Units::kEnd> read, written;
  bool isClosed = false;
};

class HazardModel {
public:
  explicit HazardModel(const Target &target)
      : target(target), column(static_cast<unsigned>(getGeneration(target))) {}

  Roles getRoles(const mach::Form &form) const;
  std::vector<Instruction> describe(mlir::Block &block);
  /// The same, but for the hazards that Lathe pads only to be safe or simple.
  std::vector<Instruction> describeWithoutMargins(mlir::Block &block);
  /// The wait states that are missing before `second`.
  int getPadding(const HazardState &state, const Instruction &second) const;

protected:
  const Target &target;
  unsigned column;
};

} // namespace lathe::gcn

#endif
