#ifndef LATHE_CAPI_GUARD_H
#define LATHE_CAPI_GUARD_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace lathe {

/// Runs `work` on a thread of its own, and waits. If that would have ended the process, it is
/// abandoned with its destructors not run, and this returns why.
std::optional<std::string> runGuarded(llvm::function_ref<void()> work);

} // namespace lathe

#endif
