#include "conversions/mir_to_gcn/OperandKinds.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

/// The text, the flags, and then groups of a description and its operands.
static std::string getInlineAsmKinds(const MachineInstr &inst) {
  std::string kinds = "..";
  while (kinds.size() < inst.getNumOperands() && inst.getOperand(kinds.size()).isImm()) {
    InlineAsm::Flag flag(inst.getOperand(kinds.size()).getImm());
    bool isResult = flag.isRegDefKind() || flag.isRegDefEarlyClobberKind() || flag.isClobberKind();
    kinds += '.' + std::string(flag.getNumOperandRegisters(), isResult ? 'r' : '.');
  }
  return kinds;
}

/// A letter for each operand: a register, a block, the index of a sub-register, or `.` for any.
static std::string getKinds(const MachineInstr &inst, StringRef name) {
  if (inst.isInlineAsm())
    return getInlineAsmKinds(inst);
  if (inst.isKill() && inst.getNumOperands() >= 2)
    return "rr";
  return StringSwitch<const char *>(name)
      .Case("EXTRACT_SUBREG", "rrs")
      .Cases({"INSERT_SUBREG", "SUBREG_TO_REG"}, "r..s")
      .Cases({"SI_IF", "SI_ELSE"}, "rrb")
      .Case("SI_LOOP", "rb")
      .Case("S_BRANCH", "b")
      .StartsWith("S_CBRANCH_SCC", "b")
      .StartsWith("S_CBRANCH_VCC", "b")
      .StartsWith("S_CBRANCH_EXEC", "b")
      .Default("");
}

std::string lathe::gcn::findWrongOperand(const MachineInstr &inst) {
  const TargetSubtargetInfo &subtarget = inst.getMF()->getSubtarget();
  int64_t numIndices = subtarget.getRegisterInfo()->getNumSubRegIndices();
  std::string kinds = getKinds(inst, subtarget.getInstrInfo()->getName(inst.getOpcode()));
  for (auto [kind, operand] : zip(kinds, inst.operands())) {
    StringRef needed;
    if (kind == 'r' && !operand.isReg())
      needed = "a register";
    else if (kind == 'b' && !operand.isMBB())
      needed = "a block";
    else if (kind == 's' &&
             (!operand.isImm() || operand.getImm() < 1 || operand.getImm() >= numIndices))
      needed = "the index of a sub-register";
    if (!needed.empty())
      return ("operand " + Twine(operand.getOperandNo()) + " must be " + needed).str();
  }
  return "";
}
