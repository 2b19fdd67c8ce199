#ifndef LATHE_DIALECTS_GCN_NAMES_H
#define LATHE_DIALECTS_GCN_NAMES_H

#include "dialects/gcn/Gcn.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace lathe::gcn {

struct NamedRegister {
  unsigned bank, first, units;
};

/// Reads a name of the assembler's, in lower case, such as `v7`, `s[4:7]`, `vcc_lo` or `m0`.
std::optional<NamedRegister> parseRegisterName(llvm::StringRef name);

/// Reads the name of one of LLVM's synchronisation scopes, with or without `one-as`.
std::optional<Scope> parseScope(llvm::StringRef name);

/// Whether the mnemonic, in lower case, is of an image, export or interpolation instruction.
bool isGraphicsInstruction(llvm::StringRef mnemonic);

} // namespace lathe::gcn

#endif
