// Reads the text that LLVM's disassembler prints.
//
// The text is the disassembler's only stable interface: the names of an `MCInst`'s operands are
// private to LLVM. It also makes "never guess" easy to keep, since every word must be understood.

#ifndef LATHE_TOOLS_LATHE_SIM_SYNTAX_H
#define LATHE_TOOLS_LATHE_SIM_SYNTAX_H

#include "tools/lathe-sim/Instruction.h"

#include "llvm/Support/Error.h"

namespace lathe::sim {

class OpcodeTable;

/// Fills in the opcode, operands and modifiers of `inst` from its `text` and `immediate`.
llvm::Error parseInstruction(const OpcodeTable &opcodes, Instruction &inst);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SYNTAX_H
