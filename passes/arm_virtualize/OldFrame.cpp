// The old frame touches the incoming arguments at its top, and holds those of calls at its bottom.
// So it is cut in two at a saved register, which no object spans, and the new frame goes between:
//
//   incoming arguments | upper part | new saves and spills | lower part
//                        pushed bytes                        outgoing bytes
//
// An address that is no longer constant is taken to stay in the part where it began.
//
// If the old stack pointer is not constant, the lower part is an object of dynamic size, and the
// top of the stack follows that pointer.

#include "passes/arm_virtualize/OldFrame.h"

#include "passes/arm_virtualize/Opaque.h"
#include "passes/virtualize/Conventions.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;
using mach::refuseToVirtualize;

namespace {

class Adopter {
public:
  Adopter(mach::InstBuilder &builder, const TargetInfo &target, const FrameFacts &facts)
      : builder(builder), target(target), facts(facts),
        bottom(-static_cast<int64_t>(llvm::alignTo(-facts.bottom, target.getStackAlignment()))),
        saves(facts.saves.begin(), facts.saves.end()) {}

  LogicalResult run(FrameInfo &info);

private:
  mach::FormRef get(Role role) const { return target.core.get(role, target.isA64()); }
  bool setsStack(Operation *sum) const {
    return sum->getResult(0).getType() == target.getStackPointer();
  }
  LogicalResult unfixStack(mach::InlineAsmOp op) {
    return unfixed.insert(op).second ? unfixRegister(op, target.getStackPointer(), target)
                                     : success();
  }
  LogicalResult findCut();
  /// Notes that the part is needed.
  bool isUpper(int64_t address);
  Value buildAddress(int64_t address, bool upper);
  Value getTop() { return builder.value(get(Role::get_stack_top), {}); }
  Value add(Value base, int64_t offset);
  LogicalResult rewrite(const FrameFacts::Use &use);
  void followStack(Operation *op);

  mach::InstBuilder &builder;
  const TargetInfo &target;
  const FrameFacts &facts;
  int64_t bottom;
  llvm::DenseSet<Operation *> saves, unfixed;
  /// The upper part starts here.
  int64_t cut = 0;
  /// The address of `bottom`.
  Value lowerBase;
  bool isDynamic = false, needsUpper = false, needsLower = false;
};

} // namespace

LogicalResult Adopter::findCut() {
  // The first op that needs the stack pointer elsewhere than at `bottom`.
  Operation *moving = facts.dynamic.empty() ? nullptr : facts.dynamic.front();
  for (auto [call, stack] : facts.calls)
    moving = moving || stack == bottom ? moving : call;
  isDynamic = moving != nullptr;
  int64_t highest = INT64_MIN;
  for (auto [sum, address] : facts.sums)
    highest = setsStack(sum) ? highest : std::max(highest, address);
  for (const FrameFacts::Use &use : facts.uses)
    highest = use.offset ? highest : std::max(highest, use.address);

  cut = facts.saveEnd.value_or(0);
  // Without calls nothing need lie at the bottom, and the whole frame can keep its addresses.
  if (facts.calls.empty() && !isDynamic && highest >= facts.saveEnd.value_or(bottom))
    cut = bottom;
  else if (!facts.saveEnd && (isDynamic || (highest >= 0 && bottom != 0)))
    return refuseToVirtualize(moving ? moving : facts.calls.front().first)
           << "the function saves no register, and so its frame cannot be divided";
  return success();
}

bool Adopter::isUpper(int64_t address) {
  needsUpper |= address >= cut && address < 0;
  needsLower |= address < cut;
  return address >= cut;
}

Value Adopter::buildAddress(int64_t address, bool upper) {
  if (!upper)
    return add(lowerBase, address - bottom);
  return add(builder.value(get(Role::argument_address), {},
                           {{target.core.fields.offset, std::max<int64_t>(address, 0)}}),
             std::min<int64_t>(address, 0));
}

Value Adopter::add(Value base, int64_t offset) {
  mach::FormRef form = get(offset < 0 ? Role::sub : Role::add);
  for (uint64_t left = llvm::AbsoluteValue(offset); left != 0;) {
    uint64_t piece = target.getAddendPiece(left);
    base = builder.value(form, {base, builder.imm(static_cast<int64_t>(piece))});
    left -= piece;
  }
  return base;
}

LogicalResult Adopter::rewrite(const FrameFacts::Use &use) {
  Operation *op = use.operand->getOwner();
  builder.moveBefore(op);
  int64_t accessed = use.address + use.offset.value_or(0);
  if (accessed < facts.bottom && !isDynamic)
    return refuseToVirtualize(op) << "it reaches below the stack pointer";
  bool upper = isUpper(accessed);
  mach::RegType base = mach::getRegType(use.operand->get());
  bool isStack = base == target.getStackPointer();
  auto inst = dyn_cast<InstOp>(op);
  const mach::FieldDesc *field = inst && use.offset && !inst.getFields().empty()
                                     ? &target.getForm(inst).fields.front()
                                     : nullptr;
  if (field && field->name == "offset" && !upper && field->accepts(accessed - bottom)) {
    inst.getFields().front() = static_cast<int32_t>(accessed - bottom);
    use.operand->set(lowerBase);
    return success();
  }
  if (!isStack && upper == (use.address >= cut))
    return success();

  Value address = buildAddress(use.address, upper);
  if (auto text = dyn_cast<mach::InlineAsmOp>(op)) {
    if (isStack && address.getType() != base && failed(unfixStack(text)))
      return failure();
    if (!isStack && address.getDefiningOp<mach::PhysRegOp>())
      address = builder.value(get(Role::mov), address);
  }
  use.operand->set(address);
  return success();
}

/// Known addresses have been replaced by now.
void Adopter::followStack(Operation *op) {
  builder.moveBefore(op);
  mach::RegType stack = target.getStackPointer();
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType() == stack)
      operand.set(getTop());
  if (op->getNumResults() != 0 && setsStack(op)) {
    op->getResult(0).setType(target.getGpr());
    builder.moveAfter(op);
    builder.inst(get(Role::set_stack_top), op->getResult(0));
  }
}

LogicalResult Adopter::run(FrameInfo &info) {
  if (failed(findCut()))
    return failure();
  lowerBase = builder.physReg(target.getStackPointer());
  if (isDynamic) {
    builder.moveBefore(&*llvm::find_if_not(builder.getFunction().front(),
                                           [](Operation &op) { return mach::isName(&op); }));
    lowerBase = add(getTop(),
                    -static_cast<int64_t>(llvm::alignTo(cut - bottom, target.getStackAlignment())));
    builder.inst(get(Role::set_stack_top), lowerBase);
  }
  for (Operation *op : facts.dynamic)
    if (auto text = dyn_cast<mach::InlineAsmOp>(op); text && failed(unfixStack(text)))
      return failure();
  for (const FrameFacts::Use &use : facts.uses)
    if (!saves.contains(use.operand->getOwner()) && failed(rewrite(use)))
      return failure();
  for (Operation *op : facts.dynamic)
    followStack(op);
  for (Operation *save : facts.saves)
    save->erase();
  for (auto [sum, address] : facts.sums) {
    builder.moveBefore(sum);
    if (!setsStack(sum))
      builder.instWithTypes(get(Role::mov), sum->getResultTypes(),
                            buildAddress(address, isUpper(address)));
    else if (isDynamic && address < cut)
      builder.inst(get(Role::set_stack_top), buildAddress(address, /*upper=*/false));
    sum->erase();
  }
  info.pushedBytes = needsUpper ? -cut : 0;
  info.outgoingBytes = needsLower && !isDynamic ? cut - bottom : 0;
  info.hasRecord |= isDynamic;
  return success();
}

LogicalResult arm::adoptFrame(mach::InstBuilder &builder, const TargetInfo &target,
                              const FrameFacts &facts, FrameInfo &info) {
  return Adopter(builder, target, facts).run(info);
}
