// Numbers the register units of all banks in one range, for the passes after allocation.

#ifndef LATHE_PASSES_GCN_UNITS_H
#define LATHE_PASSES_GCN_UNITS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// Consecutive units of one bank.
struct Units {
  static constexpr unsigned kPerBank = 256;
  /// The end of the SGPRs, VGPRs and AGPRs. Flags are left out.
  static constexpr unsigned kEnd = (Bank::agpr + 1) * kPerBank;

  Units() = default;
  constexpr Units(unsigned bank, unsigned first, unsigned count)
      : begin(bank * kPerBank + first), end(begin + count) {}
  /// Empty for a constant or a flag.
  Units(const mach::TargetInfo &target, mlir::Type type) {
    if (auto reg = mlir::dyn_cast<mach::RegType>(type))
      if (unsigned bank = target.getBank(reg); bank <= Bank::agpr)
        *this = Units(bank, reg.getFirst(), reg.getUnits());
  }

  unsigned getBank() const { return begin / kPerBank; }
  auto each() const { return llvm::seq<unsigned>(begin, end); }
  bool overlaps(Units other) const { return begin < other.end && other.begin < end; }
  bool operator==(Units other) const { return begin == other.begin && end == other.end; }

  uint16_t begin = 0, end = 0;
};

constexpr Units kVccUnits(Bank::sgpr, kVcc, kMaskUnits);
constexpr Units kExecUnits(Bank::sgpr, kExec, kMaskUnits);

using UnitList = llvm::SmallVector<Units, 4>;

/// One entry for each type. A TypeRange would cost a call for each.
template <typename Types>
UnitList getUnits(const mach::TargetInfo &target, const Types &types) {
  UnitList list;
  for (mlir::Type type : types)
    list.push_back({target, type});
  return list;
}

inline bool overlap(llvm::ArrayRef<Units> some, llvm::ArrayRef<Units> others) {
  for (Units one : some)
    for (Units other : others)
      if (one.overlaps(other))
        return true;
  return false;
}

/// Whether SCC matters just before `op`. No flag is live at the end of a block.
inline bool isSccLiveAt(const mach::TargetInfo &target, mlir::Operation *op) {
  mlir::Type scc = target.getType(Bank::scc, 1, 0);
  for (; op; op = op->getNextNode()) {
    if (llvm::is_contained(op->getOperandTypes(), scc))
      return true;
    if (llvm::is_contained(op->getResultTypes(), scc))
      return false;
  }
  return false;
}

} // namespace lathe::gcn

#endif
