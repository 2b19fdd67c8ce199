#include "conversions/emit/ArmPrinter.h"
#include "conversions/emit/ArmModifiers.h"
#include "conversions/emit/ArmUnwind.h"
#include "conversions/emit/Attributes.h"
#include "conversions/emit/DataPrinter.h"
#include "conversions/emit/Object.h"
#include "dialects/a32/A32.h"
#include "dialects/arm/FrameUsage.h"
#include "dialects/arm/TargetInfo.h"
#include "dialects/mach/CodeSize.h"
#include "dialects/neon/Syntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using arm::Feature;
using mach::InstOp;

namespace {
/// The assembler's name for a feature.
struct Extension {
  Feature feature;
  StringLiteral name;
};

class ArmPrinter : public lathe::AsmPrinter {
public:
  ArmPrinter(const arm::TargetInfo &target, raw_ostream &out)
      : AsmPrinter(target, out, /*functionAlignment=*/4, "b"), arm(target), unwind(target, out) {}

private:
  std::unique_ptr<AsmPrinter> fork(raw_ostream &other) const override {
    return std::make_unique<ArmPrinter>(arm, other);
  }
  LogicalResult printModuleStart(ModuleOp module) override;
  LogicalResult printModuleEnd(ModuleOp module) override;
  LogicalResult printOther(Operation *op) override;
  LogicalResult printInstruction(InstOp inst) override;
  void printRegister(InstOp inst, mach::RegType type, StringRef modifier) override;
  void printImm(InstOp inst, int64_t value, StringRef modifier) override;
  void printSymbol(mach::SymbolOp symbol, StringRef modifier) override;
  void printField(InstOp inst, const mach::FieldDesc &field, int32_t value,
                  StringRef modifier) override;
  void printFunctionHead(mach::FuncOp func) override { unwind.startFunction(func); }
  void printAfter(Operation *op) override {
    if (auto assembly = dyn_cast<mach::InlineAsmOp>(op))
      placePool(assembly);
    unwind.pass(op);
    if (hasSummaries)
      noteRegisters(op);
  }
  LogicalResult printFunctionTail(mach::FuncOp func) override;
  void printFunctionEnd(mach::FuncOp func) override;
  void noteRegisters(Operation *op);
  bool printAsmOperand(Value value, StringRef modifier) override;
  void printPool() override { out << "\t.ltorg\n"; }
  void printAfterModuleAsm() override {
    printPool();
    out << (arm.isA64() ? "" : "\t.text\n\t.arm\n");
  }
  StringRef getCommentMarker() const override { return arm.isA64() ? "//" : "@"; }
  LogicalResult printTableBranch(mach::TableBranchOp branch);
  void placePool(mach::InlineAsmOp op);
  void printBuildAttributes(ModuleOp module);
  void printTargetChange(const mach::TargetInfo &next) override;
  void printExtensionsForInlineAsm(mach::TargetAttr attr);
  bool isCore(InstOp inst) const { return inst.getRow().table == &arm.core.table; }

  const arm::TargetInfo &arm;
  bool hasAssembly = false;
  arm::UnwindPrinter unwind;
  /// Whether constants can wait for the function's end. Empty until a statement has any.
  std::optional<bool> poolsAtEnd;
  unsigned numPools = 0;
  /// By bank, a bit for each unit that the function has named so far.
  std::array<uint64_t, 2> named = {};
};
} // namespace

/// The lowest architecture that has those of the features for which assemblers have no name.
static StringRef getArchitecture(const arm::TargetInfo &target) {
  constexpr Extension a64[] = {{Feature::fptoint, "armv8.5-a"},
                               {Feature::complxnum, "armv8.3-a"},
                               {Feature::a64, "armv8-a"}};
  constexpr Extension a32[] = {{Feature::bf16, "armv8.6-a"},     {Feature::i8mm, "armv8.6-a"},
                               {Feature::dotprod, "armv8.4-a"},  {Feature::complxnum, "armv8.3-a"},
                               {Feature::fullfp16, "armv8.2-a"}, {Feature::rdm, "armv8.1-a"},
                               {Feature::fp_armv8, "armv8-a"},   {Feature::aes, "armv8-a"},
                               {Feature::sha2, "armv8-a"},       {Feature::crc, "armv8-a"}};
  for (auto [feature, name] : target.isA64() ? ArrayRef(a64) : ArrayRef(a32))
    if (target.has(feature))
      return name;
  return "armv7-a";
}

static void printA64Features(raw_ostream &out, const arm::TargetInfo &target) {
  constexpr Extension extensions[] = {
      {Feature::crc, "crc"},       {Feature::aes, "aes"},         {Feature::sha2, "sha2"},
      {Feature::sha3, "sha3"},     {Feature::rdm, "rdma"},        {Feature::dotprod, "dotprod"},
      {Feature::fullfp16, "fp16"}, {Feature::fp16fml, "fp16fml"}, {Feature::bf16, "bf16"},
      {Feature::i8mm, "i8mm"},     {Feature::sm4, "sm4"},         {Feature::lse, "lse"}};
  out << "\t.arch " << getArchitecture(target);
  for (auto [feature, name] : extensions)
    if (target.has(feature))
      out << '+' << name;
  out << '\n';
}

static StringRef getFpuName(const arm::TargetInfo &target) {
  // With NEON, with 32 D registers, and with 16.
  constexpr std::pair<Feature, std::array<StringLiteral, 3>> units[] = {
      {Feature::fp_armv8, {"neon-fp-armv8", "fp-armv8", "fpv5-d16"}},
      {Feature::vfp4, {"neon-vfpv4", "vfpv4", "vfpv4-d16"}},
      {Feature::fp16, {"neon-fp16", "vfpv3-fp16", "vfpv3-d16-fp16"}},
      {Feature::vfp3, {"neon", "vfpv3", "vfpv3-d16"}}};
  for (const auto &[feature, names] : units)
    if (target.has(feature))
      return names[unsigned(!target.has(Feature::neon)) + unsigned(!target.has(Feature::d32))];
  return "softvfp";
}

static void printA32Features(raw_ostream &out, const arm::TargetInfo &target) {
  StringRef architecture = getArchitecture(target);
  out << "\t.arch " << architecture << "\n\t.fpu " << getFpuName(target) << '\n';
  auto enableIf = [&](bool isNeeded, StringRef name) {
    if (isNeeded)
      out << "\t.arch_extension " << name << '\n';
  };
  enableIf(architecture == "armv7-a" && target.has(Feature::hwdiv_arm), "idiv");
  enableIf(target.has(Feature::crc), "crc");
  enableIf(target.has(Feature::aes) || target.has(Feature::sha2), "crypto");
  enableIf(target.has(Feature::fullfp16), "fp16");
}

void ArmPrinter::printTargetChange(const mach::TargetInfo &next) {
  const auto &own = static_cast<const arm::TargetInfo &>(next);
  if (own.isA64())
    printA64Features(out, own);
  else
    printA32Features(out, own);
  if (hasAssembly)
    printExtensionsForInlineAsm(own.getAttr());
}

/// Linkers compare these between objects.
void ArmPrinter::printBuildAttributes(ModuleOp module) {
  auto print = [&](StringRef tag, uint64_t value) {
    if (value != 0)
      out << "\t.eabi_attribute Tag_" << tag << ", " << value << '\n';
  };
  print("CPU_unaligned_access", arm.subtarget.strictAlignment ? 0 : 1);
  print("ABI_PCS_R9_use", (arm.subtarget.reservedGprs >> 9 & 1) != 0 ? 3 : 0);
  print("ABI_PCS_GOT_use", arm.subtarget.positionIndependent ? 2 : 1);
  print("ABI_PCS_wchar_t", findModuleFlag(module, "wchar_size").value_or(0));
  print("ABI_FP_denormal", 1);
  // GNU ld compares the float ABIs only of objects that say that they use floats.
  print("ABI_FP_number_model", 3);
  print("ABI_FP_16bit_format", 1);
  print("ABI_align_needed", 1);
  print("ABI_align_preserved", 1);
  if (std::optional<uint64_t> bytes = findModuleFlag(module, "min_enum_size"))
    print("ABI_enum_size", *bytes == 1 ? 1 : 2);
  print("ABI_VFP_args", arm.subtarget.hardFloat ? 1 : 0);
}

/// The architecture's directive has switched off all that Lathe's own code has no use for.
void ArmPrinter::printExtensionsForInlineAsm(mach::TargetAttr attr) {
  // LLVM's name for a feature, and the assembler's.
  using Names = std::pair<StringRef, StringRef>;
  static constexpr Names kA64[] = {
      {"lse", "lse"},   {"rcpc", "rcpc"}, {"pauth", "pauth"}, {"flagm", "flagm"},
      {"sm4", "sm4"},   {"sve", "sve"},   {"sve2", "sve2"},   {"ras", "ras"},
      {"sb", "sb"},     {"ssbs", "ssbs"}, {"rand", "rng"},    {"mte", "memtag"},
      {"ls64", "ls64"}, {"mops", "mops"}, {"cssc", "cssc"},   {"predres", "predres"}};
  static constexpr Names kA32[] = {{"mp", "mp"}, {"trustzone", "sec"}, {"virtualization", "virt"}};
  llvm::StringSet<> enabled =
      getEnabledFeatures(llvm::Triple(attr.getTriple()), attr.getCpu(), attr.getFeatures());
  for (auto [feature, name] : arm.isA64() ? ArrayRef(kA64) : ArrayRef(kA32))
    if (enabled.contains(feature))
      out << "\t.arch_extension " << name << '\n';
}

LogicalResult ArmPrinter::printModuleStart(ModuleOp module) {
  hasAssembly = hasInlineAsm(module);
  printTargetChange(arm);
  if (!arm.isA64()) {
    out << "\t.syntax unified\n\t.arm\n";
    printBuildAttributes(module);
  }
  unwind.startModule(module);
  return success();
}

/// The constants of `ldr r0, =1234` must lie near it.
void ArmPrinter::placePool(mach::InlineAsmOp op) {
  if (!op->hasAttr(kPoolBytesAttrName))
    return;
  if (!poolsAtEnd) {
    mach::CodeLayout layout(op->getParentOfType<mach::FuncOp>(),
                            [&](InstOp inst) { return arm.getForm(inst).bytes; });
    poolsAtEnd = layout.getSize() < (arm.isA64() ? 1 << 20 : 1 << 12);
  }
  if (*poolsAtEnd)
    return;
  out << "\tb .Lpool" << numPools << '\n';
  printPool();
  out << ".Lpool" << numPools++ << ":\n";
}

LogicalResult ArmPrinter::printFunctionTail(mach::FuncOp func) {
  if (std::exchange(poolsAtEnd, std::nullopt).value_or(false))
    printPool();
  return success();
}

void ArmPrinter::noteRegisters(Operation *op) {
  auto note = [&](Type type) {
    auto reg = dyn_cast<mach::RegType>(type);
    if (unsigned bank = reg ? arm.getBank(reg) : named.size(); bank < named.size())
      named[bank] |= llvm::maskTrailingOnes<uint64_t>(reg.getUnits()) << reg.getFirst();
  };
  for (OpOperand &operand : op->getOpOperands())
    note(operand.get().getType());
  for (unsigned index = 0; index < op->getNumResults(); ++index)
    note(op->getResult(index).getType());
}

void ArmPrinter::printFunctionEnd(mach::FuncOp func) {
  unwind.endFunction();
  if (!hasSummaries)
    return;
  arm::FrameUsage frame = arm::FrameUsage::get(func);
  Summary summary;
  for (auto [units, bank, spilled] : llvm::zip(named, arm.getBanks(), frame.spilled)) {
    uint64_t registers = 0;
    for (unsigned unit : bank.order)
      registers |= (units >> unit & 1) << (unit / bank.unitsPerRegister);
    summary.registers.push_back({bank.name, static_cast<uint64_t>(llvm::popcount(registers))});
    summary.spilled.push_back({bank.name, static_cast<uint64_t>(spilled)});
  }
  named = {};
  summary.stackBytes = frame.bytes;
  summary.hasDynamicStack = frame.isDynamic;
  printSummary(func, summary);
}

bool ArmPrinter::printAsmOperand(Value value, StringRef modifier) {
  if (auto type = dyn_cast<mach::RegType>(value.getType()))
    return arm::printAsmRegister(out, arm, type, modifier);
  std::optional<int64_t> number = mach::matchImm(value);
  // The page of a symbol, and the rest of its address.
  if (!number && arm.isA64() && (modifier == "A" || modifier == "L")) {
    out << (modifier == "L" ? ":lo12:" : "");
    modifier = "";
  }
  return (number && arm::printAsmConstant(out, arm, *number, modifier)) ||
         AsmPrinter::printAsmOperand(value, modifier == "a" ? "c" : modifier);
}

LogicalResult ArmPrinter::printModuleEnd(ModuleOp module) {
  if (failed(printData(module, arm.getAttr().getRelocationModel() != "static", *sections, out)))
    return failure();
  unwind.endModule(module);
  out << "\t.section \".note.GNU-stack\",\"\",%progbits\n";
  return success();
}

LogicalResult ArmPrinter::printTableBranch(mach::TableBranchOp branch) {
  mach::RegType type = branch.getSelector().getType();
  std::optional<StringRef> table = branch.getTable();
  if (arm.getBank(type) != arm::Bank::gpr || table.has_value() != arm.isA64())
    return branch.emitOpError("needs a core register, and a table's name on AArch64 only");
  if (table) {
    out << "\tbr " << arm.getRegisterName(type) << '\n';
    printSymbolName(out, *table);
    out << ":\n";
  } else {
    // pc reads as the address of the first entry.
    out << "\tadd pc, pc, " << arm.getRegisterName(type) << ", lsl #2\n\tnop\n";
  }
  for (int32_t entry : branch.getEntries()) {
    out << (table ? "\t.long " : "\tb ");
    printLabel(branch->getSuccessor(entry));
    if (table) {
      out << '-';
      printSymbolName(out, *table);
    }
    out << '\n';
  }
  return success();
}

LogicalResult ArmPrinter::printOther(Operation *op) {
  if (auto branch = dyn_cast<mach::TableBranchOp>(op))
    return printTableBranch(branch);
  if (isa<mach::ReturnOp>(op)) {
    out << (arm.isA64() ? "\tret\n" : "\tbx lr\n");
    return success();
  }
  auto call = dyn_cast<mach::CallOp>(op);
  if (!call)
    return isData(op) ? success() : AsmPrinter::printOther(op);
  // The linker turns bl into blx for a Thumb callee.
  if (auto symbol = call.getCallee().getDefiningOp<mach::SymbolOp>()) {
    out << "\tbl ";
    printSymbol(symbol, "bare");
  } else if (auto type = dyn_cast<mach::RegType>(call.getCallee().getType())) {
    out << (arm.isA64() ? "\tblr " : "\tblx ") << arm.getRegisterName(type);
  } else {
    return call.emitOpError("needs a symbol or a register to call");
  }
  out << '\n';
  return success();
}

LogicalResult ArmPrinter::printInstruction(InstOp inst) {
  if (inst.is(a32::Opcode::it))
    return success();
  InstOp guard = a32::getGuard(inst);
  return printWithSuffix(
      inst, guard ? guard.getForm().fields.front().keywords[guard.getFields().front()] : "");
}

void ArmPrinter::printRegister(InstOp inst, mach::RegType type, StringRef modifier) {
  if (!isCore(inst) && (arm.getBank(type) == arm::Bank::vector || modifier == "writeback"))
    return neon::printRegister(out, arm, inst, type, modifier);
  // All but the 64-bit extensions read a W register.
  if (modifier == "extended")
    modifier = inst.getField(arm.core.fields.extend) % 4 == 3 ? "x" : "w";
  std::string name = arm.getRegisterName(type);
  if (arm.isA64() && (modifier == "w" || modifier == "d"))
    out << modifier << StringRef(name).drop_front(name == "sp" ? 0 : 1);
  else if (modifier == "pair" || modifier == "high")
    out << (modifier == "pair" ? name + ", " : "")
        << arm.getRegisterName(arm.getGpr(type.getFirst() + 1));
  else
    out << name;
}

void ArmPrinter::printImm(InstOp inst, int64_t value, StringRef modifier) {
  if (isCore(inst))
    out << '#' << value;
  else
    neon::printImm(out, inst, value, modifier);
}

void ArmPrinter::printSymbol(mach::SymbolOp symbol, StringRef modifier) {
  if (modifier != "bare")
    out << '#';
  if (!symbol.getRelocation().empty())
    out << ':' << symbol.getRelocation() << ':';
  AsmPrinter::printSymbol(symbol, modifier);
}

void ArmPrinter::printField(InstOp inst, const mach::FieldDesc &field, int32_t value,
                            StringRef modifier) {
  if (modifier.empty())
    return AsmPrinter::printField(inst, field, value, modifier);
  if (!isCore(inst))
    return neon::printField(out, inst, field, value, modifier);
  // Such a field only decides whether the text around it is printed.
  if (modifier == "silent")
    return;
  if (modifier == "inverse") {
    out << field.keywords[static_cast<unsigned>(arm::invert(static_cast<arm::Cond>(value)))];
  } else if (modifier == "saved") {
    out << "d8" << (value > 1 ? "-d" + std::to_string(7 + value) : "");
  } else {
    llvm::ListSeparator separator;
    for (int unit = 0; value >> unit != 0; ++unit)
      if ((value >> unit & 1) != 0)
        out << separator << arm.getRegisterName(arm.getGpr(unit));
  }
}

std::unique_ptr<lathe::AsmPrinter> lathe::createArmPrinter(ModuleOp module, raw_ostream &out) {
  const arm::TargetInfo *target = arm::TargetInfo::require(module);
  return target ? std::make_unique<ArmPrinter>(*target, out) : nullptr;
}
