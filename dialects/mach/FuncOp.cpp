// `mach.func`: its syntax, and the rules of each stage.

#include "dialects/mach/InlineAsm.h"

#include "mlir/Interfaces/FunctionImplementation.h"

using namespace mlir;
using namespace lathe::mach;

void FuncOp::build(OpBuilder &builder, OperationState &state, StringRef name, FunctionType type) {
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(name);
  properties.function_type = TypeAttr::get(type);
  Block &entry = state.addRegion()->emplaceBlock();
  for (Type input : type.getInputs())
    entry.addArgument(input, state.location);
}

/// Parses one of an enumeration's keywords, if it is there.
template <typename Enum>
static void parseOptionalEnum(OpAsmParser &parser, OperationState &state, StringAttr name,
                              unsigned last) {
  for (unsigned value = 0; value <= last; ++value)
    if (succeeded(parser.parseOptionalKeyword(stringifyEnum(static_cast<Enum>(value))))) {
      state.addAttribute(name, parser.getBuilder().getI32IntegerAttr(static_cast<int>(value)));
      return;
    }
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  parseOptionalEnum<Stage>(parser, state, getStageAttrName(state.name), getMaxEnumValForStage());
  parseOptionalEnum<Binding>(parser, state, getBindingAttrName(state.name),
                             getMaxEnumValForBinding());
  parseOptionalEnum<Exposure>(parser, state, getExposureAttrName(state.name),
                              getMaxEnumValForExposure());
  auto buildType = [](Builder &builder, ArrayRef<Type> inputs, ArrayRef<Type> results,
                      function_interface_impl::VariadicFlag,
                      std::string &) { return builder.getFunctionType(inputs, results); };
  return function_interface_impl::parseFunctionOp(
      parser, state, /*allowVariadic=*/false, getFunctionTypeAttrName(state.name), buildType,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  if (getStage() != Stage::Virtual)
    printer << stringifyEnum(getStage()) << ' ';
  if (getBinding() != Binding::Global)
    printer << stringifyEnum(getBinding()) << ' ';
  if (getExposure() != Exposure::Default)
    printer << stringifyEnum(getExposure()) << ' ';
  printer.printSymbolName(getSymName());
  function_interface_impl::printFunctionSignature(printer, *this, getArgumentTypes(),
                                                  /*isVariadic=*/false, getResultTypes());
  function_interface_impl::printFunctionAttributes(
      printer, *this,
      {getFunctionTypeAttrName(), getArgAttrsAttrName(), getResAttrsAttrName(), getStageAttrName(),
       getBindingAttrName(), getExposureAttrName()});
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

LogicalResult lathe::mach::requireStage(FuncOp func, StringRef pass, Stage first, Stage last) {
  Stage stage = func.getStage();
  if (stage >= first && stage <= last)
    return success();
  InFlightDiagnostic error = emitError(func.getLoc())
                             << pass << " needs stage '" << stringifyEnum(first) << "'";
  if (first != last)
    error << " to '" << stringifyEnum(last) << "'";
  return error << ", but @" << func.getSymName() << " is at stage '" << stringifyEnum(stage) << "'";
}

namespace {
class StageVerifier {
public:
  explicit StageVerifier(FuncOp func) : stage(func.getStage()), target(TargetInfo::lookup(func)) {}

  LogicalResult verifySignature(Operation *op, FunctionType signature) const;
  LogicalResult verifyOp(Operation *op) const;
  LogicalResult verifyBlock(Block &block) const;

private:
  LogicalResult verifyType(Location loc, Type type) const;
  LogicalResult verifyLinearOp(Operation *op) const;

  Stage stage;
  const TargetInfo *target;
};
} // namespace

LogicalResult StageVerifier::verifyType(Location loc, Type type) const {
  auto reg = dyn_cast<RegType>(type);
  if (!reg)
    return emitError(loc) << "expected a register, not " << type;
  if (stage != Stage::Virtual && !reg.isAssigned())
    return emitError(loc) << type << " is virtual, but the function is at stage '"
                          << stringifyEnum(stage) << "'";
  if (!target)
    return success();
  unsigned bank = target->getBank(reg);
  if (bank == target->getBanks().size()) {
    InFlightDiagnostic error = emitError(loc)
                               << "the target has no bank " << reg.getBank() << "; it has ";
    llvm::interleaveComma(target->getBanks().take_until(std::mem_fn(&BankInfo::holdsSlots)), error,
                          [&](const BankInfo &info) { error << info.name; });
    return error;
  }
  unsigned numUnits = target->getBanks()[bank].numUnits;
  if (std::max(reg.getFirst(), 0) + reg.getUnits() > numUnits)
    return emitError(loc) << type << " does not fit in the " << numUnits << " units of its bank";
  return success();
}

LogicalResult StageVerifier::verifySignature(Operation *op, FunctionType signature) const {
  for (ArrayRef<Type> types : {signature.getInputs(), signature.getResults()}) {
    llvm::DenseSet<std::pair<Attribute, unsigned>> taken;
    for (Type type : types) {
      auto reg = dyn_cast<RegType>(type);
      if (!reg || !reg.isAssigned())
        return op->emitOpError("needs assigned registers in its signature, not ") << type;
      if (failed(verifyType(op->getLoc(), type)))
        return failure();
      for (unsigned unit = 0; unit < reg.getUnits(); ++unit)
        if (!taken.insert({reg.getBank(), reg.getFirst() + unit}).second)
          return op->emitOpError("has ") << type << " overlap another register of its signature";
    }
  }
  return success();
}

LogicalResult StageVerifier::verifyLinearOp(Operation *op) const {
  if (isa<PackOp, ExtractOp, UndefOp, MovedOp, ParallelCopyOp>(op) ||
      (stage == Stage::Final && (isa<SlotOp, SpillOp, ReloadOp>(op) || op->getNumRegions() != 0)))
    return op->emitOpError("cannot remain at stage '") << stringifyEnum(stage) << "'";
  for (Value operand : op->getOperands())
    if (isa<RegType>(operand.getType()) && !operand.getDefiningOp<PhysRegOp>())
      return op->emitOpError("needs mach.physreg for its register operands at stage '")
             << stringifyEnum(stage) << "'";
  return success();
}

LogicalResult StageVerifier::verifyOp(Operation *op) const {
  // A region op may bring branches of its own, such as the end of a loop.
  bool isRegionBranch =
      isa<BranchOpInterface>(op) && op->getDialect() == op->getParentOp()->getDialect();
  if (!isa<InstOp, MaskedRegionOpInterface>(op) && !isRegionBranch &&
      (!isa_and_nonnull<MachDialect>(op->getDialect()) || isa<FuncOp>(op)))
    return op->emitOpError("is not machine code");
  if (!isa<ImmOp, SymbolOp, SlotOp>(op))
    for (Type type : op->getResultTypes())
      if (failed(verifyType(op->getLoc(), type)))
        return failure();
  if (auto call = dyn_cast<CallOp>(op); call && failed(verifySignature(op, call.getSignature())))
    return failure();
  if (auto inst = dyn_cast<InstOp>(op);
      inst && target && failed(verifyInstruction(inst, target, stage)))
    return failure();
  if (auto assembly = dyn_cast<InlineAsmOp>(op);
      assembly && target && failed(verifyPlaces(assembly, *target, stage)))
    return failure();
  if (stage >= Stage::Linear)
    return verifyLinearOp(op);
  if (auto name = dyn_cast<PhysRegOp>(op); name && target && !target->isReserved(name.getType()))
    return op->emitOpError("can name only reserved registers before stage 'linear'");
  if (stage == Stage::Virtual && isa<MovedOp>(op))
    return op->emitOpError("cannot stand before allocation");
  return success();
}

LogicalResult StageVerifier::verifyBlock(Block &block) const {
  bool isFunctionEntry = block.isEntryBlock() && isa<FuncOp>(block.getParentOp());
  for (BlockArgument argument : block.getArguments()) {
    if (!isFunctionEntry && (stage >= Stage::Linear || block.isEntryBlock()))
      return emitError(argument.getLoc(), "this block cannot have arguments");
    if (failed(verifyType(argument.getLoc(), argument.getType())))
      return failure();
  }
  return success(llvm::all_of(block, [&](Operation &op) { return succeeded(verifyOp(&op)); }));
}

LogicalResult FuncOp::verifyRegions() {
  if (getSymName().empty())
    return emitOpError("needs a name");
  StageVerifier verifier(*this);
  if (failed(verifier.verifySignature(*this, getFunctionType())))
    return failure();
  if (std::optional<uint64_t> alignment = getAlignment();
      alignment && !llvm::isPowerOf2_64(*alignment))
    return emitOpError("needs a power of two as its alignment");
  WalkResult walk = getBody().walk<WalkOrder::PreOrder>(
      [&](Block *block) { return WalkResult(verifier.verifyBlock(*block)); });
  if (walk.wasInterrupted())
    return failure();
  const TargetInfo *target = TargetInfo::lookup(*this);
  return target ? target->verifyFunction(*this) : success();
}
