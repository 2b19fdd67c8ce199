// Keeps track of which atom is in which unit, and makes room for one instruction at a time.

#ifndef LATHE_PASSES_REGALLOC_PLACER_H
#define LATHE_PASSES_REGALLOC_PLACER_H

#include "passes/regalloc/Packer.h"
#include "passes/regalloc/Plan.h"
#include "llvm/ADT/MapVector.h"

namespace lathe::mach {

struct Move {
  Atom atom;
  int from, to;
};

/// Any atom can move on its own, so there is no fragmentation: a step fits whenever its windows do
/// and enough single units are left for the atoms that outlive it.
class Placer {
public:
  Placer(const FlatCode &code, const Liveness &liveness, const Webs &webs, Plan &plan,
         const Budget &budget);

  /// The atom that stands for `atom` in a unit, or kNoAtom if it has no contents.
  Atom getContents(Atom atom) const {
    return code[atom].isUndefined ? kNoAtom : webs.getShared(atom);
  }
  /// -1 if the atom is nowhere.
  int getUnit(Atom atom) const { return code[atom].isReserved ? code[atom].pin : places[atom]; }
  void put(Atom atom, int unit) {
    places[atom] = unit;
    banks[code[atom].bank][unit].holder = atom;
  }
  void remove(Atom atom) {
    if (int unit = std::exchange(places[atom], -1); unit >= 0)
      banks[code[atom].bank][unit].holder = kNoAtom;
  }

  /// Chooses the windows' bases, appends the moves that must be made in parallel before the step,
  /// and goes on to the state after it. Reports an error at `loc` if there is no way.
  mlir::LogicalResult place(unsigned step, llvm::MutableArrayRef<Window> windows, bool isCall,
                            mlir::Location loc, llvm::SmallVectorImpl<Move> &moves);

  /// Moves those of `atoms` to their planned units that can go there without displacing another.
  void settle(llvm::ArrayRef<Atom> atoms, llvm::SmallVectorImpl<Move> &moves);

private:
  struct Unit : Claim {
    /// All but this is what the current step asks of the unit.
    Atom holder = kNoAtom;
    bool isTouched = false;
    /// The need is for a fixed operand, so the atom should not stay.
    bool isTransient = false;
  };
  /// Thrifty looks for the fewest moves, and Tight for the fewest units first. Packed is the
  /// Packer's layout, which ignores where the atoms are.
  enum Strategy : uint8_t { Thrifty, Tight, Packed };

  Atom getRead(const Window &window, unsigned offset) const;
  bool writes(const Window &window, unsigned offset) const;
  bool outlives(Atom atom) const { return liveness.isLiveAt(atom, writePoint(step)); }
  Unit &touch(unsigned bank, int unit);

  /// Negative if the window cannot be at `base`.
  int getCost(const Window &window, int base) const;
  int getFavourite(const Window &window) const;
  void claim(Window &window, int base);
  unsigned countLostUnits(const Window &window, int base) const;
  bool placeWindow(Window &window);
  bool packWindows(unsigned bank, llvm::MutableArrayRef<Window> windows, bool isCall);
  bool followPlan(llvm::MutableArrayRef<Window> windows);
  bool placeWindows(llvm::MutableArrayRef<Window> windows, bool isCall);

  bool isVacant(unsigned bank, int unit) const;
  bool rehouseTuple(Atom atom);
  bool rehouse(Atom atom);
  bool rehouseAll();

  void commit(llvm::ArrayRef<Window> windows, llvm::SmallVectorImpl<Move> &moves);
  void forgetStep();
  mlir::LogicalResult reportFailure(llvm::ArrayRef<Window> windows, bool isCall,
                                    mlir::Location loc);

  const FlatCode &code;
  const Liveness &liveness;
  const Webs &webs;
  Plan &plan;
  const Budget &budget;
  Packer packer;
  std::vector<std::vector<Unit>> banks;
  std::vector<int> places;

  unsigned step = 0;
  std::array<Strategy, kMaxBanks> strategies = {};
  llvm::SmallVector<std::pair<unsigned, int>, 16> touched;
  /// The atoms that outlive the step in another unit, which is -1 until it is chosen.
  llvm::MapVector<Atom, int> leavers;
  unsigned failedBank = 0;
};

} // namespace lathe::mach

#endif
