#include "conversions/llvm_to_gcn/Rules.h"
#include "dialects/simt/Simt.h"
#include "passes/gcn/Divergence.h"
#include "passes/prepare/Carriers.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using gcn::Opcode;

gcn::GcnSelector::GcnSelector(LLVM::LLVMFuncOp source, const mach::TargetInfo &target,
                              prepare::TypeLayout &layout, const SymbolTable &symbols,
                              const CallGraph &callGraph)
    : Selector(source, target, layout), emit(builder), symbols(symbols), callGraph(callGraph),
      uniformity(computeUniformity(source)) {}

bool gcn::GcnSelector::isLegal(Type type) const {
  unsigned width = getWidth(type);
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return width == 1 || width == 8 || width == 16 || width == 32 || width == 64;
  Type element = vector.getElementType();
  return element.isIntOrFloat() && !element.isInteger(1) && isLegal(element) && width % 32 == 0 &&
         width <= 1024 && !vector.isScalable();
}

LogicalResult gcn::GcnSelector::getRegisterTypes(Type type, Value value,
                                                 SmallVectorImpl<Type> &types) {
  if (!isLegal(type))
    return failure();
  if (type.isInteger(1)) {
    types.push_back(target.getType(Bank::sgpr, kMaskUnits));
    return success();
  }
  // Only the VALU computes with floats and vectors, so that is where they are wanted.
  bool scalar = value && isa<IntegerType, LLVM::LLVMPointerType>(type) && isUniform(value);
  types.push_back(target.getType(scalar ? Bank::sgpr : Bank::vgpr, getUnits(type)));
  return success();
}

Value gcn::GcnSelector::materialize(Value part, mach::RegType type) {
  return moveTo(builder, part, target.getBank(type), type.getUnits());
}

Value gcn::GcnSelector::getMask(Value source) { return emit.toSgprs(get(source), kMaskUnits); }

/// The SCC from which Emitter::toMask made `mask`, or null.
static Value matchScc(Value mask) {
  mach::InstOp select = mach::matchInst(mask, Opcode::s_cselect_b64);
  if (select && mach::matchImm(select->getOperand(0)) == -1 &&
      mach::matchImm(select->getOperand(1)) == 0)
    return select->getOperand(2);
  return {};
}

Value gcn::GcnSelector::getScc(Value source) {
  Value mask = get(source);
  if (Value scc = matchScc(mask))
    return scc;
  if (mach::matchImm(mask))
    return emit(Opcode::s_cmp_lg_u32, {mask, emit.word(0)});
  // Logic on masks that have every lane or none sets SCC as it is.
  auto logic = mask.getDefiningOp<mach::InstOp>();
  if (logic && !logic.getForm().results.empty() && logic.getForm().results.back().optional &&
      llvm::all_of(logic.getSources(), matchScc))
    return builder.instWithFlags(logic.getFormRef(), logic.getSources())->getResult(1);
  return builder.instWithFlags(Opcode::s_and_b64, {mask, emit.exec()})->getResult(1);
}

bool gcn::GcnSelector::isScalarCondition(Value source) {
  if (!isUniform(source))
    return false;
  auto inst = get(source).getDefiningOp<mach::InstOp>();
  return !inst || !inst.getForm().hasTrait(Trait::valu);
}

mach::RegType gcn::GcnSelector::getVgprType(Type type) {
  if (isLegal(type))
    return target.getType(Bank::vgpr, getUnits(type));
  emitError(builder.getLoc()) << "cannot hold a value of type " << type << " in registers";
  return {};
}

Value gcn::GcnSelector::getInVgprs(Value source) {
  Value value = get(source);
  if (!source.getType().isInteger(1))
    return emit.toVgprs(value, getUnits(source.getType()));
  if (value.getDefiningOp<mach::UndefOp>())
    return emit.toVgprs(emit.undef());
  return emit.toVgprs(getExtended(source, /*isSigned=*/false));
}

void gcn::GcnSelector::mapFromVgprs(Value source, Value vgprs) {
  map(source,
      source.getType().isInteger(1) ? emit(Opcode::v_cmp_ne_u32, {emit.word(0), vgprs}) : vgprs);
}

Value gcn::GcnSelector::getExtended(Value source, bool isSigned) {
  unsigned width = getWidth(source.getType());
  Value value = get(source);
  if (width == 1 && !mach::matchImm(value)) {
    Value one = emit.word(isSigned ? -1 : 1);
    value = isScalarCondition(source)
                ? emit(Opcode::s_cselect_b32, {one, emit.word(0), getScc(source)})
                : emit.select(value, one, emit.word(0));
    return emit.noteExtended(value, 1, isSigned);
  }
  // A truncation that lost nothing leaves the extension in place.
  if (auto trunc = source.getDefiningOp<LLVM::TruncOp>(); trunc && width != 1 && width < 32) {
    Value wide = trunc.getArg();
    if (wide.getType().isInteger(32) && get(wide) == value &&
        (isSigned ? bits.fitsSigned(wide, width) : bits.fitsUnsigned(wide, width)))
      return value;
  }
  return width == 32 ? value : emit.field(value, 0, width, isSigned);
}

static std::optional<APInt> getScalarBits(Attribute attribute) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return integer.getValue();
  if (auto real = dyn_cast<FloatAttr>(attribute))
    return real.getValue().bitcastToAPInt();
  return std::nullopt;
}

LogicalResult gcn::GcnSelector::selectConstant(Operation *op) {
  Type type = op->getResult(0).getType();
  APInt pattern(getWidth(type), 0);
  if (auto constant = dyn_cast<LLVM::ConstantOp>(op)) {
    if (std::optional<APInt> scalar = getScalarBits(constant.getValue())) {
      pattern = scalar->sextOrTrunc(pattern.getBitWidth());
    } else if (auto lanes = dyn_cast<DenseIntOrFPElementsAttr>(constant.getValue())) {
      unsigned width = getWidth(cast<VectorType>(type).getElementType());
      for (auto [index, lane] : llvm::enumerate(lanes.getValues<Attribute>()))
        pattern.insertBits(getScalarBits(lane)->sextOrTrunc(width), index * width);
    } else {
      return refuse(op) << "its value is neither a number nor a dense vector";
    }
  }
  if (pattern.getBitWidth() <= 64)
    return define(op, builder.imm(pattern.getSExtValue()));
  SmallVector<Value> units;
  for (unsigned at = 0; at < pattern.getBitWidth(); at += 32)
    units.push_back(emit.word(static_cast<int64_t>(pattern.extractBitsAsZExtValue(32, at))));
  return define(op, emit.join(units));
}

LogicalResult gcn::GcnSelector::selectEntry() {
  if (failed(entry.analyze(sourceFunction, layout, callGraph, target)))
    return failure();
  if (failed(entry.declare(function, sourceFunction)) || failed(target.verifyFunction(function)))
    return failure();
  setUpScratch(*this);
  return isKernel(sourceFunction) ? selectKernelArguments(*this) : selectFunctionArguments(*this);
}

LogicalResult gcn::GcnSelector::select(Operation *op) {
  if (isa<LLVM::CondBrOp>(op) || isa<simt::SimtDialect>(op->getDialect()) ||
      (isa<LLVM::SelectOp>(op) && prepare::getCarried(op->getResult(0).getType())))
    return selectControlFlow(*this, op);
  if (Selected result = selectCallOp(*this, op))
    return *result;
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
    return selectInlineAsm(*this, assembly);
  if (Selected result = selectBuffer(*this, op))
    return *result;

  // Rules read the types that they expect, so no other may reach them.
  bool returnsPair = isa<LLVM::AtomicCmpXchgOp, LLVM::CallIntrinsicOp>(op) &&
                     llvm::all_of(op->getResultTypes(), llvm::IsaPred<LLVM::LLVMStructType>);
  for (TypeRange types : {TypeRange(op->getOperandTypes()),
                          returnsPair ? TypeRange() : TypeRange(op->getResultTypes())})
    for (Type type : types)
      if (!isLegal(type))
        return refuse(op) << "the type " << type << " is not supported here";
  if (isa<LLVM::ConstantOp, LLVM::ZeroOp>(op))
    return selectConstant(op);

  llvm::Intrinsic::ID id = prepare::getIntrinsicId(op);
  Selected result = selectPointer(*this, op);
  result = result ? result : selectSpaceCast(*this, op, id);
  result = result ? result : selectMemory(*this, op);
  result = result ? result : selectCondition(*this, op);
  result = result ? result : selectVector(*this, op);
  result = result ? result : selectPacked(*this, op, id);
  result = result ? result : selectInteger(*this, op, id);
  result = result ? result : selectFloat(*this, op, id);
  result = result ? result : selectMemoryIntrinsic(*this, op, id);
  result = result ? result : selectKernelInput(*this, op, id);
  result = result ? result : selectStackIntrinsic(*this, op, id);
  result = result ? result : selectTargetIntrinsic(*this, op, id);
  if (result)
    return *result;

  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  InFlightDiagnostic error = call ? emitError(op->getLoc())
                                        << "cannot compile '" << call.getIntrin() << "': "
                                  : refuse(op);
  error << "there is no GCN rule for it";
  if (op->getNumOperands() != 0)
    error << " with operands of type " << op->getOperandTypes();
  return error;
}

FailureOr<int64_t> gcn::getImmediate(Operation *op, unsigned index, uint64_t highest) {
  std::optional<APInt> value = prepare::matchInteger(op->getOperand(index));
  if (value && value->ule(highest))
    return static_cast<int64_t>(value->getZExtValue());
  return GcnSelector::refuse(op) << "operand " << index << " must be a constant from 0 to "
                                 << highest;
}
