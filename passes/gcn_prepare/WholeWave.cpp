// Whole-wave mode, without a change of EXEC.
//
// The inactive lanes of a VGPR hold other values, so nothing may be computed in them. The operand
// of `strict.wwm` is instead computed for each of the 64 lanes as a uniform value. An exchange with
// a constant pattern then costs nothing, and any other operation is repeated for each lane.

#include "passes/gcn_prepare/WholeWave.h"

#include "dialects/gcn/Gcn.h"
#include "passes/gcn/Divergence.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using gcn::kWaveSize;
using prepare::getIntrinsicId;
namespace Intrinsic = llvm::Intrinsic;

static constexpr int kRow = 16;

/// The lane that a DPP control reads for `lane`, or a negative number if there is none.
static int getDppSource(int control, int lane) {
  int row = lane & -kRow;
  int column = lane % kRow;
  int count = control % kRow;
  if (control < 0x100)
    return (lane & -4) + (control >> (2 * (lane % 4)) & 3);
  switch (control < 0x130 || control >= 0x150 ? control - count : control) {
  case 0x100: // row_shl
    return column + count < kRow ? lane + count : -1;
  case 0x110: // row_shr
    return column >= count ? lane - count : -1;
  case 0x120: // row_ror
    return row + ((lane - count) & (kRow - 1));
  case 0x130: // wave_shl
    return lane + 1 < int(kWaveSize) ? lane + 1 : -1;
  case 0x134: // wave_rol
    return (lane + 1) % int(kWaveSize);
  case 0x138: // wave_shr
    return lane - 1;
  case 0x13c: // wave_ror
    return (lane - 1) & int(kWaveSize - 1);
  case 0x140: // row_mirror
    return lane ^ (kRow - 1);
  case 0x141: // row_half_mirror
    return lane ^ ((kRow / 2) - 1);
  case 0x142: // row_bcast:15
    return row - 1;
  case 0x143: // row_bcast:31
    return lane >= 2 * kRow ? (2 * kRow) - 1 : -1;
  case 0x150: // row_newbcast
    return row + count;
  default:
    return -1;
  }
}

/// Patterns from this one on rotate, or reorder for a Fourier transform.
static constexpr int kFirstSpecialSwizzle = 0xc000;

static int getSwizzleSource(int pattern, int lane) {
  if (pattern >= 0x8000)
    return getDppSource(pattern & 0xff, lane);
  return (lane & 32) | (((lane & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31));
}

static int getConstant(Value value) {
  std::optional<APInt> constant = prepare::matchInteger(value);
  return constant ? static_cast<int>(constant->getLimitedValue(INT_MAX)) : 0;
}

static bool isRoot(Operation *op) {
  return llvm::is_contained({Intrinsic::amdgcn_strict_wwm, Intrinsic::amdgcn_wwm},
                            getIntrinsicId(op));
}

/// Whether each lane's result depends on that lane's operands alone.
static bool isLanewise(Operation *op) {
  return op->getNumResults() == 1 &&
         gcn::getDivergenceSources().ofResults(op) == Divergence::FromOperands &&
         (isa<LLVM::CallIntrinsicOp>(op) || isMemoryEffectFree(op));
}

static bool isExchange(Operation *op) {
  switch (getIntrinsicId(op)) {
  case Intrinsic::amdgcn_ballot:
  case Intrinsic::amdgcn_ds_bpermute:
  case Intrinsic::amdgcn_mov_dpp:
  case Intrinsic::amdgcn_readfirstlane:
  case Intrinsic::amdgcn_readlane:
  case Intrinsic::amdgcn_update_dpp:
    return true;
  case Intrinsic::amdgcn_ds_swizzle:
    return getConstant(op->getOperand(1)) < kFirstSpecialSwizzle;
  default:
    return false;
  }
}

/// Whether the op is lanewise, given the lane's number.
static bool usesPosition(Operation *op) {
  return llvm::is_contained({Intrinsic::amdgcn_inverse_ballot, Intrinsic::amdgcn_mbcnt_hi,
                             Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_writelane},
                            getIntrinsicId(op));
}

namespace {

/// A uniform value for each lane.
using Lanes = std::array<Value, kWaveSize>;

class WholeWave {
public:
  explicit WholeWave(MLIRContext *context)
      : builder(UnknownLoc::get(context), context), i32(builder.getI32Type()),
        i64(builder.getI64Type()) {}
  /// What the active lanes get from `root`, or null after an error.
  Value expand(Operation *root);

private:
  Value number(Type type, uint64_t value) {
    return LLVM::ConstantOp::create(builder, type, APInt(type.getIntOrFloatBitWidth(), value));
  }
  Value call(Intrinsic::ID id, Type type, ArrayRef<Value> arguments) {
    return prepare::createIntrinsic(builder, builder.getLoc(), id, type, arguments)->getResult(0);
  }
  Value testBit(Value mask, unsigned lane);
  Value isLane(Value index, unsigned lane);
  const Lanes &get(Value value) const { return lanes.find(value)->second; }
  Value pick(const Lanes &from, Value index);

  Lanes readActive(Value value, const Lanes &inactive);
  Value computeAt(Operation *op, unsigned lane);
  Value exchangeAt(Operation *op, unsigned lane);
  LogicalResult compute(Value value);

  ImplicitLocOpBuilder builder;
  Type i32, i64;
  DenseMap<Value, Lanes> lanes;
};

} // namespace

Value WholeWave::testBit(Value mask, unsigned lane) {
  Value shifted = LLVM::LShrOp::create(builder, mask, number(mask.getType(), lane));
  return LLVM::TruncOp::create(builder, builder.getI1Type(), shifted);
}

Value WholeWave::isLane(Value index, unsigned lane) {
  Value wrapped = LLVM::AndOp::create(builder, index, number(i32, kWaveSize - 1));
  return LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::eq, wrapped, number(i32, lane));
}

Value WholeWave::pick(const Lanes &from, Value index) {
  if (std::optional<APInt> constant = prepare::matchInteger(index))
    return from[constant->getZExtValue() % kWaveSize];
  Value picked = from.front();
  for (unsigned lane = 1; lane < kWaveSize; ++lane)
    picked = LLVM::SelectOp::create(builder, isLane(index, lane), from[lane], picked);
  return picked;
}

Lanes WholeWave::readActive(Value value, const Lanes &inactive) {
  Value active = call(Intrinsic::amdgcn_ballot, i64, number(builder.getI1Type(), 1));
  Lanes result;
  for (unsigned lane = 0; lane < kWaveSize; ++lane) {
    Value own = call(Intrinsic::amdgcn_readlane, value.getType(), {value, number(i32, lane)});
    result[lane] = LLVM::SelectOp::create(builder, testBit(active, lane), own, inactive[lane]);
  }
  return result;
}

Value WholeWave::computeAt(Operation *op, unsigned lane) {
  auto operands = llvm::map_to_vector<4>(op->getOperands(), [&](Value v) { return get(v)[lane]; });
  Intrinsic::ID id = getIntrinsicId(op);
  if (isRoot(op))
    return operands[0];
  if (id == Intrinsic::amdgcn_inverse_ballot)
    return testBit(operands[0], lane);
  if (id == Intrinsic::amdgcn_writelane)
    return LLVM::SelectOp::create(builder, isLane(operands[1], lane), operands[0], operands[2]);
  if (id == Intrinsic::amdgcn_mbcnt_lo || id == Intrinsic::amdgcn_mbcnt_hi) {
    auto below = llvm::maskTrailingOnes<uint64_t>(lane);
    Value half =
        number(i32, id == Intrinsic::amdgcn_mbcnt_lo ? llvm::Lo_32(below) : llvm::Hi_32(below));
    Value counted = LLVM::AndOp::create(builder, operands[0], half);
    return LLVM::AddOp::create(builder, call(Intrinsic::ctpop, i32, counted), operands[1]);
  }
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  return copy->getResult(0);
}

Value WholeWave::exchangeAt(Operation *op, unsigned lane) {
  const Lanes &first = get(op->getOperand(0));
  Type type = op->getResult(0).getType();
  switch (getIntrinsicId(op)) {
  case Intrinsic::amdgcn_readfirstlane:
    return first.front();
  case Intrinsic::amdgcn_readlane:
    return pick(first, get(op->getOperand(1)).front());
  case Intrinsic::amdgcn_ds_swizzle:
    return first[getSwizzleSource(getConstant(op->getOperand(1)), static_cast<int>(lane))];
  case Intrinsic::amdgcn_ds_bpermute:
    return pick(get(op->getOperand(1)), LLVM::LShrOp::create(builder, first[lane], number(i32, 2)));
  case Intrinsic::amdgcn_ballot: {
    Value mask = number(type, 0);
    for (unsigned bit = 0; bit < std::min(kWaveSize, type.getIntOrFloatBitWidth()); ++bit) {
      Value set = LLVM::OrOp::create(builder, mask, number(type, uint64_t(1) << bit));
      mask = LLVM::SelectOp::create(builder, first[bit], set, mask);
    }
    return mask;
  }
  default:
    break;
  }
  // The last operands of a DPP move are its source, its control, two masks and `bound_ctrl`.
  OperandRange last = op->getOperands().take_back(5);
  if ((getConstant(last[2]) >> (lane / kRow) & getConstant(last[3]) >> (lane / 4 % 4) & 1) == 0)
    return first[lane];
  int source = getDppSource(getConstant(last[1]), static_cast<int>(lane));
  if (source >= 0)
    return get(last[0])[source];
  return getConstant(last[4]) != 0 ? LLVM::ZeroOp::create(builder, type) : first[lane];
}

/// The operands of an op that are computed in every lane if its result is.
static OperandRange getWholeOperands(Operation *op) {
  if (getIntrinsicId(op) == Intrinsic::amdgcn_set_inactive)
    return op->getOperands().drop_front();
  bool isComputed =
      isRoot(op) || isExchange(op) || usesPosition(op) || isLanewise(op) || isa<LLVM::LoadOp>(op);
  return op->getOperands().take_front(isComputed ? op->getNumOperands() : 0);
}

/// The lanes of the op's whole operands must be known.
LogicalResult WholeWave::compute(Value value) {
  builder.setInsertionPointAfterValue(value);
  builder.setLoc(value.getLoc());
  Operation *op = value.getDefiningOp();
  auto isUnchanged = [&](Value operand) { return get(operand).front() == operand; };
  auto isUniform = [&](Value operand) { return llvm::all_equal(get(operand)); };
  Lanes result;
  result.fill(value);
  if (!op) {
    auto argument = cast<BlockArgument>(value);
    // The inactive lanes of a divergent argument are undefined, and those of another are like all.
    if (!argument.getOwner()->isEntryBlock() ||
        gcn::getDivergenceSources().isDivergentArgument(argument)) {
      result.fill(call(Intrinsic::amdgcn_readfirstlane, value.getType(), value));
      result = readActive(value, result);
    }
  } else if (Intrinsic::ID id = getIntrinsicId(op); id == Intrinsic::amdgcn_set_inactive) {
    result = readActive(op->getOperand(0), get(op->getOperand(1)));
  } else if (id == Intrinsic::amdgcn_ballot || id == Intrinsic::amdgcn_readlane) {
    result.fill(exchangeAt(op, 0));
  } else if (isExchange(op)) {
    for (unsigned lane = 0; lane < kWaveSize; ++lane)
      result[lane] = exchangeAt(op, lane);
  } else if (gcn::getDivergenceSources().ofResults(op) == Divergence::FromOperands &&
             getWholeOperands(op).size() == op->getNumOperands() &&
             llvm::all_of(op->getOperands(), isUnchanged)) {
    // It is uniform as it stands.
  } else if (isLanewise(op) && llvm::all_of(op->getOperands(), isUniform)) {
    result.fill(computeAt(op, 0));
  } else if (isLanewise(op) || usesPosition(op) || isRoot(op)) {
    for (unsigned lane = 0; lane < kWaveSize; ++lane)
      result[lane] = computeAt(op, lane);
  } else {
    return emitError(op->getLoc(), "cannot compute this value for inactive lanes in whole-wave "
                                   "mode; pass it through 'llvm.amdgcn.set.inactive'");
  }
  lanes[value] = result;
  return success();
}

Value WholeWave::expand(Operation *root) {
  SmallVector<Value> order;
  DenseSet<Value> seen;
  SmallVector<std::pair<Value, bool>> stack = {{root->getOperand(0), false}};
  bool crossesLanes = false;
  while (!stack.empty()) {
    auto [value, isReady] = stack.pop_back_val();
    if (isReady)
      order.push_back(value);
    if (isReady || !seen.insert(value).second)
      continue;
    stack.emplace_back(value, true);
    Operation *op = value.getDefiningOp();
    if (!op)
      continue;
    // An exchange without a rule is reported later.
    crossesLanes |= isExchange(op) || (isa<LLVM::CallIntrinsicOp, LLVM::InlineAsmOp>(op) &&
                                       op->getNumOperands() != 0 && getWholeOperands(op).empty());
    for (Value operand : getWholeOperands(op))
      stack.emplace_back(operand, false);
  }
  if (!crossesLanes)
    return root->getOperand(0);
  for (Value value : order)
    if (!lanes.contains(value) && failed(compute(value)))
      return {};

  builder.setInsertionPoint(root);
  builder.setLoc(root->getLoc());
  const Lanes &all = get(root->getOperand(0));
  Value result = all.front();
  for (unsigned lane = 1; lane < kWaveSize; ++lane)
    if (all[lane] != all.front())
      result = call(Intrinsic::amdgcn_writelane, result.getType(),
                    {all[lane], number(i32, lane), result});
  return result;
}

bool gcn::isAboutWholeWave(Operation *op) {
  return isRoot(op) || getIntrinsicId(op) == Intrinsic::amdgcn_set_inactive;
}

LogicalResult gcn::expandWholeWave(ArrayRef<LLVM::CallIntrinsicOp> calls) {
  WholeWave wave(calls.front()->getContext());
  // A root may be part of another's operand, so all are expanded before any is replaced.
  SmallVector<std::pair<Operation *, Value>> roots;
  for (Operation *call : calls)
    if (isRoot(call) && !roots.emplace_back(call, wave.expand(call)).second)
      return failure();
  for (auto [root, value] : roots)
    root->setOperand(0, value);
  for (Operation *call : calls)
    if (isAboutWholeWave(call)) {
      call->getResult(0).replaceAllUsesWith(call->getOperand(0));
      call->erase();
    }
  return success();
}
