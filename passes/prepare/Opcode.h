#ifndef LATHE_PASSES_PREPARE_OPCODE_H
#define LATHE_PASSES_PREPARE_OPCODE_H

#include "mlir/IR/Operation.h"
#include "llvm/IR/Intrinsics.h"

#include <optional>

namespace lathe::prepare {

/// One name for a computation, whether LLVM makes it an instruction or an intrinsic.
enum class Opcode : uint8_t {
#define INSTRUCTION(opcode) opcode,
#define LANEWISE(opcode, id) opcode,
#define ACROSS_LANES(opcode, id) opcode,
#include "passes/prepare/Opcodes.def"
};

std::optional<Opcode> getOpcode(mlir::Operation *op);

/// `not_intrinsic` for an instruction.
llvm::Intrinsic::ID getIntrinsicId(Opcode opcode);

/// The op's name, for an instruction.
llvm::StringRef getInstructionName(Opcode opcode);

/// Whether there is one result, each lane of which depends only on that lane of the operands.
bool isLanewise(Opcode opcode);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_OPCODE_H
