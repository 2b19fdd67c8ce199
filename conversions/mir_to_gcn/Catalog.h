// Matches LLVM's opcodes and operands with the rows of the gcn dialect.

#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_CATALOG_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_CATALOG_H

#include "dialects/gcn/Gcn.h"

namespace llvm {
class MCInstrInfo;
} // namespace llvm

namespace lathe::gcn {

/// An opcode's name, taken apart.
struct Mnemonic {
  /// Null if there is none of that name.
  const mach::Row *row = nullptr;
  /// In lower case, such as `e32` and `saddr`. `cmpx` and `cmpk` stand for those infixes.
  llvm::SmallVector<llvm::StringRef, 4> suffixes;

  bool has(llvm::StringRef suffix) const { return llvm::is_contained(suffixes, suffix); }
};

class Catalog {
public:
  explicit Catalog(const llvm::MCInstrInfo &instructions);

  Mnemonic lookUp(llvm::StringRef name) const;
  std::optional<unsigned> findOpcode(llvm::StringRef name) const;
  /// LLVM's name for an explicit operand that cannot be told by its position, such as `offset` or
  /// `src0_modifiers`. It is empty for the others.
  llvm::StringRef getRole(unsigned opcode, unsigned index) const;

private:
  const mach::Row *findRow(llvm::StringRef name) const;

  llvm::StringMap<unsigned> opcodes;
  llvm::StringMap<const mach::Row *> rows;
  std::array<llvm::StringRef, 256> roles;
};

} // namespace lathe::gcn

#endif
