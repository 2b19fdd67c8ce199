// Writes the allocator's decisions into the IR.

#ifndef LATHE_PASSES_REGALLOC_RENAMER_H
#define LATHE_PASSES_REGALLOC_RENAMER_H

#include "mlir/IR/Dominance.h"
#include "passes/regalloc/Placer.h"

namespace lathe::mach {

/// A type says where a value is, so a value that has moved needs another name. The best is the
/// result of the copy that moved it. Where that does not dominate, it is a `mach.moved`; no block
/// gets new arguments.
class Renamer {
public:
  Renamer(const FlatCode &code, const Placer &placer);

  /// New ops go before `op`, which is in `node`.
  void moveBefore(mlir::Operation *op, unsigned node);
  /// Inserts one parallel copy, if there are any moves.
  void copy(llvm::MutableArrayRef<Move> moves);
  /// Makes an operand, whose first atom is `atom`, name its value at `base`.
  void rename(mlir::OpOperand &operand, Atom atom, int base);
  void assign(mlir::Value value, int base) const;

private:
  struct Name {
    mlir::Value value;
    unsigned node = 0;
  };

  /// A view of the last copy of these atoms, if it is at `base` and can be used here.
  mlir::Value findCopy(Atom atom, unsigned units, int base);
  mlir::Value view(mlir::Value value, int base, unsigned units);
  mlir::Value claimAt(mlir::Value value, int base);

  const FlatCode &code;
  const Placer &placer;
  mlir::OpBuilder builder;
  mlir::Operation *anchor = nullptr;
  unsigned node = 0;
  mlir::DominanceInfo dominance;
  /// The last copy of each atom, and its unit there.
  llvm::DenseMap<Atom, std::pair<Name, int>> copies;
};

} // namespace lathe::mach

#endif
