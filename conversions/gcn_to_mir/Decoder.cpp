#include "conversions/gcn_to_mir/Decoder.h"

#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

// LLVM installs no header for these.
namespace llvm::AMDGPU {
int getMCOpcode(uint16_t opcode, unsigned encodingFamily);
MCRegister mc2PseudoReg(MCRegister reg);
} // namespace llvm::AMDGPU

using namespace llvm;
using namespace lathe;
using namespace lathe::gcn;

/// More than LLVM has. It finds no opcode in the others.
static constexpr unsigned kEncodingFamilies = 24;

Decoder::Decoder(mach::TargetAttr target) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  Triple triple(Triple::normalize(target.getTriple()));
  std::string problem;
  const llvm::Target *machine = TargetRegistry::lookupTarget(triple, problem);
  registers.reset(machine->createMCRegInfo(triple));
  syntax.reset(machine->createMCAsmInfo(*registers, triple, MCTargetOptions()));
  subtarget.reset(machine->createMCSubtargetInfo(triple, target.getCpu(), target.getFeatures()));
  instructions.reset(machine->createMCInstrInfo());
  context = std::make_unique<MCContext>(triple, syntax.get(), registers.get(), subtarget.get());
  disassembler.reset(machine->createMCDisassembler(*subtarget, *context));
  catalog.emplace(*instructions);

  // Of several opcodes with one encoding, the first has the fewest suffixes.
  for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); ++opcode)
    for (unsigned family = 0; instructions->get(opcode).isPseudo() && family < kEncodingFamilies;
         ++family)
      if (int encoded = AMDGPU::getMCOpcode(opcode, family); encoded >= 0)
        abstractOpcodes.try_emplace(encoded, opcode);
}

int64_t Decoder::getNumber(const MCInst &inst, StringRef role) const {
  for (auto [index, operand] : enumerate(inst))
    if (operand.isImm() && catalog->getRole(inst.getOpcode(), index) == role)
      return operand.getImm();
  return 0;
}

bool Decoder::keepsRestOfResult(const MCInst &inst) const {
  constexpr int64_t kPreserve = 2;
  return getNumber(inst, "dst_unused") == kPreserve;
}

bool Decoder::makeAbstract(MCInst &inst) const {
  inst.setOpcode(abstractOpcodes.lookup_or(inst.getOpcode(), inst.getOpcode()));
  // Only older chips check addresses in LDS against M0.
  if (StringRef name = getName(inst); name.starts_with("DS_") && getNumber(inst, "gds") == 0)
    inst.setOpcode(catalog->findOpcode((name + "_gfx9").str()).value_or(inst.getOpcode()));
  for (MCOperand &operand : inst) {
    if (operand.isReg())
      operand.setReg(AMDGPU::mc2PseudoReg(operand.getReg()));
    else if (int64_t value = 0; operand.isExpr() && operand.getExpr()->evaluateAsAbsolute(value))
      operand = MCOperand::createImm(value);
    else if (!operand.isImm())
      return false;
  }
  return inst.getNumOperands() == getDesc(inst).getNumOperands();
}

mlir::FailureOr<std::vector<DecodedInst>>
Decoder::decode(ArrayRef<uint8_t> code, uint64_t start,
                const std::map<uint64_t, Relocation> &relocations, mlir::Location loc) const {
  std::vector<DecodedInst> list;
  for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
    MCInst inst;
    if (disassembler->getInstruction(inst, size, code.drop_front(at), at, nulls()) ==
        MCDisassembler::Fail)
      return mlir::emitError(loc) << "cannot export the data at byte " << at << " of this function";
    DecodedInst &decoded = list.emplace_back(
        DecodedInst{inst, static_cast<int64_t>(at), static_cast<int64_t>(at + size)});
    if (!makeAbstract(decoded.inst))
      return mlir::emitError(loc) << "machine IR has no form for the " << getName(inst)
                                  << " at byte " << at << " of this function";
    auto next = relocations.lower_bound(start + at);
    if (next == relocations.end() || next->first >= start + at + size)
      continue;
    // A relocated literal is 0, which the disassembler marks to tell it from the inline constant.
    const MCOperand *literal = find_if(inst, [](const MCOperand &x) { return x.isExpr(); });
    decoded.relocation = &next->second;
    decoded.literal = literal != inst.end() ? literal - inst.begin() : inst.getNumOperands() - 1;
  }
  return list;
}
