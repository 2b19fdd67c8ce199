// The ways in which a program can fail to have one right result.

#ifndef LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_VERDICT_H
#define LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_VERDICT_H

#include "llvm/ADT/Twine.h"

namespace lathe::reference {

/// The interpreter's exit statuses.
enum class Verdict {
  /// The program has undefined behaviour, or something that the interpreter does not know.
  Invalid = 1,
  /// The program is valid, but right compilers may give it different results.
  Unspecified = 2,
};

/// Prints the reason and the current instruction, and exits.
[[noreturn]] void stop(Verdict verdict, const llvm::Twine &reason);

} // namespace lathe::reference

#endif
