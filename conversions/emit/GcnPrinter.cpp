// The directives of an AMDGPU code object, and the modifiers that dialects/gcn/tables uses.

#include "conversions/emit/GcnPrinter.h"

#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"
#include "conversions/emit/DataPrinter.h"
#include "conversions/emit/GcnOccupancy.h"
#include "conversions/emit/GcnSummary.h"
#include "dialects/gcn/Encoding.h"
#include "dialects/mach/CodeSize.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

static constexpr unsigned kKernelAlignment = 256, kFunctionAlignment = 4;

namespace {

class GcnPrinter final : public lathe::AsmPrinter {
public:
  GcnPrinter(const Target &target, raw_ostream &out)
      : AsmPrinter(target, out, kFunctionAlignment, "s_branch"), chip(target) {}

private:
  std::unique_ptr<AsmPrinter> fork(raw_ostream &other) const override {
    return std::make_unique<GcnPrinter>(chip, other);
  }
  void summarize(mach::FuncOp func) override {
    FunctionUsage usage(func, chip);
    std::scoped_lock lock(aheadMutex);
    summaries.try_emplace(func, std::move(usage));
  }
  LogicalResult printModuleStart(ModuleOp module) override;
  LogicalResult printModuleEnd(ModuleOp module) override;
  unsigned getAlignment(mach::FuncOp func) const override {
    return getKernel(func) ? kKernelAlignment : kFunctionAlignment;
  }
  LogicalResult printFunctionStart(mach::FuncOp func) override;
  LogicalResult printFunctionData(mach::FuncOp func) override;
  LogicalResult printOther(Operation *op) override;
  void printRegister(mach::InstOp inst, mach::RegType type, StringRef modifier) override;
  void printField(mach::InstOp inst, const mach::FieldDesc &field, int32_t value,
                  StringRef modifier) override;
  void printOperand(mach::InstOp inst, unsigned index, StringRef modifier) override;
  void printSymbol(mach::SymbolOp symbol, StringRef modifier) override;
  bool printAsmOperand(Value value, StringRef modifier) override {
    return AsmPrinter::printAsmOperand(value, modifier == "r" ? "" : modifier);
  }
  StringRef getCommentMarker() const override { return ";"; }
  bool isAlwaysTaken(mach::InstOp branch) const override {
    return branch.is(Opcode::s_long_branch);
  }

  void printConstant(const mach::OperandDesc &desc, int64_t value);
  LogicalResult checkBranchRanges(mach::FuncOp func);

  const Target &chip;
  SmallVector<KernelInfo> kernels;
  FunctionUsages summaries;
  std::optional<ModuleUsage> usages;
};

} // namespace

LogicalResult GcnPrinter::printModuleStart(ModuleOp module) {
  uint64_t version = findModuleFlag(module, "amdhsa_code_object_version").value_or(600);
  if (version != 500 && version != 600)
    return emitError((*module.getOps<LLVM::ModuleFlagsOp>().begin()).getLoc(),
                     "only code object versions 5 and 6 are supported");
  out << "\t.amdgcn_target \"" << getFullTargetId(chip) << "\"\n"
      << "\t.amdhsa_code_object_version " << version / 100 << '\n';
  return success();
}

LogicalResult GcnPrinter::printModuleEnd(ModuleOp module) {
  // Instruction prefetch runs past the last kernel, and must find valid code: `s_nop 0`.
  if (chip.has(Feature::unified_register_file))
    out << "\t.text\n\t.p2alignl 6, 0xbf800000\n\t.fill 256, 4, 0xbf800000\n";
  if (failed(printData(module, /*isRelocated=*/true, *sections, out)))
    return failure();
  out << "\t.section \".note.GNU-stack\",\"\",@progbits\n";
  printMetadata(out, module, chip, kernels);
  return success();
}

LogicalResult GcnPrinter::checkBranchRanges(mach::FuncOp func) {
  if (func.getBody().hasOneBlock())
    return success();
  mach::CodeLayout layout(func, [&](mach::InstOp inst) { return getSizeInBytes(target, inst); });
  for (Block &block : func.getBody()) {
    if (auto branch = dyn_cast<mach::InstOp>(block.back()); branch && isAlwaysTaken(branch))
      continue;
    for (unsigned successor = 0; successor < block.getNumSuccessors(); ++successor)
      if (int64_t distance = layout.getDistance(&block, successor);
          !isWithinReach(distance, kBranchReach))
        return emitError(block.back().getLoc())
               << "this branch spans " << std::abs(distance)
               << " bytes, but can reach 128 KiB: run gcn-relax-branches";
  }
  return success();
}

LogicalResult GcnPrinter::printFunctionStart(mach::FuncOp func) {
  // A kernel waits for its callees.
  if (!getKernel(func) && func->getDiscardableAttr(mach::kMinOccupancyAttrName) &&
      failed(checkOccupancy(func, chip, FunctionUsage(func, chip))))
    return failure();
  return checkBranchRanges(func);
}

LogicalResult GcnPrinter::printFunctionData(mach::FuncOp func) {
  if (!getKernel(func)) {
    if (auto known = summaries.find(func); hasSummaries) {
      FunctionUsage own = known != summaries.end() ? known->second : FunctionUsage(func, chip);
      printSummary(func, summarizeUsage(func, chip, {func, own}));
    }
    return success();
  }
  if (!usages)
    usages.emplace(cast<ModuleOp>(func->getParentOp()), chip, summaries);
  FailureOr<Usage> usage = usages->getTotal(func);
  if (failed(usage) || failed(checkOccupancy(func, chip, *usage)))
    return failure();
  const KernelInfo &info = kernels.emplace_back(func, *usage);
  if (hasSummaries)
    printSummary(func, summarizeUsage(func, chip, info));
  out << "\t.section .rodata,\"a\",@progbits\n";
  printDescriptor(out, chip, info);
  return success();
}

LogicalResult GcnPrinter::printOther(Operation *op) {
  auto global = dyn_cast<LLVM::GlobalOp>(op);
  if (global && !llvm::AMDGPU::isFlatGlobalAddrSpace(global.getAddrSpace()))
    return global.emitError() << "a code object cannot hold data in address space "
                              << global.getAddrSpace();
  if (global && global.getThreadLocal_())
    return global.emitError("a code object cannot hold thread-local data");
  if (op->hasAttr(kIndirectAttrName))
    return op->emitError("a code object cannot hold an indirect function");
  return isData(op) ? success() : AsmPrinter::printOther(op);
}

void GcnPrinter::printRegister(mach::InstOp, mach::RegType type, StringRef modifier) {
  if (!modifier.empty())
    type = target.getType(target.getBank(type), 1, type.getFirst() + (modifier == "hi" ? 1 : 0));
  unsigned bank = target.getBank(type), first = type.getFirst();
  if (bank > Bank::agpr || (bank == Bank::sgpr && first + type.getUnits() > kNumSgprs)) {
    out << target.getRegisterName(type);
    return;
  }
  // The usual names, in a fraction of the time.
  auto printNumber = [&](unsigned number) {
    if (number >= 100)
      out << llvm::hexdigit(number / 100);
    if (number >= 10)
      out << llvm::hexdigit(number / 10 % 10);
    out << llvm::hexdigit(number % 10);
  };
  out << target.getBanks()[bank].name.front();
  if (type.getUnits() == 1)
    return printNumber(first);
  out << '[';
  printNumber(first);
  out << ':';
  printNumber(first + type.getUnits() - 1);
  out << ']';
}

void GcnPrinter::printField(mach::InstOp inst, const mach::FieldDesc &field, int32_t value,
                            StringRef modifier) {
  if (modifier.empty()) {
    AsmPrinter::printField(inst, field, value, modifier);
  } else if (modifier == "list") {
    out << '[';
    llvm::interleave(
        llvm::seq(llvm::bit_width<uint32_t>(field.max)), out,
        [&](int bit) { out << (value >> bit & 1); }, ",");
    out << ']';
  } else if (modifier == "dpp") {
    out << getDppSpelling(value);
  } else if (modifier == "upper") {
    out << field.keywords[value].upper();
  } else if (modifier == "omod") {
    StringRef keyword = field.keywords[value];
    out << keyword.drop_back() << ':' << keyword.back();
  } else {
    out << modifier;
  }
}

/// The modifier is the instruction's own relocation.
void GcnPrinter::printSymbol(mach::SymbolOp symbol, StringRef modifier) {
  printOperandName(symbol.getSymbol());
  for (StringRef relocation : {symbol.getRelocation(), modifier})
    if (!relocation.empty())
      out << '@' << relocation;
  if (auto offset = static_cast<int64_t>(symbol.getOffset()); offset != 0)
    out << (offset > 0 ? "+" : "") << offset;
}

void GcnPrinter::printConstant(const mach::OperandDesc &desc, int64_t value) {
  unsigned width = getConstantWidth(desc);
  if (desc.imm->min == 0)
    out << value;
  else if (StringRef spelling = getFloatSpelling(desc, value); !spelling.empty())
    out << spelling;
  else if (isInlineConstant(desc, value) || desc.imm->max < UINT16_MAX)
    out << llvm::SignExtend64(value, width);
  else
    out << llvm::format_hex(value & llvm::maskTrailingOnes<uint64_t>(width), 0);
}

void GcnPrinter::printOperand(mach::InstOp inst, unsigned index, StringRef modifier) {
  if (auto type = dyn_cast<mach::RegType>(inst->getOperand(index).getType());
      type && inst.getProperties().fields == decltype(mach::InstProperties::fields){})
    return printRegister(inst, type, modifier);
  bool isNegated = (inst.getField(Field::neg) >> index & 1) != 0;
  bool isAbsolute = (inst.getField(Field::abs) >> index & 1) != 0;
  bool isExtended = (inst.getField(Field::sext) >> index & 1) != 0;
  std::optional<int64_t> constant = mach::matchImm(inst->getOperand(index));
  if (isExtended)
    out << "sext(";
  // A minus sign before a constant would be part of the number.
  if (isNegated)
    out << (constant ? "neg(" : "-");
  if (isAbsolute)
    out << '|';
  if (constant)
    printConstant(target.getForm(inst).operands[index], *constant);
  else
    AsmPrinter::printOperand(inst, index, modifier);
  if (isAbsolute)
    out << '|';
  if (isExtended || (isNegated && constant))
    out << ')';
}

std::unique_ptr<lathe::AsmPrinter> lathe::createGcnPrinter(ModuleOp module, raw_ostream &out) {
  const Target *target = Target::require(module);
  return target ? std::make_unique<GcnPrinter>(*target, out) : nullptr;
}
