// Calls, returns, a function's arguments, and the stack. gcn-lower-calls has left only parts that
// fit their registers.

#include "conversions/llvm_to_gcn/Rules.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

namespace {
/// Hands out the registers of the arguments or of the results, one unit at a time.
class Registers {
public:
  Registers(GcnSelector &s, LLVM::LLVMFuncOp callee, unsigned vgprs)
      : s(s), callee(callee), vgprs(vgprs) {}

  /// Appends the units of a part to `types`, or reports that it has none.
  LogicalResult take(Type part, bool isScalar) {
    if (isScalar && sgprs.empty())
      sgprs = getArgumentSgprs(s.target, callee);
    unsigned units = s.getUnits(part);
    unsigned &next = isScalar ? nextSgpr : nextVgpr;
    if (!s.isLegal(part) || part.isInteger(1) || next + units > (isScalar ? sgprs.size() : vgprs))
      return emitError(s.builder.getLoc())
             << "no register passes this value of type " << part << ": run gcn-lower-calls first";
    for (unsigned unit : llvm::seq(next, next + units))
      types.push_back(isScalar ? s.target.getType(Bank::sgpr, 1, static_cast<int>(sgprs[unit]))
                               : s.target.getType(Bank::vgpr, 1, static_cast<int>(unit)));
    next += units;
    return success();
  }

  SmallVector<Type> types;

private:
  GcnSelector &s;
  LLVM::LLVMFuncOp callee;
  SmallVector<unsigned> sgprs;
  unsigned vgprs, nextSgpr = 0, nextVgpr = 0;
};
} // namespace

static SmallVector<Type> getResultParts(Type result) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(result))
    return llvm::to_vector(record.getBody());
  return isa<LLVM::LLVMVoidType>(result) ? SmallVector<Type>() : SmallVector<Type>{result};
}

/// The registers of the parts of `type`, followed by those of `inputs`.
static FailureOr<FunctionType> getSignature(GcnSelector &s, LLVM::LLVMFunctionType type,
                                            ArrayAttr attrs, LLVM::LLVMFuncOp callee,
                                            Input inputs) {
  Registers arguments(s, callee, kArgumentVgprs);
  for (auto [index, part] : llvm::enumerate(type.getParams())) {
    bool isScalar =
        attrs && cast<DictionaryAttr>(attrs[index]).contains(LLVM::LLVMDialect::getInRegAttrName());
    if (failed(arguments.take(part, isScalar)))
      return failure();
  }
  for (const PassedInput &passed : getPassedInputs())
    if (bitEnumContainsAny(inputs, passed.input))
      arguments.types.push_back(
          s.target.getType(passed.bank, passed.units, static_cast<int>(passed.first)));
  Registers results(s, callee, kResultVgprs);
  for (Type part : getResultParts(type.getReturnType()))
    if (failed(results.take(part, /*isScalar=*/false)))
      return failure();
  return s.builder.getFunctionType(arguments.types, results.types);
}

/// One machine value for each part, made from the front of `units`.
static SmallVector<Value> joinParts(GcnSelector &s, TypeRange parts, ValueRange units) {
  return llvm::map_to_vector(parts, [&](Type part) {
    unsigned count = s.getUnits(part);
    return s.emit.join(
        llvm::to_vector(std::exchange(units, units.drop_front(count)).take_front(count)));
  });
}

/// The units of `values`, each in the bank of its register.
static SmallVector<Value> splitParts(GcnSelector &s, TypeRange parts, ValueRange values,
                                     TypeRange registers) {
  SmallVector<Value> units;
  for (auto [part, value] : llvm::zip_equal(parts, values))
    for (Value unit : s.emit.split(value, s.getUnits(part)))
      units.push_back(moveTo(s.builder, unit,
                             s.target.getBank(cast<mach::RegType>(registers[units.size()])), 1));
  return units;
}

LogicalResult gcn::selectFunctionArguments(GcnSelector &s) {
  LLVM::LLVMFuncOp source = s.sourceFunction;
  if (source.isVarArg())
    return emitError(source.getLoc()) << "the function is variadic: run gcn-lower-calls first";
  FailureOr<FunctionType> signature =
      getSignature(s, source.getFunctionType(), source.getArgAttrsAttr(), source,
                   s.callGraph.getInputsOf(source));
  if (failed(signature))
    return failure();
  s.function.setFunctionType(*signature);
  for (Type type : signature->getInputs())
    s.function.front().addArgument(type, source.getLoc());
  for (auto [argument, value] :
       llvm::zip_equal(source.getArguments(),
                       joinParts(s, source.getArgumentTypes(), s.function.getArguments())))
    s.map(argument, value);
  return success();
}

static LogicalResult selectReturn(GcnSelector &s, LLVM::ReturnOp op) {
  SmallVector<Value> units;
  if (Value value = op.getArg())
    units = splitParts(s, getResultParts(value.getType()), s.getParts(value),
                       s.function.getResultTypes());
  mach::ReturnOp::create(s.builder, op.getLoc(), units);
  return success();
}

/// The work-item ids, at bits 0, 10 and 20 of one VGPR.
static Value packWorkItemIds(GcnSelector &s, Input wanted) {
  Value packed = s.emit.word(0);
  for (auto [dimension, input] : llvm::enumerate(
           std::array{Input::workitem_id_x, Input::workitem_id_y, Input::workitem_id_z})) {
    if (!s.entry.has(input) || !bitEnumContainsAny(wanted, input))
      continue;
    Value ids = s.entry.getInput(input);
    if (s.entry.hasPackedIds())
      return ids;
    packed = s.emit.binary(IntOp::Or, packed,
                           s.emit.binary(IntOp::Shl, ids, int64_t(kWorkItemIdBits) * dimension));
  }
  return packed;
}

static Value getPassedValue(GcnSelector &s, const PassedInput &passed, Input wanted) {
  if (passed.input == kWorkItemIds)
    return s.emit.toVgprs(packWorkItemIds(s, wanted));
  if (!s.entry.has(passed.input))
    return s.emit.undef(passed.units);
  Value value = s.entry.getInput(passed.input);
  return passed.input == Input::kernarg_ptr
             ? s.emit.add64(value, s.emit.word(s.entry.getHiddenArgsOffset()))
             : value;
}

static LogicalResult selectCall(GcnSelector &s, LLVM::CallOp op) {
  LLVM::LLVMFuncOp callee = findCallee(op, s.symbols);
  LLVM::LLVMFunctionType type = op.getCalleeFunctionType();
  if (type.isVarArg() || (!callee && !s.isUniform(op->getOperand(0))))
    return GcnSelector::refuse(op) << "run gcn-lower-calls first";
  Input inputs = s.callGraph.getInputsOf(callee);
  FailureOr<FunctionType> signature = getSignature(s, type, op.getArgAttrsAttr(), callee, inputs);
  if (failed(signature))
    return failure();

  SmallVector<Value> units =
      splitParts(s, type.getParams(),
                 llvm::map_to_vector(op.getArgOperands(), [&](Value part) { return s.get(part); }),
                 signature->getInputs());
  for (const PassedInput &passed : getPassedInputs())
    if (bitEnumContainsAny(inputs, passed.input))
      units.push_back(getPassedValue(s, passed, inputs));
  Value address =
      callee ? s.builder.symbol(callee.getName(), 0, isPreemptible(callee) ? "gotpcrel32" : "")
             : s.emit.toSgprs(s.get(op->getOperand(0)), 2);
  SmallVector<Type> results(signature->getNumResults(), s.target.getType(Bank::vgpr, 1));
  auto call = mach::CallOp::create(s.builder, op.getLoc(), results, address, units, *signature);
  if (op.getResult())
    s.map(op.getResult(), joinParts(s, getResultParts(type.getReturnType()), call.getResults()));
  return success();
}

/// The stack and frame pointers may count the bytes of all lanes.
static Value toPointer(GcnSelector &s, Value sgpr) {
  return s.emit.binary(IntOp::LShr, sgpr, llvm::Log2_32(getStackScale(s.target)));
}

Address gcn::getFrameAddress(GcnSelector &s, unsigned offset) {
  Address address{s.emit.word(0)};
  if (!isKernel(s.sourceFunction)) {
    bool moves = s.callGraph[s.sourceFunction].needsStack();
    address.base =
        toPointer(s, s.builder.physReg(Bank::sgpr, 1, moves ? kFramePointer : kStackPointer));
    if (address.base.getDefiningOp<mach::PhysRegOp>())
      address.base = s.emit(O::s_mov_b32, address.base);
  }
  address.offset = offset;
  address.space = llvm::AMDGPUAS::PRIVATE_ADDRESS;
  address.isWordAligned = address.isBaseUnsigned = true;
  return address;
}

Selected gcn::selectCallOp(GcnSelector &s, Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return selectCall(s, call);
  auto exit = dyn_cast<LLVM::ReturnOp>(op);
  if (exit && !isKernel(s.sourceFunction))
    return selectReturn(s, exit);
  if (!exit && !isa<LLVM::UnreachableOp>(op))
    return std::nullopt;
  s.builder.inst(O::s_endpgm, {});
  return success();
}

Selected gcn::selectStackIntrinsic(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::stacksave: {
    Address top = getFrameAddress(s, 0);
    top.base =
        toPointer(s, s.emit(O::s_move_stack, s.builder.physReg(Bank::sgpr, 1, kStackPointer)));
    definePointer(s, op->getResult(0), top);
    return success();
  }
  case Intrinsic::stackrestore: {
    Value top = s.emit.toSgprs(s.get(op->getOperand(0)));
    s.builder.instWithTypes(
        O::s_move_stack, s.target.getType(Bank::sgpr, 1, kStackPointer),
        s.emit.toSgprs(s.emit.binary(IntOp::Mul, top, getStackScale(s.target))));
    return success();
  }
  case Intrinsic::sponentry:
    definePointer(s, op->getResult(0), getFrameAddress(s, 0));
    return success();
  // LLVM's own answer where it cannot tell.
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
    return s.define(op, s.emit.word(0));
  default:
    return std::nullopt;
  }
}
