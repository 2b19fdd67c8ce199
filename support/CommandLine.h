// What the command lines of all tools have in common.

#ifndef LATHE_SUPPORT_COMMANDLINE_H
#define LATHE_SUPPORT_COMMANDLINE_H

#include "support/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

namespace lathe {

constexpr llvm::StringLiteral kVersionLine =
    "Lathe " LATHE_VERSION ", built with LLVM " LLVM_VERSION_STRING "\n";

inline void setVersionPrinter() {
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &out) { out << kVersionLine; });
}

/// Sets that, and hides from `--help` the options that exist so far and are not in `shown`. Those
/// that LLVM's libraries register still work.
inline void describeTool(llvm::ArrayRef<const llvm::cl::OptionCategory *> shown = {}) {
  setVersionPrinter();
  llvm::cl::HideUnrelatedOptions(shown);
}

} // namespace lathe

#endif
