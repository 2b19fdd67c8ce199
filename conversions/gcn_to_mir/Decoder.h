// Reads machine code back into the opcodes that LLVM's code generator uses.

#ifndef LATHE_CONVERSIONS_GCN_TO_MIR_DECODER_H
#define LATHE_CONVERSIONS_GCN_TO_MIR_DECODER_H

#include "conversions/mir_to_gcn/Catalog.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

#include <map>

namespace lathe::gcn {

struct Relocation {
  llvm::StringRef symbol;
  /// Machine IR's name for its kind.
  llvm::StringRef flag;
  int64_t addend;
};

struct DecodedInst {
  /// Its operands are registers and numbers.
  llvm::MCInst inst;
  /// From the function's start.
  int64_t begin, end;
  /// What the literal stands for, if anything, and then the operand that it is.
  const Relocation *relocation;
  unsigned literal;
};

class Decoder {
public:
  explicit Decoder(mach::TargetAttr target);

  /// `code` lies at `start` in a section with these relocations.
  mlir::FailureOr<std::vector<DecodedInst>>
  decode(llvm::ArrayRef<uint8_t> code, uint64_t start,
         const std::map<uint64_t, Relocation> &relocations, mlir::Location loc) const;

  const llvm::MCRegisterInfo &getRegisters() const { return *registers; }
  const llvm::MCInstrDesc &getDesc(const llvm::MCInst &inst) const {
    return instructions->get(inst.getOpcode());
  }
  llvm::StringRef getName(const llvm::MCInst &inst) const {
    return instructions->getName(inst.getOpcode());
  }
  /// Whether SDWA leaves part of the result as it was, for which LLVM has no explicit operand.
  bool keepsRestOfResult(const llvm::MCInst &inst) const;

private:
  /// The number that LLVM calls `role`, or 0 if the instruction has none.
  int64_t getNumber(const llvm::MCInst &inst, llvm::StringRef role) const;
  bool disassemble(llvm::ArrayRef<uint8_t> code, llvm::MCInst &inst, uint64_t &size) const;
  llvm::MCInst makeAbstract(const llvm::MCInst &encoded) const;
  void normalizeOperands(llvm::MCInst &inst) const;

  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  std::optional<Catalog> catalog;
  /// For each opcode that has an encoding, the one that all generations of chips share.
  llvm::DenseMap<unsigned, unsigned> abstractOpcodes;
};

} // namespace lathe::gcn

#endif
