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

bool Decoder::disassemble(ArrayRef<uint8_t> code, MCInst &inst, uint64_t &size) const {
  auto run = [&](ArrayRef<uint8_t> bytes) {
    return disassembler->getInstruction(inst, size, bytes, 0, nulls()) != MCDisassembler::Fail;
  };
  // The disassembler takes the constant of v_madmk_f16 and v_madak_f16 for the number of a source,
  // and crashes on some. So it is shown another.
  constexpr unsigned kMadmk = 0x24, kMadak = 0x25;
  unsigned opcode = code.size() < 8 ? 0 : code[3] >> 1;
  if (opcode != kMadmk && opcode != kMadak)
    return run(code);
  if (!run({code[0], code[1], code[2], code[3], 1, 0, 0, 0}))
    return false;
  inst.getOperand(opcode == kMadmk ? 2 : 3) = MCOperand::createImm(code[4] | code[5] << 8);
  return true;
}

/// The disassembler leaves out, or repeats, some of the operands that have no bits of their own.
static MCInst fitOperands(const MCInst &decoded, const MCInstrDesc &desc) {
  MCInst inst;
  inst.setOpcode(desc.getOpcode());
  const MCOperand *next = decoded.begin();
  for (const MCOperandInfo &info : desc.operands()) {
    bool isRegister = next != decoded.end() && next->isReg();
    bool isNumber = next != decoded.end() && !next->isReg();
    bool wantsNumber = info.RegClass < 0;
    bool wantsRegister = !wantsNumber && info.OperandType == MCOI::OPERAND_REGISTER;
    if (isRegister ? !wantsNumber : isNumber && !wantsRegister)
      inst.addOperand(*next++);
    else
      inst.addOperand(wantsNumber ? MCOperand::createImm(0) : inst.getOperand(0));
  }
  return inst;
}

/// Makes the operands what the code generator would have for them.
void Decoder::normalizeOperands(MCInst &inst) const {
  StringRef name = getName(inst);
  bool endsInSigned = name.starts_with("S_SETREG") || name == "S_CALL_B64" ||
                      (name.starts_with("S_") && name.contains("K_") && name.ends_with("_I32"));
  bool hasSignedOffset = name.starts_with("GLOBAL_") || name.starts_with("SCRATCH_");
  for (auto [info, operand] : zip(getDesc(inst).operands(), inst)) {
    if (int64_t value = 0; operand.isExpr() && operand.getExpr()->evaluateAsAbsolute(value))
      operand = MCOperand::createImm(value);
    if (operand.isImm() && endsInSigned && &operand + 1 == inst.end())
      operand.setImm(SignExtend64<16>(operand.getImm()));
    if (operand.isImm() && hasSignedOffset &&
        catalog->getRole(inst.getOpcode(), &operand - inst.begin()) == "offset")
      operand.setImm(SignExtend64<13>(operand.getImm()));
    if (!operand.isReg())
      continue;
    operand.setReg(AMDGPU::mc2PseudoReg(operand.getReg()));
    // A value that must be in an even register counts as a pair.
    if (!name.starts_with("DS_GWS_"))
      continue;
    const MCRegisterClass &allowed = registers->getRegClass(
        instructions->getOpRegClassID(info, subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo)));
    for (MCPhysReg whole : registers->superregs_inclusive(operand.getReg()))
      if (allowed.contains(whole))
        operand.setReg(whole);
  }
}

MCInst Decoder::makeAbstract(const MCInst &encoded) const {
  unsigned opcode = abstractOpcodes.lookup_or(encoded.getOpcode(), encoded.getOpcode());
  MCInst inst = fitOperands(encoded, instructions->get(opcode));
  // Only older chips check addresses in LDS against M0.
  if (StringRef name = getName(inst); name.starts_with("DS_") && getNumber(inst, "gds") == 0)
    inst.setOpcode(catalog->findOpcode((name + "_gfx9").str()).value_or(opcode));
  return inst;
}

mlir::FailureOr<std::vector<DecodedInst>>
Decoder::decode(ArrayRef<uint8_t> code, uint64_t start,
                const std::map<uint64_t, Relocation> &relocations, mlir::Location loc) const {
  std::vector<DecodedInst> list;
  for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
    MCInst inst;
    if (!disassemble(code.drop_front(at), inst, size))
      return mlir::emitError(loc) << "cannot export the data at byte " << at << " of this function";
    inst = makeAbstract(inst);
    // A relocated literal is 0, which the disassembler marks to tell it from the inline constant.
    const MCOperand *literal = find_if(inst, [](const MCOperand &x) { return x.isExpr(); });
    unsigned index = literal != inst.end() ? literal - inst.begin() : inst.getNumOperands() - 1;
    normalizeOperands(inst);
    auto next = relocations.lower_bound(start + at);
    bool isRelocated = next != relocations.end() && next->first < start + at + size;
    if (any_of(inst, [](const MCOperand &x) { return !x.isReg() && !x.isImm(); }) ||
        (isRelocated && getDesc(inst).isCall()))
      return mlir::emitError(loc) << "machine IR has no form for the " << getName(inst)
                                  << " at byte " << at << " of this function";
    list.push_back({inst, static_cast<int64_t>(at), static_cast<int64_t>(at + size),
                    isRelocated ? &next->second : nullptr, index});
  }
  return list;
}
