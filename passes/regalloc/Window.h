// What one step asks of the register files.

#ifndef LATHE_PASSES_REGALLOC_WINDOW_H
#define LATHE_PASSES_REGALLOC_WINDOW_H

#include "passes/analysis/FlatCode.h"

namespace lathe::mach {

/// Consecutive units that a step reads, writes, or both.
struct Window {
  /// The first atom of the value that is read, and of the one that is written.
  Atom in = kNoAtom, out = kNoAtom;
  unsigned units = 0, bank = 0;
  int align = 1, limit = 0, fixed = -1;
  bool earlyClobber = false;
  /// A pack or a parameter: only the atoms that need a unit are written, and a pack reads their
  /// sources.
  bool isSparse = false;
  /// The answer.
  int base = -1;

  /// Whether the window's own constraints allow it to start at `first`.
  bool allows(int first) const {
    if (fixed >= 0)
      return first == fixed;
    return first >= 0 && first % align == 0 && (limit == 0 || first + int(units) <= limit);
  }
  /// The atom whose contents must be in one of the units, or kNoAtom.
  Atom getRead(const FlatCode &code, unsigned offset) const {
    Atom atom = in + offset;
    if (in == kNoAtom)
      atom = code.needsUnit(out + offset) ? code[out + offset].source : kNoAtom;
    return atom == kNoAtom || code[atom].isUndefined ? kNoAtom : atom;
  }
  bool writes(const FlatCode &code, unsigned offset) const {
    return out != kNoAtom && (!isSparse || code.needsUnit(out + offset));
  }
};

/// What the windows that have been placed ask of one unit.
struct Claim {
  Atom need = kNoAtom;
  bool isRead = false;
  bool isWritten = false;
  bool isExclusive = false;

  bool admits(const Window &window, Atom read, bool writes) const {
    return !(window.in != kNoAtom && isExclusive) && !(writes && isWritten) &&
           !(window.earlyClobber && isRead) && (read == kNoAtom || need == kNoAtom || need == read);
  }
  void add(const Window &window, Atom read, bool writes) {
    if (read != kNoAtom)
      need = read;
    isRead |= window.in != kNoAtom;
    isWritten |= writes;
    isExclusive |= window.earlyClobber;
  }
};

/// A window for each definition of the step, and then one for each use that is neither tied to one
/// of those nor passed along an edge.
void collectWindows(const FlatCode &code, unsigned step, llvm::SmallVectorImpl<Window> &windows);

} // namespace lathe::mach

#endif
