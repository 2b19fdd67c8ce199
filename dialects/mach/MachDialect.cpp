#include "dialects/mach/CodeSize.h"
#include "dialects/mach/Frozen.h"
#include "dialects/mach/TargetInfo.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lathe::mach;

static ParseResult parseTargetDialect(AsmParser &parser, std::string &name) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseKeywordOrString(&name))
    return failure();
  // Passes cannot load dialects, and a function need not hold any op of its target yet.
  if (!parser.getContext()->getOrLoadDialect(name))
    return parser.emitError(loc) << "unknown dialect '" << name << "'";
  return success();
}

static void printTargetDialect(AsmPrinter &printer, StringRef name) {
  printer.printKeywordOrString(name);
}

#include "dialects/mach/MachDialect.cpp.inc"
#include "dialects/mach/MachEnums.cpp.inc"
#include "dialects/mach/MachInterfaces.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/mach/MachAttrs.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/mach/MachTypes.cpp.inc"

void MachDialect::registerTypesAndAttributes() {
  addTypes<RegType, ImmType>();
  addAttributes<PlaceAttr, TargetAttr>();
}

const TargetInfo *MachDialect::getTarget(TargetAttr attr,
                                         function_ref<InFlightDiagnostic()> emitError) {
  std::scoped_lock lock(targetsMutex);
  std::shared_ptr<const TargetInfo> &target = targets[attr];
  if (target)
    return target.get();
  Dialect *dialect = getContext()->getOrLoadDialect(attr.getTargetDialect());
  auto *factory = dialect ? dialect->getRegisteredInterface<TargetDialectInterface>() : nullptr;
  if (factory)
    target = factory->createTarget(attr, emitError);
  else
    emitError() << "'" << attr.getTargetDialect() << "' is not a dialect that implements a target";
  return target.get();
}

static LogicalResult verifyMaxRegisters(Operation *op, Attribute attribute) {
  auto limits = dyn_cast<DictionaryAttr>(attribute);
  if (!limits)
    return emitError(op->getLoc(), "'mach.max_registers' must be a dictionary");
  const TargetInfo *target = TargetInfo::lookup(op);
  for (NamedAttribute limit : limits) {
    auto count = dyn_cast<IntegerAttr>(limit.getValue());
    if (!count || count.getValue().isNegative())
      return emitError(op->getLoc(), "the limit of ") << limit.getName() << " must be a count";
    if (target && llvm::none_of(target->getBanks(), [&](const BankInfo &bank) {
          return bank.name == limit.getName() && (!bank.order.empty() || bank.holdsSlots());
        }))
      return emitError(op->getLoc(), "the target has no bank ") << limit.getName() << " to limit";
  }
  return success();
}

static LogicalResult verifyContract(Operation *op, StringAttr name, Attribute value) {
  auto refuse = [&] { return emitError(op->getLoc()) << "'" << name.getValue() << "' "; };
  bool isFunction = isa<FunctionOpInterface>(op);
  if (name == kMinOccupancyAttrName) {
    auto waves = dyn_cast<IntegerAttr>(value);
    if (!isFunction || !waves || !waves.getValue().isStrictlyPositive())
      return refuse() << "must be a positive number of waves, on a function";
    return success();
  }
  FuncOp func = isa<FuncOp>(op) ? cast<FuncOp>(op) : op->getParentOfType<FuncOp>();
  if (name == kPinAttrName) {
    auto pin = dyn_cast<TypeAttr>(value);
    if (!func || func.getStage() != Stage::Virtual || !isa<ParallelCopyOp>(op) ||
        op->getNumResults() != 1 || !pin ||
        !haveSameShape(pin.getValue(), op->getResultTypes()[0]) ||
        !cast<RegType>(pin.getValue()).isAssigned())
      return refuse() << "must be an assigned type for the one result of a mach.parallel_copy, "
                         "in a mach.func at stage 'virtual'";
    const TargetInfo *target = TargetInfo::lookup(op);
    auto type = cast<RegType>(pin.getValue());
    if (unsigned bank = target ? target->getBank(type) : 0;
        target && (bank == target->getBanks().size() || target->getBanks()[bank].order.empty() ||
                   type.getFirst() + type.getUnits() > target->getBanks()[bank].numUnits ||
                   target->isReserved(type)))
      return refuse() << "must name registers that can be allocated";
    return success();
  }
  if (!isa<UnitAttr, LocationAttr>(value) ||
      (!isFunction && !op->getParentOfType<FunctionOpInterface>()))
    return refuse() << "takes no value, and must be on a function or within one";
  if (func && func.getStage() > Stage::Allocated)
    return refuse() << "cannot be checked after stage 'allocated'";
  return success();
}

LogicalResult MachDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  if (llvm::is_contained({kMinOccupancyAttrName, kNoCopyAttrName, kNoSpillAttrName, kPinAttrName},
                         attribute.getName().getValue()))
    return verifyContract(op, attribute.getName(), attribute.getValue());
  if (attribute.getName() == kMaxRegistersAttrName)
    return verifyMaxRegisters(op, attribute.getValue());
  if (attribute.getName() == kBytesAttrName || attribute.getName() == kBranchReachAttrName) {
    auto bytes = dyn_cast<IntegerAttr>(attribute.getValue());
    if (!bytes || bytes.getValue().isNegative())
      return op->emitError() << attribute.getName() << " must be a number of bytes";
    return success();
  }
  if ((attribute.getName() == kFrozenAttrName || attribute.getName() == kHasContractsAttrName) &&
      isa<FuncOp>(op))
    return success();
  if (attribute.getName() != kTargetAttrName)
    return op->emitError("unknown attribute ") << attribute.getName();
  auto attr = dyn_cast<TargetAttr>(attribute.getValue());
  if (!attr)
    return op->emitError("'mach.target' must be a #mach.target");
  // A function may differ from its module only in what it can execute.
  if (Operation *parent = isa<ModuleOp>(op) ? nullptr : op->getParentOp())
    if (auto outer = parent->getAttrOfType<TargetAttr>(kTargetAttrName);
        outer && attr != TargetAttr::get(getContext(), outer.getTargetDialect(), outer.getTriple(),
                                         attr.getCpu(), attr.getFeatures(), outer.getFloatAbi(),
                                         outer.getRelocationModel()))
      return emitError(op->getLoc(), "a function's target may differ from its module's only in "
                                     "its CPU and features");
  return success(getTarget(attr, [&] { return emitError(op->getLoc()); }) != nullptr);
}

LogicalResult RegType::verify(function_ref<InFlightDiagnostic()> emitError, StringAttr bank,
                              unsigned units, int first) {
  if (units == 0 || units > kMaxUnits)
    return emitError() << "a register has from 1 to " << kMaxUnits << " units";
  if (first < kVirtual || first > kMaxUnits)
    return emitError() << "a register's first unit is from 0 to " << kMaxUnits;
  return success();
}

Type RegType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef bank;
  unsigned units = 1;
  std::optional<uint16_t> first;
  if (parser.parseLess() || parser.parseKeyword(&bank) ||
      (succeeded(parser.parseOptionalKeyword("x")) && parser.parseInteger(units)) ||
      (succeeded(parser.parseOptionalKeyword("at")) && parser.parseInteger(first.emplace())) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<RegType>(loc, parser.getContext(),
                                    StringAttr::get(parser.getContext(), bank), units,
                                    first ? *first : kVirtual);
}

void RegType::print(AsmPrinter &printer) const {
  printer << '<' << getBank().getValue() << " x " << getUnits();
  if (isAssigned())
    printer << " at " << getFirst();
  printer << '>';
}

bool lathe::mach::haveSameShape(Type a, Type b) {
  auto first = dyn_cast<RegType>(a);
  auto second = dyn_cast<RegType>(b);
  return first && second && first.hasSameShape(second);
}

void lathe::mach::getRegisterEffects(Operation *op,
                                     SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  auto isAssigned = [](Type type) {
    auto reg = dyn_cast<RegType>(type);
    return reg && reg.isAssigned();
  };
  if (llvm::any_of(op->getOperandTypes(), isAssigned))
    effects.emplace_back(MemoryEffects::Read::get(), RegisterFile::get());
  auto func = op->getParentOfType<FuncOp>();
  if (llvm::any_of(op->getResultTypes(), isAssigned) ||
      (func && func->getDiscardableAttr(kFrozenAttrName)))
    effects.emplace_back(MemoryEffects::Write::get(), RegisterFile::get());
}
