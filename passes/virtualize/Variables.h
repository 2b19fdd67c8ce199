// Puts registers that may be written many times, in part and under any lane mask, into SSA form.

#ifndef LATHE_PASSES_VIRTUALIZE_VARIABLES_H
#define LATHE_PASSES_VIRTUALIZE_VARIABLES_H

#include "dialects/mach/InstBuilder.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace lathe::mach {

/// Consecutive units of the input's registers, which share one numbering.
struct Span {
  unsigned first = 0, units = 0, bank = 0;

  unsigned end() const { return first + units; }
  Span slice(unsigned offset, unsigned count) const { return {first + offset, count, bank}; }
  bool overlaps(Span other) const { return first < other.end() && other.first < end(); }
};

/// A run of units that every write covers whole or not at all, named by its first unit.
using Variable = unsigned;

/// Straight code in which the lane mask does not change. A write of the mask is a stretch of its
/// own.
struct Stretch {
  struct Edge {
    unsigned from;
    /// The branch and which of its successors, unless both stretches are in one block.
    mlir::Operation *branch = nullptr;
    unsigned index = 0;
  };

  mlir::Block *block = nullptr;
  /// The block's last op when the stretch ended, if any.
  mlir::Operation *last = nullptr;
  mlir::Operation *maskWrite = nullptr;
  llvm::SmallVector<Edge, 1> predecessors;
  /// Stand-ins for the values on entry, and the values written since.
  llvm::MapVector<Variable, mlir::Value> incoming, written;
  /// Incoming variables whose inactive lanes are read too.
  llvm::SmallVector<Variable, 0> readWhole;
  /// Variables whose last write was to all lanes.
  llvm::SmallVector<Variable, 0> writtenWhole;
  /// The second of each pair takes all lanes of the first.
  llvm::SmallVector<std::pair<Variable, Variable>, 0> aliases;
};

/// What a target with per-lane banks says of them. A write to such a register leaves the inactive
/// lanes as they were; in a value they are undefined.
class LaneModel {
public:
  virtual ~LaneModel() = default;

  virtual bool writesMask(mlir::Operation *op, const TargetInfo &target) const = 0;
  virtual bool readsInactiveLanes(mlir::Operation *op) const = 0;
  /// For each stretch, the variables that it writes and that may later be read in a lane that was
  /// inactive then.
  virtual std::vector<llvm::SmallVector<Variable, 0>>
  findKeptVariables(llvm::ArrayRef<Stretch> stretches, const TargetInfo &target) const = 0;
  /// One unit, with the active lanes of one value and the inactive lanes of another.
  virtual mlir::Value buildMerge(InstBuilder &builder, mlir::Value active,
                                 mlir::Value inactive) const = 0;
};

class Variables {
public:
  /// `lanes` is null on a target without per-lane banks.
  Variables(InstBuilder &builder, const LaneModel *lanes) : builder(builder), lanes(lanes) {}
  ~Variables() { standIns.dropAllDefinedValueUses(); }

  Span add(unsigned bank, unsigned units);
  /// Every span that is written must have been announced before the first read or write.
  void announce(Span span);

  unsigned addStretch(mlir::Block *block);
  void addEdge(unsigned to, Stretch::Edge edge) { stretches[to].predecessors.push_back(edge); }
  /// Goes on at the end of the stretch's block. The first stretch is the function's entry.
  void enter(unsigned stretch);
  /// Returns the current stretch, to which no op but a terminator is added any more.
  unsigned leave();
  /// Starts a new stretch in the same block.
  void split();
  /// `op` must be all that the current stretch holds.
  void noteMaskWrite(mlir::Operation *op);

  mlir::Value read(Span span);
  void write(Span span, mlir::Value value);
  mlir::Value readWhole(Span span);
  void writeWhole(Span span, mlir::Value value);
  void alias(Span from, Span to);
  /// One value for each type, which dominates all code.
  mlir::Value getUndef(unsigned bank, unsigned units);

  /// Replaces the stand-ins, adding block arguments and the ops that keep inactive lanes.
  void finish();

private:
  struct Join {
    unsigned stretch;
    mlir::Value standIn;
    llvm::SmallVector<mlir::Value, 2> sources;
  };

  llvm::SmallVector<Variable, 4> getVariables(Span span) const;
  Span getSpan(Variable variable) const;
  mlir::Value getIncoming(unsigned stretch, Variable variable);
  mlir::Value getOutgoing(unsigned stretch, Variable variable);
  llvm::SmallVector<mlir::Operation *> keepInactiveLanes();
  void expandMerge(mlir::Operation *merge);
  void resolveStandIns();
  mlir::Value addArgument(const Join &join, llvm::ArrayRef<mlir::Value> sources);

  InstBuilder &builder;
  const LaneModel *lanes;
  /// By unit.
  std::vector<uint8_t> banks;
  llvm::BitVector starts;
  std::vector<Stretch> stretches;
  unsigned current = 0;
  /// The stand-ins are the arguments of this block, in the order of `requests`.
  mlir::Block standIns;
  std::vector<std::pair<unsigned, Variable>> requests;
  llvm::DenseMap<mlir::Type, mlir::Value> undefs;
};

} // namespace lathe::mach

#endif
