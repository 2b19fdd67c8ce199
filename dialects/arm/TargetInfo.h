// The part of a target that ARMv7 and AArch64 share.

#ifndef LATHE_DIALECTS_ARM_TARGETINFO_H
#define LATHE_DIALECTS_ARM_TARGETINFO_H

#include "dialects/arm/CoreForms.h"
#include "dialects/arm/Subtarget.h"
#include "dialects/mach/InstBuilder.h"

namespace lathe::arm {

class TargetInfo : public mach::TargetInfo {
public:
  /// The target of the module around `op`. Reports an error unless it is an Arm target.
  static const TargetInfo *require(mlir::Operation *op);

  bool isA64() const { return has(Feature::a64); }
  unsigned getWordBytes() const { return isA64() ? 8 : 4; }
  unsigned getStackAlignment() const { return 2 * getWordBytes(); }
  mach::RegType getGpr(int unit = mach::RegType::kVirtual) const {
    return getType(Bank::gpr, 1, unit);
  }
  mach::RegType getStackPointer() const {
    return getGpr(isA64() ? kA64StackPointer : kA32StackPointer);
  }
  /// Whether only the frame's layout can say what the instruction does.
  bool isFramePseudo(mach::InstOp inst) const { return inst.getForm().assembly.empty(); }
  /// Whether the last operand that may be a constant can be this one.
  bool accepts(mach::FormRef variant, int64_t value) const;

  /// A virtual register whose low `bits` bits are those of `value`.
  virtual mlir::Value buildConstant(mach::InstBuilder &builder, int64_t value,
                                    unsigned bits) const = 0;
  /// `isLocal` says that the symbol is defined in the same executable or shared library.
  virtual mlir::Value buildSymbolAddress(mach::InstBuilder &builder, llvm::StringRef name,
                                         bool isLocal) const = 0;
  /// A part of `value`, which is not 0, that one addition can encode.
  virtual uint64_t getAddendPiece(uint64_t value) const = 0;
  /// Adds or subtracts a constant at stage `linear`. It goes in pieces, and so needs no register.
  void buildSum(mach::InstBuilder &builder, Role role, mlir::Type result, mlir::Value base,
                uint64_t constant) const;

  bool usesTable(const mach::Table &table) const final;
  llvm::ArrayRef<mach::FormRef> getCopyInstructions() const final { return copies; }
  mlir::Value buildFlagSave(mach::InstBuilder &builder, mlir::Value flag) const final;
  mlir::Value buildFlagRestore(mach::InstBuilder &builder, mlir::Value saved,
                               unsigned bank) const final;
  mach::Footprint getFootprint(mach::InstOp inst) const final;
  bool invertCondition(mach::InstOp branch) const final;
  mlir::LogicalResult verifyInstruction(mach::InstOp inst, mach::Stage stage) const override;

  const Subtarget subtarget;
  const CoreForms core;

protected:
  /// `gpr` and `vector` need no name. The user's reserved registers are taken out of the order.
  TargetInfo(mach::TargetAttr attr, const Subtarget &subtarget, mach::BankInfo gpr,
             mach::BankInfo vector, const mach::Table &table,
             llvm::ArrayRef<CoreForms::Spelling> spellings);

private:
  std::vector<mach::FormRef> copies;
};

} // namespace lathe::arm

#endif
