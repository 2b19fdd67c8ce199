#include "passes/prepare/VectorIntrinsics.h"

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace mlir;
using llvm::VPIntrinsic;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::prepare {

namespace {

int64_t countLanes(Type type) { return cast<VectorType>(type).getNumElements(); }

class Expander {
public:
  explicit Expander(LLVM::CallIntrinsicOp call)
      : call(call), id(getIntrinsicId(call)), builder(call.getLoc(), call),
        operands(call.getArgs()),
        type(call->getNumResults() == 1 ? call->getResult(0).getType() : nullptr) {}

  /// The result, which is null for a store.
  FailureOr<Value> expandPredicated();
  FailureOr<Value> expandMatrix();

private:
  Value takeActiveLanes(VectorType lanes);
  Value accessMasked(Intrinsic::ID masked, Value active);
  Value reduce(Intrinsic::ID reduction, Value active);
  Value multiply(int rows, int inner, int columns);
  Value accessColumns(int rows, int columns);

  /// These keep the call's fast-math flags.
  Value instruction(const Twine &name, Type result, ValueRange arguments);
  Value intrinsic(Intrinsic::ID callee, Type result, ValueRange arguments);

  Value poison(Type of) { return LLVM::PoisonOp::create(builder, of); }
  Value number(Type of, int64_t value);
  Value splat(VectorType of, Value scalar);
  Value pick(Value vector, int count, function_ref<int(int)> getSource) {
    return LLVM::ShuffleVectorOp::create(builder, vector, vector,
                                         llvm::map_to_vector(llvm::seq(count), getSource));
  }
  Value insertColumn(Value matrix, Value column, int index) {
    Value position = number(builder.getI64Type(), index * countLanes(column.getType()));
    return intrinsic(Intrinsic::vector_insert, type, {matrix, column, position});
  }

  LLVM::CallIntrinsicOp call;
  Intrinsic::ID id;
  ImplicitLocOpBuilder builder;
  SmallVector<Value> operands;
  Type type;
};

} // namespace

Value Expander::instruction(const Twine &name, Type result, ValueRange arguments) {
  OperationState state(call.getLoc(), ("llvm." + name).str(), arguments, result);
  Operation *op = builder.OpBuilder::create(state);
  if (auto flagged = dyn_cast<LLVM::FastmathFlagsInterface>(op))
    op->setAttr(flagged.getFastmathAttrName(), call.getFastmathFlagsAttr());
  return op->getResult(0);
}

Value Expander::intrinsic(Intrinsic::ID callee, Type result, ValueRange arguments) {
  LLVM::CallIntrinsicOp made = createIntrinsic(builder, call.getLoc(), callee, result, arguments);
  made.setFastmathFlagsAttr(call.getFastmathFlagsAttr());
  return made.getResults();
}

/// A floating-point zero is negative, so that it changes no sum.
Value Expander::number(Type of, int64_t value) {
  Type lane = getElementTypeOrSelf(of);
  Attribute scalar;
  if (isa<FloatType>(lane))
    scalar = builder.getFloatAttr(lane, value == 0 ? -0.0 : static_cast<double>(value));
  else
    scalar = builder.getIntegerAttr(lane, APInt(lane.getIntOrFloatBitWidth(), value));
  auto vector = dyn_cast<VectorType>(of);
  return LLVM::ConstantOp::create(builder, of,
                                  vector ? DenseElementsAttr::get(vector, scalar) : scalar);
}

Value Expander::splat(VectorType of, Value scalar) {
  Value first =
      LLVM::InsertElementOp::create(builder, poison(of), scalar, number(builder.getI32Type(), 0));
  return pick(first, static_cast<int>(countLanes(of)), [](int) { return 0; });
}

/// Removes the mask and the length from the operands, and returns the lanes that both enable.
Value Expander::takeActiveLanes(VectorType lanes) {
  Value length = operands.pop_back_val();
  Value mask = VPIntrinsic::getMaskParamPos(id) ? operands.pop_back_val() : operands.front();
  if (std::optional<APInt> known = matchInteger(length); known && known->uge(countLanes(lanes)))
    return mask;
  Value within = intrinsic(Intrinsic::get_active_lane_mask, mask.getType(),
                           {number(length.getType(), 0), length});
  return LLVM::AndOp::create(builder, mask, within);
}

Value Expander::accessMasked(Intrinsic::ID masked, Value active) {
  operands.push_back(active);
  if (type)
    operands.push_back(poison(type));
  auto access = createIntrinsic(builder, call.getLoc(), masked, type, operands);
  if (ArrayAttr attributes = call.getArgAttrsAttr())
    access.setArgAttrsAttr(builder.getArrayAttr(attributes.getValue().take_front(3)));
  return access.getResults();
}

Value Expander::reduce(Intrinsic::ID reduction, Value active) {
  Value start = operands[0];
  auto lanes = cast<VectorType>(operands[1].getType());
  StringRef step = Intrinsic::getBaseName(reduction).rsplit('.').second;
  // The other steps give the same result however often they meet the start.
  Value filler = step.ends_with("add") || step == "xor" ? number(lanes, 0)
                 : step.ends_with("mul")                ? number(lanes, 1)
                                                        : splat(lanes, start);
  Value vector = LLVM::SelectOp::create(builder, active, operands[1], filler);
  if (step == "fadd" || step == "fmul")
    return intrinsic(reduction, type, {start, vector});
  SmallVector<Value> both = {start, intrinsic(reduction, type, vector)};
  Intrinsic::ID extreme = llvm::StringSwitch<Intrinsic::ID>(step)
                              .Case("fmin", Intrinsic::minnum)
                              .Case("fmax", Intrinsic::maxnum)
                              .Case("fminimum", Intrinsic::minimum)
                              .Case("fmaximum", Intrinsic::maximum)
                              .Default(Intrinsic::lookupIntrinsicID(("llvm." + step).str()));
  return extreme != Intrinsic::not_intrinsic ? intrinsic(extreme, type, both)
                                             : instruction(step, type, both);
}

/// A lane that is not active has no defined result, so most operations can ignore the mask.
FailureOr<Value> Expander::expandPredicated() {
  auto lanes = cast<VectorType>(operands[VPIntrinsic::getMaskParamPos(id).value_or(0)].getType());
  if (VPIntrinsic::getVectorLengthParamPos(id) != operands.size() - 1)
    return failure();
  Value active = takeActiveLanes(lanes);
  if (id == Intrinsic::experimental_vp_strided_load ||
      id == Intrinsic::experimental_vp_strided_store) {
    Value stride = operands.pop_back_val();
    VectorType offsets = lanes.clone(stride.getType());
    Value steps = intrinsic(Intrinsic::stepvector, offsets, {});
    Value bytes = LLVM::MulOp::create(builder, steps, splat(offsets, stride));
    Value &address = operands.back();
    address = LLVM::GEPOp::create(builder, lanes.clone(address.getType()), builder.getI8Type(),
                                  address, bytes);
    return accessMasked(type ? Intrinsic::masked_gather : Intrinsic::masked_scatter, active);
  }
  if (id == Intrinsic::vp_merge)
    return instruction("select", type, {active, operands[1], operands[2]});

  std::optional<Intrinsic::ID> functional = VPIntrinsic::getFunctionalIntrinsicIDForVP(id);
  if (functional && VPIntrinsic::getMemoryPointerParamPos(id))
    return accessMasked(*functional, active);
  if (functional && llvm::VPReductionIntrinsic::isVPReduction(id))
    return reduce(*functional, active);
  if (functional)
    return intrinsic(*functional, type, operands);
  std::optional<unsigned> opcode = VPIntrinsic::getFunctionalOpcodeForVP(id);
  if (!opcode)
    return failure();
  if (llvm::Instruction::isIntDivRem(*opcode))
    operands[1] = LLVM::SelectOp::create(builder, active, operands[1], number(type, 1));
  return instruction(llvm::Instruction::getOpcodeName(*opcode), type, operands);
}

/// A matrix is its columns, one after another.
Value Expander::multiply(int rows, int inner, int columns) {
  StringRef prefix = isa<FloatType>(getElementTypeOrSelf(type)) ? "f" : "";
  Value result = poison(type);
  for (int column : llvm::seq(columns)) {
    Value sum;
    for (int step : llvm::seq(inner)) {
      Value left = pick(operands[0], rows, [&](int row) { return step * rows + row; });
      Value right = pick(operands[1], rows, [&](int) { return column * inner + step; });
      Value product = instruction(prefix + "mul", left.getType(), {left, right});
      sum = sum ? instruction(prefix + "add", left.getType(), {sum, product}) : product;
    }
    result = insertColumn(result, sum, column);
  }
  return result;
}

Value Expander::accessColumns(int rows, int columns) {
  Type lane = getElementTypeOrSelf(type ? type : operands[0].getType());
  ArrayRef<Value> rest = ArrayRef(operands).drop_front(type ? 0 : 1);
  Value address = rest[0];
  bool isVolatile = matchInteger(rest[2]) != APInt(1, 0);
  Value result = type ? poison(type) : nullptr;
  for (int column : llvm::seq(columns)) {
    if (column != 0)
      address = LLVM::GEPOp::create(builder, address.getType(), lane, address, rest[1]);
    if (type) {
      Value loaded = LLVM::LoadOp::create(builder, VectorType::get(rows, lane), address,
                                          /*alignment=*/1, isVolatile);
      result = insertColumn(result, loaded, column);
    } else {
      Value stored = pick(operands[0], rows, [&](int row) { return column * rows + row; });
      LLVM::StoreOp::create(builder, stored, address, /*alignment=*/1, isVolatile);
    }
  }
  return result;
}

FailureOr<Value> Expander::expandMatrix() {
  auto takeSize = [&] {
    return static_cast<int>(
        matchInteger(operands.pop_back_val()).value_or(APInt()).getLimitedValue(INT16_MAX));
  };
  int columns = takeSize();
  int inner = id == Intrinsic::matrix_multiply ? takeSize() : 0;
  int rows = takeSize();
  auto holds = [](Type matrix, int height, int width) {
    return countLanes(matrix) == static_cast<int64_t>(height) * width;
  };
  if (!holds(type ? type : operands[0].getType(), rows, columns))
    return failure();
  if (id == Intrinsic::matrix_transpose) {
    if (operands[0].getType() != type)
      return failure();
    return pick(operands[0], rows * columns,
                [&](int at) { return at % columns * rows + at / columns; });
  }
  if (id != Intrinsic::matrix_multiply)
    return accessColumns(rows, columns);
  Type lane = getElementTypeOrSelf(type);
  if (!holds(operands[0].getType(), rows, inner) || !holds(operands[1].getType(), inner, columns) ||
      llvm::any_of(operands, [&](Value factor) { return getElementTypeOrSelf(factor) != lane; }))
    return failure();
  return multiply(rows, inner, columns);
}

bool isCompoundVectorIntrinsic(Intrinsic::ID id) {
  return VPIntrinsic::isVPIntrinsic(id) ||
         llvm::is_contained({Intrinsic::matrix_multiply, Intrinsic::matrix_transpose,
                             Intrinsic::matrix_column_major_load,
                             Intrinsic::matrix_column_major_store},
                            id);
}

LogicalResult expandVectorIntrinsic(LLVM::CallIntrinsicOp call) {
  auto isScalable = [](Type type) {
    return isa<VectorType>(type) && cast<VectorType>(type).isScalable();
  };
  FailureOr<Value> result = failure();
  if (llvm::none_of(call->getOperandTypes(), isScalable) &&
      llvm::none_of(call->getResultTypes(), isScalable))
    result = VPIntrinsic::isVPIntrinsic(getIntrinsicId(call)) ? Expander(call).expandPredicated()
                                                              : Expander(call).expandMatrix();
  if (failed(result))
    return call.emitError() << "'" << call.getIntrin() << "' is not supported with these operands";
  if (*result)
    call->getResult(0).replaceAllUsesWith(*result);
  call.erase();
  return success();
}

} // namespace lathe::prepare
