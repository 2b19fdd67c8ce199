// Rewrites the NEON intrinsics that LLVM once had, and has dropped with no upgrade of its own, as
// the generic operations that replaced them:
//
//   %n = @llvm.arm.neon.vshiftn(%x, splat -8)   =>   %n = trunc (lshr %x, splat 8)
//
// Selection folds those into the instruction that the intrinsic named.

#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "support/Walk.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
namespace I = llvm::Intrinsic;

namespace lathe::arm {

#define GEN_PASS_DEF_UPGRADEINTRINSICS
#include "passes/arm_prepare/Passes.h.inc"

namespace {

/// What an intrinsic makes of its last operands.
enum class Core : uint8_t {
  Copy,
  Add,
  Sub,
  Mul,
  Difference,
  DoublingMul,
  ShiftLeft,
  ShiftRight,
  /// Of magnitudes.
  CompareGe,
  CompareGt,
};

/// What it then does with that.
enum class Finish : uint8_t { None, AddToFirst, SubFromFirst, HighHalf };

struct Retired {
  StringLiteral name;
  /// Whether `s` or `u` ends the name.
  bool hasSign;
  /// A letter for each operand: the result's type (r), lanes of half its width (h) or of twice its
  /// width (w), or floats (f).
  StringLiteral operands;
  Core core;
  Finish finish = Finish::None;
};

constexpr Retired kRetired[] = {
    {"vmovl", true, "h", Core::Copy},
    {"vmovn", false, "w", Core::Copy},
    {"vaddl", true, "hh", Core::Add},
    {"vsubl", true, "hh", Core::Sub},
    {"vaddw", true, "rh", Core::Add},
    {"vsubw", true, "rh", Core::Sub},
    {"vaddhn", false, "ww", Core::Add, Finish::HighHalf},
    {"vsubhn", false, "ww", Core::Sub, Finish::HighHalf},
    {"vmlal", true, "rhh", Core::Mul, Finish::AddToFirst},
    {"vmlsl", true, "rhh", Core::Mul, Finish::SubFromFirst},
    {"vqdmlal", false, "rhh", Core::DoublingMul, Finish::AddToFirst},
    {"vqdmlsl", false, "rhh", Core::DoublingMul, Finish::SubFromFirst},
    {"vabdl", true, "hh", Core::Difference},
    {"vaba", true, "rrr", Core::Difference, Finish::AddToFirst},
    {"vabal", true, "rhh", Core::Difference, Finish::AddToFirst},
    {"vshiftl", true, "hh", Core::ShiftLeft},
    {"vshiftn", false, "ww", Core::ShiftRight},
    {"vacged", false, "ff", Core::CompareGe},
    {"vacgeq", false, "ff", Core::CompareGe},
    {"vacgtd", false, "ff", Core::CompareGt},
    {"vacgtq", false, "ff", Core::CompareGt},
};

class Upgrader {
public:
  Upgrader(Operation *call, StringRef name, const Retired &row, bool isSigned)
      : call(call), name(name), row(row), isSigned(isSigned), builder(call->getLoc(), call) {}

  LogicalResult run();

private:
  bool hasValidTypes() const;
  Value widen(Value value, bool extendsSign);
  Value buildSplat(Type type, int64_t number);
  Value buildIntrinsic(I::ID id, Type type, Value a, Value b) {
    return prepare::createIntrinsic(builder, call->getLoc(), id, type, {a, b})->getResult(0);
  }
  Value buildShift(Value value, Value amounts);
  Value buildCore(Value a, Value b);
  Value buildFinish(Value value);

  Operation *call;
  StringRef name;
  const Retired &row;
  bool isSigned;
  ImplicitLocOpBuilder builder;
  VectorType result;
};

unsigned getLaneBits(Value value) {
  return cast<VectorType>(value.getType()).getElementTypeBitWidth();
}

bool Upgrader::hasValidTypes() const {
  if (!result || result.isScalable() || !result.getElementType().isInteger() ||
      call->getNumOperands() != row.operands.size())
    return false;
  unsigned bits = result.getElementTypeBitWidth();
  int64_t size = bits * result.getNumElements();
  bool widens = row.operands.contains('h');
  if (bits < (widens ? 16 : 8) || bits > (widens ? 64 : 32) || (size != 64 && size != 128) ||
      (widens && size != 128) || (row.operands.contains('w') && size != 64) ||
      (row.operands.contains('f') && bits != 32))
    return false;
  Builder types(call->getContext());
  return llvm::all_of(llvm::zip(row.operands, call->getOperandTypes()), [&](auto pair) {
    auto [letter, type] = pair;
    if (letter == 'f')
      return type == VectorType::get(result.getShape(), types.getF32Type());
    unsigned width = letter == 'h' ? bits / 2 : bits;
    Type lane = types.getIntegerType(letter == 'w' ? 2 * bits : width);
    return type == VectorType::get(result.getShape(), lane);
  });
}

Value Upgrader::widen(Value value, bool extendsSign) {
  if (getLaneBits(value) >= result.getElementTypeBitWidth())
    return value;
  if (extendsSign)
    return LLVM::SExtOp::create(builder, result, value);
  return LLVM::ZExtOp::create(builder, result, value);
}

Value Upgrader::buildSplat(Type type, int64_t number) {
  auto vector = cast<VectorType>(type);
  Attribute lane = builder.getIntegerAttr(vector.getElementType(), number);
  return LLVM::ConstantOp::create(builder, type, DenseElementsAttr::get(vector, lane));
}

/// A shift to the right has a negative amount. Either is by at most the narrow lanes' width.
Value Upgrader::buildShift(Value value, Value amounts) {
  bool isLeft = row.core == Core::ShiftLeft;
  int64_t most = getLaneBits(value) / 2;
  std::optional<APInt> splat = prepare::matchInteger(amounts);
  int64_t low = isLeft ? 0 : -most;
  int64_t high = isLeft ? most : -1;
  if (!splat || splat->slt(low) || splat->sgt(high)) {
    emitError(call->getLoc()) << "intrinsic '" << name << "' needs one constant shift from " << low
                              << " to " << high << " in all lanes";
    return {};
  }
  Value amount = buildSplat(value.getType(), std::abs(splat->getSExtValue()));
  if (isLeft)
    return LLVM::ShlOp::create(builder, value, amount);
  return LLVM::LShrOp::create(builder, value, amount);
}

Value Upgrader::buildCore(Value a, Value b) {
  switch (row.core) {
  case Core::Copy:
    return widen(b, isSigned);
  case Core::Add:
    a = widen(a, isSigned);
    return LLVM::AddOp::create(builder, a, widen(b, isSigned));
  case Core::Sub:
    a = widen(a, isSigned);
    return LLVM::SubOp::create(builder, a, widen(b, isSigned));
  case Core::Mul:
    return buildIntrinsic(isSigned ? I::arm_neon_vmulls : I::arm_neon_vmullu, result, a, b);
  case Core::Difference:
    return widen(
        buildIntrinsic(isSigned ? I::arm_neon_vabds : I::arm_neon_vabdu, a.getType(), a, b),
        /*extendsSign=*/false);
  case Core::DoublingMul:
    return buildIntrinsic(I::arm_neon_vqdmull, result, a, b);
  case Core::ShiftLeft:
  case Core::ShiftRight:
    return buildShift(widen(a, isSigned), b);
  case Core::CompareGe:
    return buildIntrinsic(I::arm_neon_vacge, result, a, b);
  case Core::CompareGt:
    return buildIntrinsic(I::arm_neon_vacgt, result, a, b);
  }
  llvm_unreachable("unknown core");
}

Value Upgrader::buildFinish(Value value) {
  Value first = call->getOperand(0);
  bool saturates = row.core == Core::DoublingMul;
  switch (row.finish) {
  case Finish::None:
    return value;
  case Finish::AddToFirst:
    return saturates ? buildIntrinsic(I::sadd_sat, result, first, value)
                     : LLVM::AddOp::create(builder, first, value);
  case Finish::SubFromFirst:
    return saturates ? buildIntrinsic(I::ssub_sat, result, first, value)
                     : LLVM::SubOp::create(builder, first, value);
  case Finish::HighHalf:
    return LLVM::LShrOp::create(builder, value,
                                buildSplat(value.getType(), result.getElementTypeBitWidth()));
  }
  llvm_unreachable("unknown finish");
}

LogicalResult Upgrader::run() {
  if (call->getNumResults() == 1)
    result = dyn_cast<VectorType>(call->getResult(0).getType());
  if (!hasValidTypes())
    return emitError(call->getLoc())
           << "intrinsic '" << name << "' cannot have the type "
           << builder.getFunctionType(call->getOperandTypes(), call->getResultTypes());
  ValueRange last = call->getOperands().take_back(2);
  Value value = buildCore(last.front(), last.back());
  if (!value)
    return failure();
  value = buildFinish(value);
  if (value.getType() != result)
    value = LLVM::TruncOp::create(builder, result, value);
  call->getResult(0).replaceAllUsesWith(value);
  call->erase();
  return success();
}

LogicalResult upgrade(Operation *op) {
  StringRef name;
  if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op))
    name = intrinsic.getIntrin();
  else if (auto call = dyn_cast<LLVM::CallOp>(op))
    name = call.getCallee().value_or("");
  StringRef stem = name;
  if (!stem.consume_front("llvm.arm.neon."))
    return success();
  stem = stem.split('.').first;
  bool hasSign = stem.ends_with('s') || stem.ends_with('u');
  for (const Retired &row : kRetired)
    if (row.hasSign == hasSign && row.name == stem.drop_back(hasSign ? 1 : 0))
      return Upgrader(op, name, row, stem.ends_with('s')).run();
  return success();
}

class UpgradeIntrinsicsPass : public impl::UpgradeIntrinsicsBase<UpgradeIntrinsicsPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody())))
        if (failed(upgrade(&op)))
          return signalPassFailure();
  }
};

} // namespace
} // namespace lathe::arm
