#ifndef LATHE_CONVERSIONS_GCN_TO_MIR_FUNCTIONWRITER_H
#define LATHE_CONVERSIONS_GCN_TO_MIR_FUNCTIONWRITER_H

#include "conversions/gcn_to_mir/Decoder.h"

namespace lathe::gcn {

/// As in `@"name"`, for LLVM IR and machine IR alike.
std::string getGlobalName(llvm::StringRef name);

/// Writes the YAML document of one function, whose instructions are `code`.
mlir::LogicalResult writeFunction(mach::FuncOp func, llvm::ArrayRef<DecodedInst> code,
                                  const Decoder &decoder, llvm::raw_ostream &out);

} // namespace lathe::gcn

#endif
