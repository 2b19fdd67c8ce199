#include "dialects/arm/Frame.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

constexpr std::pair<StringLiteral, uint64_t FrameInfo::*> kSizes[] = {
    {"arm.outgoing_bytes", &FrameInfo::outgoingBytes},
    {"arm.pushed_bytes", &FrameInfo::pushedBytes},
    {"arm.probe_bytes", &FrameInfo::probeBytes}};

constexpr std::pair<StringLiteral, bool FrameInfo::*> kSwitches[] = {
    {"arm.reserves_frame_pointer", &FrameInfo::reservesPointer},
    {"arm.frame_record", &FrameInfo::hasRecord},
    {"arm.signs_return", &FrameInfo::signsReturn},
    {"arm.signs_in_leaf", &FrameInfo::signsInLeaf},
    {"arm.key_b", &FrameInfo::usesKeyB},
    {"arm.landing_pads", &FrameInfo::hasLandingPads},
    {"arm.preserves_most", &FrameInfo::preservesMost},
    {kPreservesVectorsAttrName, &FrameInfo::preservesVectors},
    {"arm.naked", &FrameInfo::isNaked},
    {"arm.unwind_table", &FrameInfo::hasUnwindTable}};

constexpr StringLiteral kUnwindAttrName = "arm.unwind";

FrameInfo FrameInfo::get(mach::FuncOp func) {
  FrameInfo info;
  DictionaryAttr attributes = func->getRawDictionaryAttrs();
  for (auto [name, member] : kSizes)
    if (auto size = attributes.getAs<IntegerAttr>(name))
      info.*member = size.getValue().getLimitedValue(UINT32_MAX);
  for (auto [name, member] : kSwitches)
    info.*member = attributes.contains(name);
  return info;
}

void FrameInfo::attachTo(mach::FuncOp func) const {
  Builder builder(func);
  NamedAttrList attributes(func->getRawDictionaryAttrs());
  for (auto [name, member] : kSizes)
    if (this->*member != 0)
      attributes.set(name, builder.getI64IntegerAttr(static_cast<int64_t>(this->*member)));
  for (auto [name, member] : kSwitches)
    if (this->*member)
      attributes.set(name, builder.getUnitAttr());
  func->setDiscardableAttrs(attributes.getDictionary(func.getContext()));
}

std::optional<UnwindNote> UnwindNote::get(Operation *op) {
  auto entries = op->getRawDictionaryAttrs().getAs<DictionaryAttr>(kUnwindAttrName);
  if (!entries)
    return std::nullopt;
  auto getList = [&](StringRef name, unsigned multiple) {
    auto list = entries.getAs<DenseI64ArrayAttr>(name);
    return list && list.size() % multiple == 0 ? list.asArrayRef() : ArrayRef<int64_t>();
  };
  UnwindNote note;
  if (auto grows = entries.getAs<IntegerAttr>("grows"))
    note.grows = grows.getValue().trySExtValue().value_or(0);
  note.base.assign(getList("base", 2));
  note.saves.assign(getList("saves", 2));
  note.restores.assign(getList("restores", 1));
  note.togglesSignature = entries.contains("toggles_signature");
  note.endsPrologue = entries.contains("ends_prologue");
  return note;
}

void UnwindNote::attachTo(Operation *op) const {
  Builder builder(op);
  NamedAttrList entries(op->getRawDictionaryAttrs().getAs<DictionaryAttr>(kUnwindAttrName));
  auto setList = [&](StringRef name, ArrayRef<int64_t> list) {
    if (!list.empty())
      entries.set(name, builder.getDenseI64ArrayAttr(list));
  };
  if (grows != 0)
    entries.set("grows", builder.getI64IntegerAttr(grows));
  setList("base", base);
  setList("saves", saves);
  setList("restores", restores);
  if (togglesSignature)
    entries.set("toggles_signature", builder.getUnitAttr());
  if (endsPrologue)
    entries.set("ends_prologue", builder.getUnitAttr());
  op->setDiscardableAttr(kUnwindAttrName, entries.getDictionary(op->getContext()));
}
