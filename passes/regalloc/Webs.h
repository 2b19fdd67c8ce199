// Groups the values that want the same registers.

#ifndef LATHE_PASSES_REGALLOC_WEBS_H
#define LATHE_PASSES_REGALLOC_WEBS_H

#include "passes/analysis/Liveness.h"

namespace lathe::mach {

/// Values at fixed offsets from each other, joined by ties, packs, copies and edges, so that no two
/// are live in one unit at once. If a web gets one place, none of those joints costs a copy.
struct Web {
  struct Occupant : Segment {
    Atom atom;
  };
  /// What is live in one unit, in order.
  using Column = llvm::SmallVector<Occupant, 1>;

  llvm::SmallVector<Column, 1> columns;
  llvm::SmallVector<Atom, 4> atoms;
  unsigned bank = 0;
  /// The web's first unit must be `residue` modulo `align`, a power of two, and at most `lastBase`.
  int align = 1, residue = 0, lastBase = INT_MAX;
  /// The first unit that a pin demands, and the one that a fixed operand or a hint asks for.
  std::optional<int> pin, hint;
  /// The units of its widest value.
  unsigned widest = 0;
  bool isJoined = false;
  /// It holds a parameter of a loop's header.
  bool isCarried = false;

  bool allows(int base) const {
    return base >= 0 && base <= lastBase && (base & (align - 1)) == residue;
  }
};

class Webs {
public:
  /// Extends the liveness of the atoms that come to stand for others.
  Webs(const FlatCode &code, Liveness &liveness);

  /// Those that were merged into others are empty.
  llvm::ArrayRef<Web> getWebs() const { return webs; }
  unsigned getWeb(Atom atom) const { return members[atom].web; }
  int getOffset(Atom atom) const { return members[atom].offset; }

  /// A part of a pack that is in its source's unit of its source's web is not a copy, but the same
  /// atom: this gives the one that stands for both.
  Atom getShared(Atom atom) const {
    while (members[atom].shared != atom)
      atom = members[atom].shared;
    return atom;
  }

private:
  struct Member {
    unsigned web;
    int offset;
    Atom shared;
  };
  /// The wish that `units` atoms from `from` and from `to` be in the same place.
  struct Affinity {
    enum Kind : uint8_t { Pack, Copy, Edge, Tie };
    Atom from, to;
    unsigned units, step;
    Kind kind;
  };

  void createWebs();
  void constrain(const FlatCode::Ref &ref);
  std::vector<Affinity> findAffinities() const;
  void joinChains();
  void join(const Affinity &affinity);
  bool interfere(const Web &large, const Web &small, int shift, const Affinity &affinity) const;
  void absorb(unsigned large, unsigned small, int shift);

  const FlatCode &code;
  Liveness &liveness;
  std::vector<Web> webs;
  std::vector<Member> members;
};

} // namespace lathe::mach

#endif
