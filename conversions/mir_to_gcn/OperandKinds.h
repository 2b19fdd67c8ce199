#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_OPERANDKINDS_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_OPERANDKINDS_H

#include "llvm/CodeGen/MachineInstr.h"

#include <string>

namespace lathe::gcn {

/// Says which operand is not of the kind that the importer takes it for, or nothing. LLVM's
/// verifier lets anything stand where an opcode's description gives no type.
std::string findWrongOperand(const llvm::MachineInstr &inst);

} // namespace lathe::gcn

#endif
