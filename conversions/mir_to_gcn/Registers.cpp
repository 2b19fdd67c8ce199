// Reads and writes the operands of machine instructions.

#include "conversions/mir_to_gcn/FunctionImporter.h"

#include "dialects/gcn/Moves.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static constexpr unsigned kUnitBits = 32;

std::optional<Span> FunctionImporter::findPhysical(StringRef name) const {
  const std::pair<StringLiteral, Span> named[] = {{"vcc", files[Bank::sgpr].slice(kVcc, 2)},
                                                  {"vcc_lo", files[Bank::sgpr].slice(kVcc, 1)},
                                                  {"vcc_hi", files[Bank::sgpr].slice(kVcc + 1, 1)},
                                                  {"scc", files[Bank::scc]},
                                                  {"m0", files[Bank::m0]},
                                                  {"private_rsrc_reg", scratchDescriptor}};
  for (auto [spelling, span] : named)
    if (name.equals_insensitive(spelling))
      return span;
  // A tuple lists its members, as in sgpr4_sgpr5.
  for (unsigned bank : {Bank::sgpr, Bank::vgpr, Bank::agpr}) {
    StringRef rest = name;
    unsigned first = 0;
    if (!rest.consume_front_insensitive(table.banks[bank]) || rest.consumeInteger(10, first) ||
        rest.contains_insensitive("_lo16") || rest.contains_insensitive("_hi16"))
      continue;
    unsigned units = rest.count('_') + 1;
    if (first + units <= (bank == Bank::sgpr ? kNumSgprs : kNumVgprs))
      return files[bank].slice(first, units);
  }
  return std::nullopt;
}

/// A class that holds both VGPRs and AGPRs becomes VGPRs.
static std::optional<unsigned> getBankOfClass(StringRef name) {
  constexpr std::pair<StringLiteral, unsigned> kPrefixes[] = {
      {"SReg_", Bank::sgpr}, {"SGPR_", Bank::sgpr}, {"CCR_SGPR_", Bank::sgpr},
      {"VReg_", Bank::vgpr}, {"VGPR_", Bank::vgpr}, {"AV_", Bank::vgpr},
      {"AReg_", Bank::agpr}, {"AGPR_", Bank::agpr}};
  for (auto [prefix, bank] : kPrefixes)
    if (name.starts_with(prefix))
      return bank;
  return std::nullopt;
}

std::optional<Span> FunctionImporter::findSpan(llvm::Register reg, unsigned subRegister) {
  if (!reg.isVirtual())
    return reg ? findPhysical(registerInfo.getName(reg)) : std::nullopt;
  if (!virtuals.contains(reg)) {
    const llvm::TargetRegisterClass *type = source.getRegInfo().getRegClassOrNull(reg);
    std::optional<unsigned> bank =
        type ? getBankOfClass(registerInfo.getRegClassName(type)) : std::nullopt;
    unsigned bits = bank ? registerInfo.getRegSizeInBits(*type).getFixedValue() : 1;
    if (bits % kUnitBits != 0)
      return std::nullopt;
    virtuals[reg] = variables.add(*bank, bits / kUnitBits);
  }
  Span whole = virtuals.at(reg);
  if (subRegister == 0)
    return whole;
  unsigned offset = registerInfo.getSubRegIdxOffset(subRegister);
  unsigned bits = registerInfo.getSubRegIdxSize(subRegister);
  if (bits % kUnitBits != 0 || offset + bits > whole.units * kUnitBits)
    return std::nullopt;
  return whole.slice(offset / kUnitBits, bits / kUnitBits);
}

Span FunctionImporter::getSpan(const MachineOperand &operand) {
  if (std::optional<Span> span = findSpan(operand.getReg(), operand.getSubReg()))
    return *span;
  std::string name;
  llvm::raw_string_ostream(name) << llvm::printReg(operand.getReg(), &registerInfo,
                                                   operand.getSubReg(), &source.getRegInfo());
  refuse(name + (operand.getReg().isVirtual() ? " is not of whole SGPRs, VGPRs or AGPRs"
                                              : " is not supported"));
  return files[Bank::m0];
}

StringRef FunctionImporter::getPhysicalName(const MachineOperand &operand) const {
  return operand.isReg() && operand.getReg().isPhysical() ? registerInfo.getName(operand.getReg())
                                                          : "";
}

mach::RegType FunctionImporter::getPlace(Span span) const {
  return target.getType(span.bank, span.units,
                        static_cast<int>(span.first - files[span.bank].first));
}

mach::RegType FunctionImporter::getExecType(const MachineOperand &operand) const {
  StringRef name = getPhysicalName(operand);
  if (!name.consume_front("EXEC") || name.ends_with("16"))
    return {};
  return target.getType(Bank::sgpr, name.empty() ? 2 : 1, kExec + (name == "_HI" ? 1 : 0));
}

Value FunctionImporter::readSymbol(const MachineOperand &operand, bool keepsFlags) {
  const llvm::GlobalValue *global = operand.getGlobal();
  if (global->getAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS) {
    // A variable of no size starts where the others end.
    if (std::optional<llvm::ConstantRange> span = global->getAbsoluteSymbolRange())
      return builder.imm(span->getLower().getSExtValue() + operand.getOffset());
    if (!global->getDataLayout().getTypeAllocSize(global->getValueType()).isZero())
      refuse("the LDS variable '" + global->getName() + "' has no address yet");
    return builder.imm(ldsSize + operand.getOffset());
  }
  // The assembler's word for amdgpu-gotprel32-lo is gotpcrel32@lo.
  std::string relocation;
  for (auto [flag, name] : info.getSerializableDirectMachineOperandTargetFlags()) {
    if (flag != operand.getTargetFlags() || !keepsFlags)
      continue;
    auto [kind, half] = StringRef(name).split('-').second.split('-');
    relocation = kind.consume_front("gotprel") ? "gotpcrel" : "";
    relocation += (kind + (half.empty() ? "" : "@") + half).str();
  }
  return builder.symbol(global->getName(), operand.getOffset(), relocation);
}

Value FunctionImporter::read(const MachineOperand &operand) {
  if (operand.isImm())
    return builder.imm(operand.getImm());
  if (operand.isGlobal())
    return readSymbol(operand);
  if (operand.isFI() && frameOffsets.contains(operand.getIndex()))
    return builder.imm(frameOffsets.at(operand.getIndex()));
  if (!operand.isReg()) {
    refuse("operand " + Twine(operand.getOperandNo()) + " is of a kind that is not supported");
    return builder.imm(0);
  }
  if (mach::RegType type = getExecType(operand))
    return builder.physReg(type);
  for (auto [name, variant] : {std::pair("SRC_SHARED_BASE", Variant::shared_base),
                               std::pair("SRC_PRIVATE_BASE", Variant::private_base)})
    if (getPhysicalName(operand) == name)
      return builder.value({Opcode::s_mov_b64, variant}, {});
  Span span = getSpan(operand);
  return operand.isUndef() ? variables.getUndef(span.bank, span.units) : variables.read(span);
}

/// Looks through a register whose only definition moves a constant.
std::optional<int64_t> FunctionImporter::findConstant(const MachineOperand &operand) const {
  if (operand.isImm())
    return operand.getImm();
  if (!operand.isReg() || !operand.getReg().isVirtual() || operand.getSubReg() != 0)
    return std::nullopt;
  const MachineInstr *definition = source.getRegInfo().getUniqueVRegDef(operand.getReg());
  if (!definition || getName(*definition) != "S_MOV_B32" || !definition->getOperand(1).isImm())
    return std::nullopt;
  return definition->getOperand(1).getImm();
}

Value FunctionImporter::convert(Value value, unsigned bank, unsigned units) {
  if (hasFailed() || value.getDefiningOp<mach::UndefOp>())
    return variables.getUndef(bank, units);
  auto type = dyn_cast<mach::RegType>(value.getType());
  unsigned from = type ? target.getBank(type) : unsigned(Bank::sgpr);
  unsigned size = type ? type.getUnits() : units;
  if (type && (from == Bank::scc) != (bank == Bank::scc) && size <= 2 && units <= 2) {
    if (from == Bank::scc)
      return convert(builder.value(units == 1 ? Opcode::s_cselect_b32 : Opcode::s_cselect_b64,
                                   {builder.imm(1), builder.imm(0), value}),
                     bank, units);
    return builder.value(size == 1 ? Opcode::s_cmp_lg_u32 : Opcode::s_cmp_lg_u64,
                         {convert(value, Bank::sgpr, size), builder.imm(0)});
  }
  if (size != units || (!type && !mach::matchImm(value) && units != 1)) {
    refuse("an operand has " + Twine(size) + " registers where " + Twine(units) + " are needed");
    return variables.getUndef(bank, units);
  }
  if (type && target.isReserved(type))
    value = builder.value(units == 1 ? Opcode::s_mov_b32 : Opcode::s_mov_b64, value);
  if (type && from == bank)
    return value;
  if (from == Bank::m0)
    return convert(target.buildFlagSave(builder, value), bank, units);
  if (bank == Bank::m0 || bank == Bank::scc)
    return target.buildFlagRestore(builder, type ? convert(value, Bank::sgpr, 1) : value, bank);
  return gcn::moveTo(builder, value, bank, units);
}

void FunctionImporter::writeExec(function_ref<Operation *()> build) {
  variables.split();
  variables.noteMaskWrite(build());
  variables.split();
}

void FunctionImporter::write(const MachineOperand &operand, Value value, bool allLanes) {
  if (mach::RegType type = getExecType(operand)) {
    if (value.getType() == type && !value.getDefiningOp<mach::PhysRegOp>())
      return;
    Span temporary = variables.add(Bank::sgpr, type.getUnits());
    variables.write(temporary, convert(value, Bank::sgpr, type.getUnits()));
    return writeExec([&] {
      return builder.instWithTypes(type.getUnits() == 1 ? Opcode::s_mov_b32 : Opcode::s_mov_b64,
                                   type, variables.read(temporary));
    });
  }
  Span span = getSpan(operand);
  value = convert(value, span.bank, span.units);
  if (operand.isUndef() && operand.getSubReg() != 0 && !hasFailed()) {
    Span whole = virtuals.at(operand.getReg());
    variables.write(whole, variables.getUndef(whole.bank, whole.units));
  }
  if (allLanes)
    variables.writeWhole(span, value);
  else
    variables.write(span, value);
}
