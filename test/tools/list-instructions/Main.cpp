// Prints a function at stage `final` with samples of every instruction that a target has, so that
// a test can hand them all to the assembler:
//
//   list-instructions '#mach.target<a64, triple = "aarch64-linux-gnu">' | lathe-opt --emit=asm
//
// Each variant comes with plain registers, then with each operand in each of its other banks and at
// each end of its constants, with everything in each other bank of its result, and with each field
// at each end of its range. Samples that the verifier refuses are left out. Variants with none are
// named on standard error.

#include "dialects/mach/InstBuilder.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinOps.h"
#include "passes/pipelines/BackEnds.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace lathe::mach;

namespace {

/// How a sample differs from the plain one.
struct Change {
  int operand = -1;
  std::optional<unsigned> bank;
  std::optional<int64_t> constant;
  std::optional<FieldValue> field;
  /// With `bank`: every operand and result that can be is in it.
  bool isEverywhere = false;
};

class Sampler {
public:
  Sampler(FuncOp func, const TargetInfo &target) : target(target), builder(func, target) {
    builder.setInsertionPointToEnd(&func.front());
  }
  /// Returns whether any sample is valid.
  bool addVariant(FormRef variant, const Form &form);
  void finish();

private:
  bool addSample(FormRef variant, const Form &form, const Change &change);
  RegType takeRegister(const OperandDesc &desc, unsigned bank);
  SmallVector<int64_t> findConstants(const OperandDesc &desc) const;
  Block *addBlock() { return &builder.getFunction().getBody().emplaceBlock(); }

  const TargetInfo &target;
  InstBuilder builder;
  std::array<unsigned, kMaxBanks> nextUnits = {};
};

} // namespace

RegType Sampler::takeRegister(const OperandDesc &desc, unsigned bank) {
  if (desc.fixed >= 0 || target.getBanks()[bank].kind == BankInfo::Kind::Flag)
    return target.getType(bank, desc.units, std::max<int>(desc.fixed, 0));
  unsigned first = llvm::alignTo(nextUnits[bank], target.getAlignment(desc, bank));
  if (desc.limit != 0 && first + desc.units > static_cast<unsigned>(desc.limit))
    first = desc.limit - desc.units;
  nextUnits[bank] = std::max(nextUnits[bank], first + desc.units);
  return target.getType(bank, desc.units, static_cast<int>(first));
}

SmallVector<int64_t> Sampler::findConstants(const OperandDesc &desc) const {
  if (!desc.imm)
    return {};
  // The last two are 1.0 as a float and as a double.
  std::array<int64_t, 6> candidates = {desc.imm->min, desc.imm->max, 1,
                                       255,           0x3f800000,    0x3ff0000000000000};
  return llvm::filter_to_vector(candidates, [&](int64_t c) { return target.acceptsImm(desc, c); });
}

bool Sampler::addSample(FormRef variant, const Form &form, const Change &change) {
  nextUnits.fill(0);
  auto getBank = [&](const OperandDesc &desc, bool isChanged) -> unsigned {
    bool moves =
        change.bank && (isChanged || change.isEverywhere) && desc.acceptsBank(*change.bank);
    return moves ? *change.bank : desc.defaultBank;
  };
  SmallVector<Value> operands;
  for (auto [index, desc] : llvm::enumerate(form.operands)) {
    bool isChanged = change.operand == static_cast<int>(index);
    SmallVector<int64_t> constants = findConstants(desc);
    if (isChanged && change.constant)
      operands.push_back(builder.imm(*change.constant));
    else if (desc.banks != 0)
      operands.push_back(builder.physReg(takeRegister(desc, getBank(desc, isChanged))));
    else if (!constants.empty())
      operands.push_back(builder.imm(constants.back()));
    else
      operands.push_back(builder.symbol("samples"));
  }
  SmallVector<Type> results;
  for (const OperandDesc &desc : form.results)
    results.push_back(desc.tiedTo >= 0 ? operands[desc.tiedTo].getType()
                                       : takeRegister(desc, getBank(desc, false)));

  SmallVector<FieldValue, 1> fields;
  if (change.field)
    fields.push_back(*change.field);
  Block *next = form.has(Flag::IsBranch) || form.has(Flag::IsExit) ? addBlock() : nullptr;
  InstOp inst = form.has(Flag::IsBranch)
                    ? builder.branch(variant, operands, next, next, fields)
                    : builder.instWithTypes(variant, results, operands, fields);
  ScopedDiagnosticHandler silence(builder.getContext(), [](Diagnostic &) { return success(); });
  if (failed(verifyInstruction(inst, &target, Stage::Final))) {
    inst.erase();
    if (next)
      next->erase();
    return false;
  }
  if (next)
    builder.setInsertionPointToEnd(next);
  return true;
}

bool Sampler::addVariant(FormRef variant, const Form &form) {
  SmallVector<Change> changes(1);
  for (auto [index, desc] : llvm::enumerate(form.operands)) {
    for (unsigned bank = 0; bank < target.getBanks().size(); ++bank)
      if (desc.acceptsBank(bank) && bank != desc.defaultBank)
        changes.push_back({static_cast<int>(index), bank, {}, {}});
    for (int64_t constant : findConstants(desc))
      changes.push_back({static_cast<int>(index), {}, constant, {}});
  }
  for (unsigned bank = 0; !form.results.empty() && bank < target.getBanks().size(); ++bank)
    if (form.results.front().acceptsBank(bank) && bank != form.results.front().defaultBank)
      changes.push_back({-1, bank, {}, {}, /*isEverywhere=*/true});
  for (const FieldDesc &field : form.fields)
    for (int32_t value : {field.min, field.max})
      if (value != field.defaultValue && field.accepts(value))
        changes.push_back({-1, {}, {}, FieldValue(field.id, value)});
  return llvm::count_if(changes, [&](const Change &c) { return addSample(variant, form, c); }) != 0;
}

void Sampler::finish() {
  Block *last = addBlock();
  BranchOp::create(builder, builder.getLoc(), ValueRange(), last);
  builder.setInsertionPointToEnd(last);
  BranchOp::create(builder, builder.getLoc(), ValueRange(), last);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  llvm::cl::opt<std::string> targetText(llvm::cl::Positional, llvm::cl::Required,
                                        llvm::cl::desc("<#mach.target>"));
  llvm::cl::ParseCommandLineOptions(argc, argv);
  DialectRegistry registry;
  lathe::registerMachineDialects(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();

  OpBuilder builder(&context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  Attribute attr = parseAttribute(targetText, &context);
  if (attr)
    (*module)->setAttr(kTargetAttrName, attr);
  const TargetInfo *target = TargetInfo::require(*module);
  if (!target)
    return 1;
  builder.setInsertionPointToEnd(module->getBody());
  auto func = FuncOp::create(builder, module->getLoc(), "samples", builder.getFunctionType({}, {}));
  func.setStage(Stage::Final);

  Sampler sampler(func, *target);
  for (RegisteredOperationName name : context.getRegisteredOperations()) {
    if (name.getOpPropertyByteSize() != sizeof(InstProperties) ||
        !llvm::is_contained({"gcn", "neon", "a32", "a64"}, name.getDialectNamespace()))
      continue;
    const Row &row = *static_cast<const Row *>(name.getTypeID().getAsOpaquePointer());
    for (const Form &first : row.forms) {
      const Form *form = target->findForm({&row, &first});
      if (target->usesTable(*row.table) && form && row.findVariant(first.variantId) == &first &&
          !sampler.addVariant({&row, &first}, *form))
        llvm::errs() << "no sample of " << row.name << ' ' << first.variant << '\n';
    }
  }
  sampler.finish();
  module->print(llvm::outs());
  return 0;
}
