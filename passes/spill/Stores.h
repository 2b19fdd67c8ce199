// Which of a script's cells and slots matter, and where the slots are written.

#ifndef LATHE_PASSES_SPILL_STORES_H
#define LATHE_PASSES_SPILL_STORES_H

#include "passes/spill/Dominators.h"
#include "passes/spill/Script.h"
#include "llvm/ADT/BitVector.h"

namespace lathe::mach {

/// An atom is stored once, at the last point that precedes all of its departures and is in no loop
/// that its definition is not in. Nothing is stored or reloaded unless an instruction reads it.
class Stores {
public:
  /// A slot has the number of its atom, or of its slot edge after those of all atoms.
  struct Store {
    unsigned point, slot;
    Cell cell;
  };

  /// Replaces the script's parameters that choose nothing, and sorts its lists.
  Stores(Script &script, const Dominators &dominators);

  /// Sorted by point, then by slot.
  llvm::ArrayRef<Store> getStores() const { return stores; }
  bool isNeeded(Cell cell) const { return neededCells[cell]; }
  bool needsSlot(Atom atom) const { return neededSlots[atom]; }
  /// The edges that bring an atom of a parameter, if that is in a slot.
  llvm::ArrayRef<Script::SlotEdge> getSlotEdges(Atom parameter) const;
  unsigned getSlot(const Script::SlotEdge &edge) const;

private:
  void replaceTrivialParameters();
  Store place(Atom atom) const;
  void needCell(Cell cell);
  void needSlot(Atom atom);
  void visitCell(Cell cell);
  void visitSlot(Atom atom);

  Script &script;
  const FlatCode &code;
  const Dominators &dominators;
  llvm::BitVector neededCells, neededSlots;
  std::vector<unsigned> pendingCells, pendingSlots;
  std::vector<Store> stores;
};

} // namespace lathe::mach

#endif
