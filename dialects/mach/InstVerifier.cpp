// Checks an instruction against its row.

#include "dialects/mach/TargetInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace lathe::mach;

namespace {
/// Each check returns what is wrong, or nothing.
class FormChecker {
public:
  FormChecker(InstOp inst, const Form &form, const TargetInfo *target, Stage stage)
      : inst(inst), form(form), target(target), stage(stage) {}

  std::string check();

private:
  std::string checkCounts();
  std::string checkValue(const OperandDesc &desc, Value value);
  std::string checkImm(const OperandDesc &desc, int64_t value) const;
  std::string checkPlace(const OperandDesc &desc, RegType type, unsigned bank) const;
  std::string checkOverlaps(const OperandDesc &desc, OpResult result);
  std::string describe(const OperandDesc &desc);

  InstOp inst;
  const Form &form;
  const TargetInfo *target;
  Stage stage;
};
} // namespace

static std::string describeRange(int64_t min, int64_t max, int64_t multiple) {
  std::string text = llvm::formatv("from {0} to {1}", min, max);
  return multiple == 1 ? text : llvm::formatv("a multiple of {0} {1}", multiple, text).str();
}

std::string FormChecker::describe(const OperandDesc &desc) {
  SmallVector<std::string> choices;
  for (auto [index, bank] : llvm::enumerate(inst.getRow().table->banks))
    if (desc.acceptsBank(index))
      choices.push_back(llvm::formatv("{0} x {1}", bank, unsigned(desc.units)));
  if (desc.imm)
    choices.push_back("a constant");
  return llvm::join(choices, " or ");
}

std::string FormChecker::checkCounts() {
  std::array<int32_t, 2> forwarded = inst.getProperties().successorOperands;
  int64_t sources = int64_t(inst->getNumOperands()) - forwarded[0] - forwarded[1] -
                    inst.getProperties().implicitUses;
  if (sources != static_cast<int64_t>(form.operands.size()))
    return llvm::formatv("takes {0} operands, not {1}", form.operands.size(), sources);
  size_t implicitDefs = inst.getProperties().implicitDefs;
  if (implicitDefs != 0 && inst->getNumResults() != form.results.size() + implicitDefs)
    return llvm::formatv("must have all its {0} results before the implicit ones",
                         form.results.size());
  size_t results = inst->getNumResults() - implicitDefs;
  bool omitsLast = results + 1 == form.results.size() && form.results.back().optional;
  if (results != form.results.size() && !omitsLast)
    return llvm::formatv("has {0} results, not {1}", form.results.size(), results);
  unsigned successors = form.has(Flag::IsBranch) ? 2 : 0;
  if (inst->getNumSuccessors() != successors)
    return llvm::formatv("has {0} successors, not {1}", successors, inst->getNumSuccessors());
  if (!llvm::all_of(inst.getImplicitUses().getTypes(), llvm::IsaPred<RegType>) ||
      !llvm::all_of(inst.getImplicitDefs().getTypes(), llvm::IsaPred<RegType>))
    return "can have only registers as implicit operands and results";
  return {};
}

std::string FormChecker::checkImm(const OperandDesc &desc, int64_t value) const {
  const ImmDesc &imm = *desc.imm;
  if (!imm.isInRange(value))
    return llvm::formatv("must be {0}, not {1}", describeRange(imm.min, imm.max, imm.multiple),
                         value);
  if (target && !target->acceptsImm(desc, value))
    return llvm::formatv("cannot encode {0}: it takes '{1}' constants", value, imm.rule);
  return {};
}

std::string FormChecker::checkPlace(const OperandDesc &desc, RegType type, unsigned bank) const {
  std::string name = target->getRegisterName(type);
  if (desc.fixed >= 0 && type.getFirst() != desc.fixed)
    return llvm::formatv("must be {0}, not {1}",
                         target->getRegisterName(target->getType(bank, desc.units, desc.fixed)),
                         name);
  unsigned alignment = target->getAlignment(desc, bank);
  if (type.getFirst() % alignment != 0)
    return llvm::formatv("must start at a multiple of {0} units, not at {1}", alignment,
                         type.getFirst());
  if (desc.limit != 0 && type.getFirst() + desc.units > desc.limit)
    return llvm::formatv("must lie below unit {0}, not at {1}", desc.limit, type.getFirst());
  return {};
}

std::string FormChecker::checkValue(const OperandDesc &desc, Value value) {
  if (isa<ImmType>(value.getType())) {
    if (!desc.imm)
      return llvm::formatv("must be {0}, not a constant", describe(desc));
    std::optional<int64_t> number = matchImm(value);
    return number ? checkImm(desc, *number) : "";
  }
  auto type = dyn_cast<RegType>(value.getType());
  if (!type)
    return llvm::formatv("must be {0}, not {1}", describe(desc), value.getType());
  ArrayRef<StringLiteral> banks = inst.getRow().table->banks;
  unsigned bank = llvm::find(banks, type.getBank().getValue()) - banks.begin();
  if (bank == banks.size() || !desc.acceptsBank(bank) || type.getUnits() != desc.units)
    return llvm::formatv("must be {0}, not {1} x {2}", describe(desc), type.getBank().getValue(),
                         type.getUnits());
  // Before allocation an operand may still be copied to a better place, but a pinned result not.
  bool isFinal = stage != Stage::Virtual || value.getDefiningOp() == inst;
  return target && isFinal && type.isAssigned() ? checkPlace(desc, type, bank) : "";
}

std::string FormChecker::checkOverlaps(const OperandDesc &desc, OpResult result) {
  RegType type = getRegType(result);
  // A load keeps off its address for the sake of replays, which other authors' code need not mind.
  bool isEarly = desc.earlyClobber && (stage != Stage::Final || !form.has(Flag::MayLoad));
  for (auto [index, source] : llvm::enumerate(inst.getSources())) {
    auto sourceType = dyn_cast<RegType>(source.getType());
    StringRef name = form.operands[index].name;
    if (desc.tiedTo == static_cast<int>(index)) {
      if (sourceType != type)
        return llvm::formatv("must be in the registers of operand '{0}'", name);
    } else if (isEarly && sourceType && type.overlaps(sourceType)) {
      return llvm::formatv("must not overlap operand '{0}'", name);
    }
  }
  for (OpResult other : inst->getResults().take_front(result.getResultNumber()))
    if (type.overlaps(getRegType(other)))
      return llvm::formatv("must not overlap result '{0}'",
                           form.results[other.getResultNumber()].name);
  return {};
}

std::string FormChecker::check() {
  std::string problem = checkCounts();
  if (!problem.empty())
    return problem;
  for (auto [desc, source] : llvm::zip(form.operands, inst.getSources()))
    if (problem = checkValue(desc, source); !problem.empty())
      return llvm::formatv("operand '{0}' {1}", desc.name, problem);
  for (auto [desc, result] : llvm::zip(form.results, inst->getResults())) {
    problem = isa<ImmType>(result.getType()) ? "must be a register" : checkValue(desc, result);
    if (problem.empty() && stage != Stage::Virtual)
      problem = checkOverlaps(desc, result);
    if (!problem.empty())
      return llvm::formatv("result '{0}' {1}", desc.name, problem);
  }
  for (auto [field, value] : llvm::zip(form.fields, inst.getFields()))
    if (!field.accepts(value))
      return llvm::formatv("field '{0}' must be {1}, not {2}", field.name,
                           describeRange(field.min, field.max, field.multiple), value);
  if (inst.getAccess() != Access::Plain && !form.has(Flag::MayLoad) && !form.has(Flag::MayStore))
    return "accesses no memory, so it cannot be volatile or invariant";
  if (inst.getObject() != 0 && !form.has(Flag::MayLoad) && !form.has(Flag::MayStore))
    return "accesses no memory, so it cannot name an object";
  return {};
}

InFlightDiagnostic lathe::mach::reportMissingFeatures(Location loc, FormRef variant,
                                                      const TargetInfo &target) {
  uint64_t missing = ~uint64_t(0);
  // Of two that lack as much, the form that also needs more of what the chip has is meant for it.
  std::pair<int, int> best = {INT_MAX, 0};
  for (const Form *form = variant.form; form; form = form->hasAlternative ? form + 1 : nullptr) {
    uint64_t lacks = form->needs & ~target.getFeatures();
    if (std::pair distance(llvm::popcount(lacks), -llvm::popcount(form->needs)); distance < best) {
      best = distance;
      missing = lacks;
    }
  }
  SmallVector<StringRef> names;
  for (auto [index, name] : llvm::enumerate(variant.row->table->features))
    if ((missing >> index & 1) != 0)
      names.push_back(name);
  TargetAttr attr = target.getAttr();
  StringRef keyword = variant.form->variant;
  return emitError(loc) << "'" << variant.row->name << (keyword.empty() ? "" : " ") << keyword
                        << "' does not exist on "
                        << (attr.getCpu().empty() ? attr.getTriple() : attr.getCpu())
                        << ": it needs " << llvm::join(names, " and ");
}

LogicalResult lathe::mach::verifyInstruction(InstOp inst, const TargetInfo *target, Stage stage) {
  const Form *form = &inst.getForm();
  if (target) {
    if (!target->usesTable(*inst.getRow().table))
      return inst.emitOpError("is not an instruction of ") << target->getAttr().getTriple();
    form = target->findForm(inst.getFormRef());
    if (!form)
      return reportMissingFeatures(inst.getLoc(), inst.getFormRef(), *target);
  }
  std::string problem = FormChecker(inst, *form, target, stage).check();
  if (problem.empty())
    return target ? target->verifyInstruction(inst, stage) : success();
  if (target)
    return inst.emitOpError(problem);

  // Any chip's form will do. If none does, the module's chip gives the clearest message.
  for (const Form *other = form; other->hasAlternative;)
    if (FormChecker(inst, *++other, nullptr, stage).check().empty())
      return success();
  if (const TargetInfo *chip = TargetInfo::lookup(inst);
      chip && chip->usesTable(*inst.getRow().table)) {
    const Form *own = chip->findForm(inst.getFormRef());
    if (!own)
      return reportMissingFeatures(inst.getLoc(), inst.getFormRef(), *chip);
    problem = FormChecker(inst, *own, nullptr, stage).check();
  }
  return inst.emitOpError(problem);
}
