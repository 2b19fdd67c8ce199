#include "passes/prepare/Opcode.h"

#include "passes/prepare/Intrinsics.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

struct Row {
  StringRef instruction;
  llvm::Intrinsic::ID intrinsic;
  bool isLanewise;
};

constexpr Row kRows[] = {
#define INSTRUCTION(opcode)                                                                        \
  {LLVM::opcode##Op::getOperationName(), llvm::Intrinsic::not_intrinsic, true},
#define LANEWISE(opcode, id) {"", llvm::Intrinsic::id, true},
#define ACROSS_LANES(opcode, id) {"", llvm::Intrinsic::id, false},
#include "passes/prepare/Opcodes.def"
};

} // namespace

std::optional<Opcode> getOpcode(Operation *op) {
  if (isa<LLVM::CallIntrinsicOp>(op)) {
    switch (getIntrinsicId(op)) {
#define INSTRUCTION(opcode)
#define LANEWISE(opcode, id)                                                                       \
  case llvm::Intrinsic::id:                                                                        \
    return Opcode::opcode;
#define ACROSS_LANES LANEWISE
#include "passes/prepare/Opcodes.def"
    default:
      return std::nullopt;
    }
  }
  static const DenseMap<TypeID, Opcode> instructions = {
#define INSTRUCTION(opcode) {TypeID::get<LLVM::opcode##Op>(), Opcode::opcode},
#define LANEWISE(opcode, id)
#define ACROSS_LANES(opcode, id)
#include "passes/prepare/Opcodes.def"
  };
  auto found = instructions.find(op->getName().getTypeID());
  return found == instructions.end() ? std::nullopt : std::optional(found->second);
}

llvm::Intrinsic::ID getIntrinsicId(Opcode opcode) {
  return kRows[static_cast<unsigned>(opcode)].intrinsic;
}

StringRef getInstructionName(Opcode opcode) {
  return kRows[static_cast<unsigned>(opcode)].instruction;
}

bool isLanewise(Opcode opcode) { return kRows[static_cast<unsigned>(opcode)].isLanewise; }

} // namespace lathe::prepare
