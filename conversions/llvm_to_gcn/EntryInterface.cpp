#include "conversions/llvm_to_gcn/EntryInterface.h"

#include "conversions/emit/Attributes.h"
#include "conversions/llvm_to_gcn/SourceInfo.h"
#include "dialects/gcn/Limits.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Space = llvm::AMDGPUAS;

// Far beyond any chip or runtime, and far from overflow.
static constexpr uint64_t kMaxSegmentSize = 1 << 20;

static Denormals parseDenormals(StringRef text, bool setsMode) {
  llvm::DenormalMode mode = llvm::parseDenormalFPAttribute(text);
  // Code for a mixed mode counts on denormals being neither kept nor flushed.
  if (!setsMode &&
      (mode.Input == llvm::DenormalMode::Dynamic || mode.Output == llvm::DenormalMode::Dynamic))
    return Denormals::flush_sources;
  bool keepsSources = mode.Input != llvm::DenormalMode::PreserveSign;
  bool keepsResults = mode.Output != llvm::DenormalMode::PreserveSign;
  return static_cast<Denormals>(unsigned(keepsSources) | unsigned(keepsResults) << 1);
}

LogicalResult EntryInterface::readAttributes(LLVM::LLVMFuncOp source) {
  otherDenormals = parseDenormals(source.getDenormalFpMath().value_or(""), isKernel(source));
  f32Denormals = source.getDenormalFpMathF32()
                     ? parseDenormals(*source.getDenormalFpMathF32(), isKernel(source))
                     : otherDenormals;

  if (std::optional<StringRef> sizes = findAttribute(source, "amdgpu-flat-work-group-size"))
    if (sizes->split(',').second.trim().getAsInteger(10, maxSize))
      return emitError(source.getLoc()) << "'amdgpu-flat-work-group-size' must be two numbers";
  if (std::optional<ArrayRef<int32_t>> sizes = source.getReqdWorkGroupSize()) {
    requiredSize.assign(sizes->begin(), sizes->end());
    maxSize = 1;
    for (unsigned size : requiredSize)
      maxSize = llvm::SaturatingMultiply(maxSize, size);
    if (requiredSize.size() != 3)
      return emitError(source.getLoc()) << "'reqd_work_group_size' must be three numbers";
  }
  return success();
}

LogicalResult EntryInterface::layOutArguments(LLVM::LLVMFuncOp source,
                                              prepare::TypeLayout &layout) {
  uint64_t end = 0;
  for (BlockArgument argument : source.getArguments()) {
    unsigned number = argument.getArgNumber();
    auto alignAttr = source.getArgAttrOfType<IntegerAttr>(number, "llvm.align");
    uint64_t declared = alignAttr ? alignAttr.getInt() : 0;
    auto referenced = source.getArgAttrOfType<TypeAttr>(number, "llvm.byref");
    Type type = referenced ? referenced.getValue() : argument.getType();
    if (source.getArgAttr(number, "llvm.byval"))
      return emitError(source.getLoc()) << "argument " << number << " of a kernel cannot be byval";
    uint64_t alignment = referenced && declared != 0 ? declared : layout.getAlignment(type);
    uint64_t size = layout.getAllocSize(type);
    uint64_t offset = llvm::alignTo(end, alignment);
    end = offset + size;
    if (size > kMaxSegmentSize || end > kMaxSegmentSize)
      return emitError(source.getLoc()) << "the kernel's arguments are too large";
    argsAlignment = std::max<unsigned>(argsAlignment, alignment);

    ArgKind kind = ArgKind::by_value;
    StringRef space;
    unsigned pointeeAlignment = 0;
    auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
    if (pointer && pointer.getAddressSpace() == Space::LOCAL_ADDRESS) {
      kind = ArgKind::dynamic_shared_pointer;
      pointeeAlignment = referenced ? 1 : std::max<unsigned>(declared, 1);
    } else if (pointer && size == 8) {
      kind = ArgKind::global_buffer;
      space = pointer.getAddressSpace() == Space::FLAT_ADDRESS       ? "generic"
              : pointer.getAddressSpace() == Space::CONSTANT_ADDRESS ? "constant"
                                                                     : "";
    }
    if (std::optional<ArgKind> opaque = getOpaqueKind(source, number)) {
      kind = *opaque;
      space = "";
    }
    auto arg = ArgAttr::getChecked([&] { return emitError(source.getLoc()); }, source.getContext(),
                                   kind, unsigned(offset), unsigned(size), space, pointeeAlignment,
                                   getArgSource(source, number, kind));
    if (!arg)
      return failure();
    args.push_back(arg);
    if (!argument.use_empty())
      inputs |= Input::kernarg_ptr;
  }
  ownArgsSize = end;
  return success();
}

void EntryInterface::layOutPrivateMemory(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout) {
  auto passed = source->getAttrOfType<IntegerAttr>(kStackArgumentsAttrName);
  uint64_t end = passed ? passed.getValue().getLimitedValue(INT32_MAX) : 0;
  for (auto variable : source.front().getOps<LLVM::AllocaOp>()) {
    std::optional<APInt> count = prepare::matchInteger(variable.getArraySize());
    if (!count)
      continue;
    Type type = variable.getElemType();
    uint64_t size = llvm::SaturatingMultiply(count->getLimitedValue(), layout.getAllocSize(type));
    uint64_t declared = variable.getAlignment().value_or(0);
    uint64_t alignment = declared != 0 ? declared : layout.getAlignment(type);
    // A function aligns such a variable when it runs.
    if (!isKernel(source) && alignment > kStackAlignment)
      size = llvm::SaturatingAdd(size, std::exchange(alignment, kStackAlignment) - kStackAlignment);
    end = llvm::alignTo(end, alignment);
    privateAddresses[variable] = end;
    end = std::min<uint64_t>(llvm::SaturatingAdd(end, size), INT32_MAX);
  }
  privateSize = llvm::alignTo(end, 4);
  if (isKernel(source) && hasPrivateMemory && !target->has(Feature::architected_scratch))
    inputs |= Input::scratch_buffer | Input::scratch_wave_offset |
              (hasPrivateCast ? Input::flat_scratch_init : Input::none);
}

std::optional<unsigned> EntryInterface::getPrivateAddress(LLVM::AllocaOp variable) const {
  auto found = privateAddresses.find(variable);
  return found == privateAddresses.end() ? std::nullopt : std::optional(found->second);
}

/// The bytes of the hidden arguments that the kernel loads, or nothing if a pointer escapes.
static std::optional<std::bitset<kHiddenArgsSize>> findHiddenBytes(ArrayRef<Value> pointers,
                                                                   prepare::TypeLayout &layout) {
  std::bitset<kHiddenArgsSize> bytes;
  SmallVector<std::pair<Value, uint64_t>> worklist;
  for (Value pointer : pointers)
    worklist.emplace_back(pointer, 0);
  while (!worklist.empty()) {
    auto [pointer, offset] = worklist.pop_back_val();
    for (Operation *user : pointer.getUsers()) {
      if (auto load = dyn_cast<LLVM::LoadOp>(user)) {
        uint64_t end = offset + layout.getAllocSize(load.getType());
        for (uint64_t at = offset; at < end && at < kHiddenArgsSize; ++at)
          bytes.set(at);
      } else if (auto gep = dyn_cast<LLVM::GEPOp>(user);
                 gep && layout.decompose(gep).terms.empty()) {
        worklist.emplace_back(gep, offset + layout.decompose(gep).offset);
      } else {
        return std::nullopt;
      }
    }
  }
  return bytes;
}

void EntryInterface::addHiddenArguments(LLVM::LLVMFuncOp source,
                                        std::optional<std::bitset<kHiddenArgsSize>> bytes) {
  static constexpr std::pair<ArgKind, StringLiteral> kRefusals[] = {
      {ArgKind::hidden_hostcall_buffer, "amdgpu-no-hostcall-ptr"},
      {ArgKind::hidden_multigrid_sync_arg, "amdgpu-no-multigrid-sync-arg"},
      {ArgKind::hidden_heap_v1, "amdgpu-no-heap-ptr"},
      {ArgKind::hidden_default_queue, "amdgpu-no-default-queue"},
      {ArgKind::hidden_completion_action, "amdgpu-no-completion-action"},
      {ArgKind::hidden_queue_ptr, "amdgpu-no-queue-ptr"}};
  for (const HiddenArg &hidden : getHiddenArgs()) {
    auto range = llvm::seq<unsigned>(hidden.offset, hidden.offset + hidden.size);
    bool isUsed =
        bytes ? llvm::any_of(range, [&](unsigned at) { return (*bytes)[at]; })
              : llvm::none_of(kRefusals, [&](auto refusal) {
                  return refusal.first == hidden.kind && findAttribute(source, refusal.second);
                });
    // The first one always, as it makes room for the rest.
    if (isUsed || hidden.offset == 0)
      args.push_back(ArgAttr::get(source.getContext(), hidden.kind,
                                  getHiddenArgsOffset() + hidden.offset, hidden.size, "", 0, {}));
  }
}

static bool mayMeetAgprs(LLVM::LLVMFuncOp function) {
  return findAttribute(function, "amdgpu-agpr-alloc").value_or("").split(',').first.trim() != "0";
}

/// A number that the chip cannot reach is an error later, and lowers no budget.
static unsigned getPromisedWaves(const FunctionSummary &kernel, const mach::TargetInfo &target) {
  bool isPossible = kernel.promisedWaves <= Target::from(&target)->getChip().maxWavesPerSimd;
  return isPossible ? kernel.promisedWaves : 0;
}

/// A function's registers count against each kernel that calls it.
LogicalResult EntryInterface::inheritLimits(LLVM::LLVMFuncOp source, const CallGraph &graph) {
  const FunctionSummary &summary = graph[source];
  bool isLocal = source.getLinkage() == LLVM::Linkage::Internal ||
                 source.getLinkage() == LLVM::Linkage::Private;
  leavesAgprs = (!isLocal || summary.kernels.empty()) && mayMeetAgprs(source);
  unsigned largest = isLocal && !summary.kernels.empty() ? 1 : maxSize;
  for (LLVM::LLVMFuncOp kernel : summary.kernels) {
    EntryInterface caller;
    if (failed(caller.readAttributes(kernel)))
      return failure();
    largest = std::max(largest, caller.maxSize);
    leavesAgprs |= graph[kernel].reachesOutside && mayMeetAgprs(kernel);
    unsigned waves = 0;
    StringRef range = findAttribute(kernel, "amdgpu-waves-per-eu").value_or("");
    if (!range.split(',').first.trim().getAsInteger(10, waves) &&
        waves <= Target::from(target)->getChip().maxWavesPerSimd)
      leastWaves = std::max(leastWaves, waves);
    leastWaves = std::max(leastWaves, getPromisedWaves(graph[kernel], *target));
  }
  maxSize = std::clamp(largest, 1U, kMaxWorkgroupSize);
  leastWaves =
      std::max<unsigned>(leastWaves, llvm::divideCeil(maxSize, kWaveSize * kSimdsPerComputeUnit));
  requiredSize.clear();
  return success();
}

LogicalResult EntryInterface::analyze(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                                      const CallGraph &graph, const mach::TargetInfo &machine) {
  target = &machine;
  const FunctionSummary &summary = graph[source];
  ldsSize = summary.ldsSize;
  needsStack = summary.needsStack();
  hasPrivateCast = summary.hasPrivateCast || !summary.callees.empty() || !isKernel(source);
  hasPrivateMemory = summary.hasPrivateMemory || hasPrivateCast || needsStack;
  if (failed(readAttributes(source)))
    return failure();
  if (!isKernel(source)) {
    inputs = graph.getInputsOf(source);
    layOutPrivateMemory(source, layout);
    return inheritLimits(source, graph);
  }

  leastWaves = getPromisedWaves(summary, machine);
  if (source.getNumResults() != 0 || source.isVarArg())
    return emitError(source.getLoc()) << "a kernel can have no result and no variable arguments";
  inputs = summary.ownInputs | summary.passedInputs;
  leavesAgprs = summary.reachesOutside && mayMeetAgprs(source);
  if (failed(layOutArguments(source, layout)))
    return failure();
  // In a dimension of one work-item the id is 0.
  for (auto [dimension, input] : llvm::enumerate(
           std::array{Input::workitem_id_x, Input::workitem_id_y, Input::workitem_id_z}))
    if (getMaxWorkgroupSize(dimension) == 1)
      inputs = bitEnumClear(inputs, input);
  if (bitEnumContainsAny(summary.passedInputs, Input::kernarg_ptr))
    addHiddenArguments(source, std::nullopt);
  else if (!summary.hiddenPointers.empty())
    addHiddenArguments(source, findHiddenBytes(summary.hiddenPointers, layout));
  layOutPrivateMemory(source, layout);
  return makeAttribute(source);
}

LogicalResult EntryInterface::assume(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                                     const mach::TargetInfo &machine, const Launch &launch) {
  target = &machine;
  if (failed(readAttributes(source)) || failed(layOutArguments(source, layout)))
    return failure();
  inputs = launch.inputs;
  ldsSize = launch.ldsSize;
  privateSize = launch.frameSize;
  if (has(Input::kernarg_ptr) && !findAttribute(source, "amdgpu-no-implicitarg-ptr"))
    addHiddenArguments(source, std::nullopt);
  return makeAttribute(source);
}

LogicalResult EntryInterface::makeAttribute(LLVM::LLVMFuncOp source) {
  SmallVector<unsigned, 3> sizeHint(source.getWorkGroupSizeHint().value_or(ArrayRef<int32_t>()));
  std::string typeHint = getVectorTypeHint(source);
  attribute = KernelAttr::getChecked(
      [&] { return emitError(source.getLoc()); }, source.getContext(), inputs, ArrayRef(args),
      argsAlignment, ldsSize, maxSize, ArrayRef(requiredSize),
      findAttribute(source, "uniform-work-group-size") == "true", f32Denormals, otherDenormals,
      findAttribute(source, "amdgpu-ieee") != "false",
      findAttribute(source, "amdgpu-dx10-clamp") != "false", ArrayRef(sizeHint),
      StringRef(typeHint));
  return success(attribute != nullptr);
}

LogicalResult EntryInterface::declare(mach::FuncOp func, LLVM::LLVMFuncOp source) {
  function = func;
  MLIRContext *context = func.getContext();
  if (privateSize != 0)
    func->setAttr(kFrameAttrName, FrameAttr::get(context, privateSize, 0, 0));
  if (attribute) {
    func->setAttr(kKernelAttrName, attribute);
    for (StringRef name : {"device-init", "device-fini"})
      if (findAttribute(source, name))
        func->setAttr(kKernelKindAttrName, StringAttr::get(context, name.split('-').second));
    if (needsStack)
      func->setAttr(kStackAttrName, UnitAttr::get(context));
    SmallVector<Type> types = getEntryTypes(*target, inputs);
    func.setFunctionType(FunctionType::get(context, types, {}));
    for (Type type : types)
      func.front().addArgument(type, func.getLoc());
  }
  if (failed(importLimits(func, [&](StringRef name) { return findAttribute(source, name); })))
    return failure();
  if (leastWaves == 0 && !leavesAgprs)
    return success();
  LimitsAttr own = getLimits(func);
  if (!own)
    own = LimitsAttr::get(context, 0, 0, std::nullopt, std::nullopt, 0, 0);
  std::optional<unsigned> agprs = own.getMinAgprs();
  if (leavesAgprs && target->has(Feature::unified_register_file))
    agprs = std::max(agprs.value_or(0), kDefaultAgprs);
  unsigned waves = own.getMinWaves();
  if (waves < leastWaves || waves > Target::from(target)->getChip().maxWavesPerSimd)
    waves = leastWaves;
  func->setAttr(kLimitsAttrName, LimitsAttr::get(context, own.getVgprs(), own.getSgprs(), agprs,
                                                 own.getMaxAgprs(), waves, own.getMaxWaves()));
  return success();
}

Value EntryInterface::getInput(Input input) const {
  Type type;
  if (attribute)
    type = getInputRegister(*target, inputs, input);
  for (const PassedInput &passed : getPassedInputs())
    if (!type && bitEnumContainsAny(passed.input, input))
      type = target->getType(passed.bank, passed.units, static_cast<int>(passed.first));
  mach::FuncOp func = function;
  return func.getArgument(llvm::find(func.getArgumentTypes(), type) -
                          func.getArgumentTypes().begin());
}

bool EntryInterface::hasPackedIds() const {
  return !attribute || (target->has(Feature::packed_work_item_ids) &&
                        has(Input::workitem_id_y | Input::workitem_id_z));
}
