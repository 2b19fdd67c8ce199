// A function's entry, what its attributes ask of its frame, and the intrinsics that look at that.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using prepare::findAttribute;
namespace Intrinsic = llvm::Intrinsic;

constexpr uint64_t kMinProbeBytes = 64, kMaxProbeBytes = 4096;
/// Each frame that `llvm.frameaddress` looks through takes an instruction.
constexpr uint64_t kMaxFrameDepth = 1 << 16;

/// An attribute or feature that asks for code which Lathe does not write, or nothing.
static StringRef findUnsupportedRequest(LLVM::LLVMFuncOp func, const TargetInfo &target) {
  if (func.getArmStreaming() || func.getArmLocallyStreaming() || func.getArmNewZa())
    return "SME state";
  if (func.getGarbageCollector())
    return "gc";
  if (func.getInstrumentFunctionEntry() || func.getInstrumentFunctionExit())
    return "instrument-function";

  static constexpr StringLiteral kPrefixes[] = {"alignstack",
                                                "branch-protection-pauth-lr",
                                                "cmse_nonsecure",
                                                "fentry-call",
                                                "function-instrument",
                                                "instrument-function",
                                                "interrupt",
                                                "patchable-function",
                                                "ptrauth-",
                                                "safestack",
                                                "sanitize_memtag",
                                                "shadowcallstack",
                                                "speculative_load_hardening",
                                                "split-stack",
                                                "stackrealign",
                                                "xray-instruction-threshold",
                                                "zero-call-used-regs"};
  auto isOff = [](std::optional<StringRef> value) {
    return llvm::is_contained({"0", "false", "none", "skip", "xray-never"}, value.value_or("0"));
  };
  if (ArrayAttr attributes = func.getPassthroughAttr())
    for (Attribute attribute : attributes) {
      auto pair = dyn_cast<ArrayAttr>(attribute);
      auto key = dyn_cast<StringAttr>(pair && !pair.empty() ? pair[0] : attribute);
      StringRef name = key ? key.getValue() : "";
      bool isUnsupported =
          llvm::any_of(kPrefixes, [&](StringRef prefix) { return name.starts_with(prefix); }) ||
          (!target.isA64() &&
           (name == "sign-return-address" || name == "branch-target-enforcement"));
      if (isUnsupported && !isOff(findAttribute(func, name)))
        return name;
    }
  for (StringRef features :
       {target.getAttr().getFeatures(), findAttribute(func, "target-features").value_or("")})
    for (StringRef feature : {"+harden-sls-retbr", "+harden-sls-blr", "+call-saved-x"})
      if (size_t at = features.find(feature); at != StringRef::npos)
        return features.drop_front(at).split(',').first;
  if (LLVM::TargetFeaturesAttr features = func.getTargetFeaturesAttr())
    for (StringRef feature : {"+harden-sls-retbr", "+harden-sls-blr"})
      if (features.contains(feature))
        return feature;
  return {};
}

LogicalResult ScalarSelector::readFrameAttributes() {
  LLVM::LLVMFuncOp func = sourceFunction;
  if (StringRef name = findUnsupportedRequest(func, arm); !name.empty())
    return refuse(func) << "'" << name << "' is not supported";
  frame.isNaked = findAttribute(func, "naked").has_value();
  frame.preservesMost = func.getCConv() == LLVM::CConv::PreserveMost;
  frame.preservesVectors = func.getCConv() == LLVM::CConv::AArch64_VectorCall;
  frame.hasUnwindTable =
      !func.getNoUnwind() || (func.getUwtableKind() && func.getUwtableKindAttr().getUwtableKind() !=
                                                           LLVM::uwtable::UWTableKind::None);
  frame.hasLandingPads =
      findAttribute(func, "branch-target-enforcement").value_or("false") != "false";

  StringRef signing = findAttribute(func, "sign-return-address").value_or("none");
  StringRef key = findAttribute(func, "sign-return-address-key").value_or("a_key");
  if (!llvm::is_contained({"none", "non-leaf", "all"}, signing) ||
      !llvm::is_contained({"a_key", "b_key"}, key))
    return refuse(func) << "'sign-return-address' cannot be '" << signing << "' with '" << key
                        << "'";
  frame.signsReturn = signing != "none";
  frame.signsInLeaf = signing == "all";
  frame.usesKeyB = frame.signsReturn && key == "b_key";

  if (std::optional<StringRef> probe = findAttribute(func, "probe-stack")) {
    if (probe != "inline-asm")
      return refuse(func) << "'probe-stack' must be 'inline-asm', not '" << *probe << "'";
    uint64_t bytes = kMaxProbeBytes;
    std::optional<StringRef> stated = findAttribute(func, "stack-probe-size");
    if ((stated && stated->getAsInteger(0, bytes)) || bytes < kMinProbeBytes)
      return refuse(func) << "'stack-probe-size' must be at least " << kMinProbeBytes;
    frame.probeBytes = llvm::bit_floor(std::min(bytes, kMaxProbeBytes));
  }
  return success();
}

Value ScalarSelector::buildArgumentAddress(int64_t offset) {
  return emitValue(Role::argument_address, isA64(), {}, {{core.fields.offset, offset}});
}

Value ScalarSelector::loadArgument(const Transfer &transfer, uint64_t offset) {
  auto distance = static_cast<int64_t>(offset);
  if (!transfer.asWords && target.getBank(transfer.type) != Bank::gpr)
    return vector->buildLoad(buildArgumentAddress(0), distance, transfer.bytes);
  // `load_argument` may be repeated at any later point.
  if (overwritesArguments)
    return loadCore(Role::ldr, isA64(), buildArgumentAddress(0), offset);
  return emitValue(Role::load_argument, isA64(), {}, {{core.fields.offset, distance}});
}

/// Stores ARMv7's registers from `first` on where they would be if r0 to r3 were the first words on
/// the stack, and returns that address.
Value ScalarSelector::pushArguments(ValueRange registers, mach::RegType first) {
  int64_t bytes = 4 * (4 - int64_t(first.getFirst()));
  frame.pushedBytes = std::max<uint64_t>(frame.pushedBytes, bytes);
  Value start = buildArgumentAddress(-bytes);
  for (auto [index, word] : llvm::enumerate(registers))
    storeCore(Role::str, false, word, start, 4 * index);
  return start;
}

/// The address of a `byval` argument, some of whose words have come in `registers`.
Value ScalarSelector::receiveCopy(const Transfer &transfer, ValueRange registers) {
  const Place &first = transfer.places.front();
  Value start = first.reg ? pushArguments(registers, first.reg)
                          : buildArgumentAddress(static_cast<int64_t>(first.offset));
  return transfer.copyAlignment > arm.getStackAlignment() ? copyToStack(start, transfer) : start;
}

/// On AArch64 the core registers are saved first, and then the vector registers.
void ScalarSelector::saveSpareArguments() {
  ArrayRef<mach::RegType> spare = ownConvention.spare;
  ValueRange values = ValueRange(spareArguments).take_front(spare.size());
  if (spare.empty())
    return;
  if (!isA64()) {
    pushArguments(values, spare.front());
    return;
  }
  savedArguments = createSlot(16 * (4 + 8), 16);
  Value start = buildSlotAddress(savedArguments, 16);
  for (auto [reg, value] : llvm::zip_equal(spare, values)) {
    int64_t unit = reg.getFirst();
    if (target.getBank(reg) == Bank::gpr)
      storeCore(Role::str, true, value, start, 8 * unit);
    else
      vector->buildStore(value, start, 64 + (16 * unit), 16);
  }
}

LogicalResult ScalarSelector::selectVaStart(LLVM::CallIntrinsicOp op) {
  if (!sourceFunction.isVarArg())
    return refuse(op) << "'va_start' needs a variadic function";
  Value list = getCore(op.getOperand(0));
  auto stackBytes = static_cast<int64_t>(ownConvention.stackBytes);
  auto count = [&](unsigned bank) -> int64_t {
    return llvm::count_if(ownConvention.spare,
                          [&](mach::RegType reg) { return target.getBank(reg) == bank; });
  };
  if (!isA64()) {
    storeCore(Role::str, false, buildArgumentAddress(stackBytes - (4 * count(Bank::gpr))), list, 0);
    return success();
  }
  // The fields are those of AAPCS64: __stack, __gr_top, __vr_top, __gr_offs and __vr_offs.
  storeCore(Role::str, true, buildArgumentAddress(stackBytes), list, 0);
  if (savedArguments) {
    Value start = buildSlotAddress(savedArguments, 16);
    storeCore(Role::str, true, buildOffset(start, 64), list, 8);
    storeCore(Role::str, true, buildOffset(start, 64 + 128), list, 16);
  }
  storeCore(Role::str, false, buildConstant(-8 * count(Bank::gpr), 32), list, 24);
  storeCore(Role::str, false, buildConstant(-16 * count(Bank::vector), 32), list, 28);
  return success();
}

LogicalResult ScalarSelector::selectEntry() {
  if (failed(readFrameAttributes()))
    return failure();
  FailureOr<Convention> convention =
      Convention::assign(Signature(sourceFunction), arm, layout, builder.getLoc());
  if (failed(convention))
    return failure();
  ownConvention = std::move(*convention);

  bool startsList = false, forwardsList = false;
  if (sourceFunction.isVarArg() || ownConvention.stackBytes != 0)
    for (Operation &op : sourceFunction.getOps()) {
      startsList |= prepare::getIntrinsicId(&op) == Intrinsic::vastart;
      if (auto call = dyn_cast<LLVM::CallOp>(op); call && op.hasAttr(kTailAttrName)) {
        overwritesArguments = true;
        forwardsList |= call.getTailCallKind() == LLVM::TailCallKind::MustTail;
      }
    }
  if (!arm.has(Feature::vfp3))
    llvm::erase_if(ownConvention.spare,
                   [&](mach::RegType reg) { return target.getBank(reg) == Bank::vector; });

  SmallVector<Type> inputs = Convention::getRegisters(ownConvention.arguments);
  size_t named = inputs.size();
  if (sourceFunction.isVarArg() && (startsList || forwardsList)) {
    llvm::append_range(inputs, ownConvention.spare);
    // The function that is forwarded to may return its result in memory.
    if (isA64() && forwardsList && !llvm::is_contained(inputs, arm.getGpr(8)))
      inputs.push_back(arm.getGpr(8));
  }
  function.setFunctionType(
      builder.getFunctionType(inputs, Convention::getRegisters(ownConvention.results)));
  for (Type type : inputs)
    function.front().addArgument(type, builder.getLoc());
  llvm::append_range(spareArguments, function.getArguments().drop_front(named));
  if (startsList)
    saveSpareArguments();
  if (!frame.isNaked || llvm::any_of(sourceFunction.getArguments(),
                                     [](Value argument) { return !argument.use_empty(); }))
    receive(sourceFunction.getArguments(), ownConvention.arguments, function.getArguments());
  return success();
}

LogicalResult ScalarSelector::finish() {
  using Kind = LLVM::framePointerKind::FramePointerKind;
  LLVM::FramePointerKindAttr stated = sourceFunction.getFramePointerAttr();
  Kind kind = stated && !frame.isNaked ? stated.getFramePointerKind() : Kind::None;
  auto makesCalls = [&] {
    return llvm::any_of(function.getOps<mach::CallOp>(),
                        [](mach::CallOp call) { return !call->hasAttr(kTailAttrName); });
  };
  frame.hasRecord |= kind == Kind::All ||
                     ((kind == Kind::NonLeaf || kind == Kind::NonLeafNoReserve) && makesCalls());
  frame.reservesPointer = !frame.hasRecord && (kind == Kind::Reserved || kind == Kind::NonLeaf);
  frame.attachTo(function);
  return failure(failedComparison);
}

/// A frame record is the caller's frame pointer, and then the return address.
LogicalResult ScalarSelector::selectFrameAddress(LLVM::CallIntrinsicOp op, bool ofReturn) {
  uint64_t depth = prepare::matchInteger(op.getOperand(0)).value_or(APInt()).getLimitedValue();
  if (depth > kMaxFrameDepth)
    return refuse(op) << "the depth may be at most " << kMaxFrameDepth;
  frame.hasRecord = true;
  Value address = emitValue(Role::frame_address, isA64(), {});
  for (; depth != 0; --depth)
    address = loadCore(Role::ldr, isA64(), address, 0);
  if (ofReturn)
    address = loadCore(Role::ldr, isA64(), address, arm.getWordBytes());
  return define(op,
                ofReturn && isA64() ? emitValue(Role::strip_signature, true, address) : address);
}

std::optional<LogicalResult> ScalarSelector::selectFrameIntrinsic(LLVM::CallIntrinsicOp op) {
  switch (Intrinsic::ID id = prepare::getIntrinsicId(op)) {
  case Intrinsic::vastart:
    return selectVaStart(op);
  case Intrinsic::stacksave:
    return define(op, emitValue(Role::get_stack_top, isA64(), {}));
  case Intrinsic::stackrestore:
    frame.hasRecord = true;
    emit(frame.probeBytes != 0 ? Role::probe_stack_top : Role::set_stack_top, isA64(),
         getCore(op.getOperand(0)));
    return success();
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
    return selectFrameAddress(op, id == Intrinsic::returnaddress);
  case Intrinsic::addressofreturnaddress:
    frame.hasRecord = true;
    return define(op, buildOffset(emitValue(Role::frame_address, isA64(), {}), arm.getWordBytes()));
  case Intrinsic::sponentry:
    return define(op, buildArgumentAddress(0));
  default:
    return std::nullopt;
  }
}
