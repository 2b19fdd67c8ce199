#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_INACTIVELANES_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_INACTIVELANES_H

#include "conversions/mir_to_gcn/Variables.h"

namespace lathe::gcn {

/// For each stretch, the vector variables that it writes and that may later be read in a lane that
/// was inactive then.
std::vector<llvm::SmallVector<Variable, 0>> findKeptVariables(llvm::ArrayRef<Stretch> stretches,
                                                              const mach::TargetInfo &target);

} // namespace lathe::gcn

#endif
