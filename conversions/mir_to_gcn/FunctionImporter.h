// Imports one machine function. The files of this folder each define a part of the class.

#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_FUNCTIONIMPORTER_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_FUNCTIONIMPORTER_H

#include "conversions/llvm_to_gcn/EntryInterface.h"
#include "conversions/mir_to_gcn/Catalog.h"
#include "conversions/mir_to_gcn/Outline.h"
#include "dialects/gcn/Gcn.h"
#include "passes/gcn_virtualize/InactiveLanes.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace lathe::gcn {

using llvm::MachineBasicBlock;
using llvm::MachineInstr;
using llvm::MachineOperand;
using mach::Span;

/// The first error is reported and makes `hasFailed` true. The functions that build values return
/// undefined ones from then on, so that callers need not check each.
class FunctionImporter {
public:
  FunctionImporter(const llvm::MachineFunction &source, const Outline &outline,
                   const Catalog &catalog, mach::FuncOp func, const mach::TargetInfo &target);

  /// `declareKernel` gives a kernel its attribute and arguments.
  mlir::LogicalResult run(llvm::function_ref<mlir::LogicalResult(const Launch &)> declareKernel);

private:
  struct Operands;

  // Function.cpp: errors, blocks and branches.
  void fail(const llvm::Twine &message);
  /// The same, about the current instruction.
  void refuse(const llvm::Twine &reason);
  bool hasFailed() const { return failed || builder.hasFailed(); }
  llvm::StringRef getName(const MachineInstr &inst) const { return info.getName(inst.getOpcode()); }
  void moveTo(const MachineInstr &inst);
  void survey();
  void importBlock(const MachineBasicBlock &block);
  void importPhis(const MachineBasicBlock &block);
  void feedPhis(const MachineBasicBlock &block, bool vectors);
  void import(const MachineInstr &inst);
  void jump(const MachineBasicBlock &to);
  void branch(mach::FormRef variant, mlir::Value condition, const MachineBasicBlock &to);

  // Entry.cpp: what the registers hold at the start.
  llvm::StringRef getInfo(const llvm::Twine &path) const;
  llvm::SmallVector<std::pair<Input, Span>> findInputs();
  bool isKernel(llvm::ArrayRef<std::pair<Input, Span>> inputs);
  void layOutFrame(Launch &launch);
  void enterKernel(llvm::ArrayRef<std::pair<Input, Span>> inputs,
                   llvm::function_ref<mlir::LogicalResult(const Launch &)> declareKernel);
  void setUpScratch(std::optional<Span> descriptor);
  mlir::Value getInput(Input input);
  void enterFunction();
  llvm::SmallVector<Span> getLiveIns();

  // Registers.cpp: operands.
  /// Takes LLVM's name, in either case. EXEC has no span.
  std::optional<Span> findPhysical(llvm::StringRef name) const;
  std::optional<Span> findSpan(llvm::Register reg, unsigned subRegister = 0);
  Span getSpan(const MachineOperand &operand);
  llvm::StringRef getPhysicalName(const MachineOperand &operand) const;
  /// The assigned type of a physical span.
  mach::RegType getPlace(Span span) const;
  /// Null unless the operand is EXEC or a half of it.
  mach::RegType getExecType(const MachineOperand &operand) const;
  mlir::Value getExec() { return builder.physReg(Bank::sgpr, kMaskUnits, kExec); }
  mlir::Value read(const MachineOperand &operand);
  mlir::Value readSymbol(const MachineOperand &operand, bool keepsFlags = true);
  std::optional<int64_t> findConstant(const MachineOperand &operand) const;
  /// Copies the value to the operand's bank if it is in another.
  void write(const MachineOperand &operand, mlir::Value value, bool allLanes = false);
  mlir::Value convert(mlir::Value value, unsigned bank, unsigned units);
  /// Builds an instruction in a stretch of its own.
  void writeExec(llvm::function_ref<mlir::Operation *()> build);

  // Pseudos.cpp: opcodes that are no instruction. Returns false for any other.
  bool importPseudo(const MachineInstr &inst);
  bool importCopy(const MachineInstr &inst);
  bool importMaskPseudo(const MachineInstr &inst);
  void rejoinLanes(const MachineInstr &inst);
  void importAddress(const MachineInstr &inst);
  void importReturn(const MachineInstr &inst);

  // Instructions.cpp: opcodes that have a row.
  void importInstruction(const MachineInstr &inst);
  mach::FormRef chooseVariant(const Mnemonic &mnemonic, Operands &operands);
  void adaptSources(const Mnemonic &mnemonic, Operands &operands);
  llvm::SmallVector<mlir::Value> matchSources(const mach::Form &form, Operands &operands);
  mlir::Operation *build(const Mnemonic &mnemonic, Operands &operands);
  void setField(mach::InstOp op, llvm::StringRef name, int64_t value);
  void setFields(mach::InstOp op, const Operands &operands);

  // Memory.cpp.
  Scope getScope(unsigned id);
  void addFence(Scope scope, bool acquire, bool release);
  void applyMemoryOperands(const MachineInstr &inst, mach::InstOp op);

  // InlineAsm.cpp.
  void importInlineAsm(const MachineInstr &inst);

  const llvm::MachineFunction &source;
  const llvm::TargetInstrInfo &info;
  const llvm::TargetRegisterInfo &registerInfo;
  const Outline &outline;
  const Catalog &catalog;
  const mach::TargetInfo &target;
  mach::FuncOp func;
  mach::InstBuilder builder;
  mach::Variables variables;
  bool failed = false;

  /// All physical registers of each bank, and a stand-in for the scratch descriptor.
  llvm::SmallVector<Span> files;
  Span scratchDescriptor;
  llvm::DenseMap<llvm::Register, Span> virtuals;
  /// By unit: the physical registers that some instruction reads, and writes.
  llvm::BitVector isRead, isWritten;
  llvm::DenseMap<int, unsigned> frameOffsets;
  unsigned ldsSize = 0;
  bool writesExec = false, hasFlatScratch = false;

  llvm::DenseMap<const MachineInstr *, Outline::Position> positions;
  const MachineInstr *current = nullptr;
  struct BlockInfo {
    mlir::Block *block;
    unsigned stretch;
    bool isLoopHeader = false;
  };
  llvm::DenseMap<const MachineBasicBlock *, BlockInfo> blocks;
  /// Where a PHI's predecessors leave its value, and where SI_ELSE keeps the lanes of its `if`.
  llvm::DenseMap<const MachineInstr *, Span> temporaries;
  const MachineBasicBlock *currentBlock = nullptr;
};

} // namespace lathe::gcn

#endif
