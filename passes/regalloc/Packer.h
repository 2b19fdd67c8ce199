// Lays out one step's windows so that they leave the most room for other values.

#ifndef LATHE_PASSES_REGALLOC_PACKER_H
#define LATHE_PASSES_REGALLOC_PACKER_H

#include "passes/analysis/Budget.h"
#include "passes/regalloc/Window.h"

namespace lathe::mach {

/// The layout does not depend on where the atoms are. The spiller keeps no more atoms than it has
/// room for, and the assigner falls back on it, which is why assignment never has to spill.
class Packer {
public:
  using Outlives = llvm::function_ref<bool(Atom)>;

  Packer(const FlatCode &code, const Budget &budget) : code(code), budget(budget) {}

  /// Gives a base to each window in `bank`, around the `pinned` atoms, which outlive the step.
  /// Returns how many other atoms can outlive it, or nothing if the windows do not fit. It looks
  /// for no better layout once that is `enough`.
  std::optional<unsigned> pack(unsigned bank, llvm::MutableArrayRef<Window> windows, bool isCall,
                               llvm::ArrayRef<Atom> pinned, Outlives outlives,
                               unsigned enough = ~0U);

private:
  struct Unit : Claim {
    bool isPinned = false;
    bool isTouched = false;
  };

  std::optional<unsigned> packInOrder(llvm::ArrayRef<Window *> order, llvm::ArrayRef<Atom> pinned);
  std::optional<unsigned> getCost(const Window &window, int base) const;
  bool place(Window &window);
  unsigned countRoom() const;
  Unit &touch(int unit);
  bool isClobbered(int unit) const { return isCall && !code.target.survivesCall(bank, unit); }

  const FlatCode &code;
  const Budget &budget;
  std::vector<Unit> units;
  llvm::SmallVector<int, 16> touched;
  /// No unit of the budget from here on is touched.
  int frontier = 0;
  /// All units before this one are written or outside the budget.
  int firstUnwritten = 0;

  unsigned bank = 0;
  bool isCall = false;
  Outlives outlives;
};

} // namespace lathe::mach

#endif
