// What `mach.no_spill` asks of the spiller, in one bank.

#ifndef LATHE_PASSES_SPILL_NOSPILL_H
#define LATHE_PASSES_SPILL_NOSPILL_H

#include "passes/analysis/Budget.h"
#include "passes/contracts/Scopes.h"
#include "passes/spill/Stores.h"

namespace lathe::mach {

/// A loop with the contract starts with all that it reads in registers, and with enough of the rest
/// in slots. Within it, constants go first.
class NoSpill {
public:
  NoSpill(FuncOp func, const FlatCode &code, const Liveness &liveness, const Budget &budget,
          unsigned bank, llvm::ArrayRef<Atom> constants);

  bool covers(unsigned node) const { return !scopeOf.empty() && scopeOf[node] != kNoScope; }
  /// Whether the node is the header of such a loop, and the atom must be in a register there.
  bool keeps(unsigned node, Atom atom) const {
    return covers(node) && scopes[scopeOf[node]].header == node && isNeeded(scopeOf[node], atom);
  }
  /// Pairs of a header and an atom that is to wait in its slot while the loop runs.
  llvm::DenseSet<std::pair<unsigned, Atom>> findIdleAtoms(unsigned widestStep) const;
  /// Reports the first scope in which the script has spill code.
  mlir::LogicalResult check(const Script &script, const Stores &stores) const;

private:
  static constexpr unsigned kNoScope = ~0U;

  /// It is made or read in the scope, and cannot be computed again.
  bool isNeeded(unsigned scope, Atom atom) const {
    return touched[scope][atom] && constants[atom] == kNoAtom;
  }
  bool isCall(unsigned point) const;
  /// The units of the budget that can hold values at a point.
  unsigned getRoom(unsigned point) const;
  bool isInBudget(Atom atom) const;
  mlir::LogicalResult report(unsigned scope, unsigned firstPoint, unsigned units) const;

  FuncOp func;
  const FlatCode &code;
  const Liveness &liveness;
  const Budget &budget;
  unsigned bank;
  llvm::ArrayRef<Atom> constants;
  llvm::SmallVector<Scope, 0> scopes;
  /// By node. Empty without scopes.
  std::vector<unsigned> scopeOf;
  /// By scope and atom.
  std::vector<llvm::BitVector> touched;
};

} // namespace lathe::mach

#endif
