#include "dialects/mach/TargetInfo.h"

using namespace mlir;
using namespace lathe::mach;

MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::mach::TargetDialectInterface)

/// Wider types are rare, and come from the context.
constexpr unsigned kMaxCachedUnits = 4;
constexpr unsigned kMaxCachedSlots = 64;

TargetInfo::TargetInfo(TargetAttr attr, std::vector<BankInfo> allBanks, uint64_t features)
    : attr(attr), banks(std::move(allBanks)), features(features) {
  for (int index : llvm::seq<int>(banks.size())) {
    if (banks[index].kind == BankInfo::Kind::Flag)
      continue;
    BankInfo slots;
    slots.name = StringAttr::get(getContext(), banks[index].name + RegType::kSlotSuffix);
    slots.kind = banks[index].kind;
    slots.numUnits = RegType::kMaxUnits;
    slots.slotsOf = index;
    banks[index].slotBank = static_cast<int>(banks.size());
    banks.push_back(std::move(slots));
  }
  assert(banks.size() <= kMaxBanks);
  for (const BankInfo &bank : banks) {
    bankNames.push_back(StringAttr::get(getContext(), bank.name));
    size_t cached = bank.holdsSlots() ? kMaxCachedSlots : bank.numUnits;
    typeCache.emplace_back((cached + 1) * kMaxCachedUnits);
    reserved.emplace_back(bank.numUnits, bank.slotBank >= 0);
    for (unsigned unit : bank.order)
      reserved.back()[unit] = false;
  }
}

TargetInfo::~TargetInfo() = default;

const TargetInfo *TargetInfo::lookup(Operation *op) {
  for (FuncOp func; op; op = op->getParentOp()) {
    func = func ? func : dyn_cast<FuncOp>(op);
    auto attr = dyn_cast_or_null<TargetAttr>(op->getDiscardableAttr(kTargetAttrName));
    if (!attr)
      continue;
    const TargetInfo *target = cast<MachDialect>(attr.getDialect()).getTarget(attr, [&] {
      return emitError(op->getLoc());
    });
    return target && func ? &target->getFor(func) : target;
  }
  return nullptr;
}

const TargetInfo *TargetInfo::require(Operation *op) {
  const TargetInfo *target = lookup(op);
  if (!target)
    emitError(op->getLoc(), "the module needs a valid 'mach.target' attribute");
  return target;
}

RegType TargetInfo::getType(unsigned bank, unsigned units, int first) const {
  size_t index = (size_t(first + 1) * kMaxCachedUnits) + units - 1;
  if (units > kMaxCachedUnits || index >= typeCache[bank].size())
    return RegType::get(getContext(), bankNames[bank], units, first);
  std::atomic<const void *> &entry = typeCache[bank][index];
  if (const void *known = entry.load(std::memory_order_acquire))
    return RegType::getFromOpaquePointer(known);
  auto type = RegType::get(getContext(), bankNames[bank], units, first);
  entry.store(type.getAsOpaquePointer(), std::memory_order_release);
  return type;
}

std::string TargetInfo::describe(RegType type) const {
  if (!type.isSlot())
    return getRegisterName(type);
  return (type.getBank().getValue() + " " + Twine(type.getFirst())).str();
}

bool TargetInfo::acceptsImm(const OperandDesc &desc, int64_t value) const {
  const ImmDesc *imm = desc.imm;
  return imm && imm->isInRange(value) && (imm->rule.empty() || isEncodable(imm->rule, value));
}
