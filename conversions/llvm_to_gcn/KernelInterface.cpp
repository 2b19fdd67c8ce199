#include "conversions/llvm_to_gcn/KernelInterface.h"

#include "dialects/gcn/Limits.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include <bitset>

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
namespace Space = llvm::AMDGPUAS;

// Far beyond any chip or runtime, and far from overflow.
static constexpr uint64_t kMaxSegmentSize = 1 << 20;

Input gcn::getInputOf(unsigned intrinsic) {
  static constexpr std::pair<Intrinsic::ID, Input> kInputs[] = {
      {Intrinsic::amdgcn_dispatch_ptr, Input::dispatch_ptr},
      {Intrinsic::amdgcn_queue_ptr, Input::queue_ptr},
      {Intrinsic::amdgcn_kernarg_segment_ptr, Input::kernarg_ptr},
      {Intrinsic::amdgcn_implicitarg_ptr, Input::kernarg_ptr},
      {Intrinsic::amdgcn_dispatch_id, Input::dispatch_id},
      {Intrinsic::amdgcn_workgroup_id_x, Input::workgroup_id_x},
      {Intrinsic::amdgcn_workgroup_id_y, Input::workgroup_id_y},
      {Intrinsic::amdgcn_workgroup_id_z, Input::workgroup_id_z},
      {Intrinsic::amdgcn_workitem_id_x, Input::workitem_id_x},
      {Intrinsic::amdgcn_workitem_id_y, Input::workitem_id_y},
      {Intrinsic::amdgcn_workitem_id_z, Input::workitem_id_z}};
  for (auto [id, input] : kInputs)
    if (id == intrinsic)
      return input;
  return Input::none;
}

/// The value of one of LLVM's function attributes. It is empty for one that has none.
static std::optional<StringRef> findAttribute(LLVM::LLVMFuncOp function, StringRef name) {
  if (!function.getPassthroughAttr())
    return std::nullopt;
  for (Attribute entry : function.getPassthroughAttr()) {
    auto pair = dyn_cast<ArrayAttr>(entry);
    auto key = dyn_cast<StringAttr>(pair && pair.size() == 2 ? pair[0] : entry);
    if (!key || key != name)
      continue;
    auto value = pair ? dyn_cast<StringAttr>(pair[1]) : nullptr;
    return value ? value.getValue() : "";
  }
  return std::nullopt;
}

static Denormals parseDenormals(StringRef text) {
  llvm::DenormalMode mode = llvm::parseDenormalFPAttribute(text);
  bool keepsSources = mode.Input != llvm::DenormalMode::PreserveSign;
  bool keepsResults = mode.Output != llvm::DenormalMode::PreserveSign;
  return static_cast<Denormals>(unsigned(keepsSources) | unsigned(keepsResults) << 1);
}

LogicalResult KernelInterface::readAttributes(LLVM::LLVMFuncOp source) {
  for (StringRef mode : {"amdgpu-ieee", "amdgpu-dx10-clamp"})
    if (findAttribute(source, mode) == "false")
      return emitError(source.getLoc()) << "'" << mode << "' cannot be turned off";
  otherDenormals = parseDenormals(source.getDenormalFpMath().value_or(""));
  f32Denormals = source.getDenormalFpMathF32() ? parseDenormals(*source.getDenormalFpMathF32())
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

LogicalResult KernelInterface::layOutArguments(LLVM::LLVMFuncOp source,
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
    auto arg = ArgAttr::getChecked([&] { return emitError(source.getLoc()); }, source.getContext(),
                                   kind, unsigned(offset), unsigned(size), space, pointeeAlignment);
    if (!arg)
      return failure();
    args.push_back(arg);
    if (!argument.use_empty())
      inputs |= Input::kernarg_ptr;
  }
  ownArgsSize = end;
  return success();
}

/// The most aligned variables come first. Those of no size all start where the others end, and the
/// launch gives them their room.
LogicalResult KernelInterface::layOutLds(SmallVector<LLVM::GlobalOp> globals,
                                         prepare::TypeLayout &layout) {
  auto getAlignment = [&](LLVM::GlobalOp global) {
    uint64_t declared = global.getAlignment().value_or(0);
    return declared != 0 ? declared : layout.getAlignment(global.getType());
  };
  SmallVector<std::pair<int64_t, unsigned>> order;
  SmallVector<LLVM::GlobalOp> dynamic;
  uint64_t dynamicAlignment = 1;
  for (auto [index, global] : llvm::enumerate(globals)) {
    Block *initializer = global.getInitializerBlock();
    Operation *initial =
        initializer ? initializer->getTerminator()->getOperand(0).getDefiningOp() : nullptr;
    if (global.getValueOrNull() || (initial && !isa<LLVM::UndefOp, LLVM::PoisonOp>(initial)))
      return emitError(global.getLoc())
             << "'" << global.getSymName() << "' is in LDS, which cannot be initialised";
    if (layout.getAllocSize(global.getType()) != 0) {
      order.emplace_back(-static_cast<int64_t>(getAlignment(global)), index);
    } else {
      dynamic.push_back(global);
      dynamicAlignment = std::max(dynamicAlignment, getAlignment(global));
    }
  }
  llvm::sort(order);
  uint64_t end = 0;
  for (auto [key, index] : order) {
    LLVM::GlobalOp global = globals[index];
    end = llvm::alignTo(end, getAlignment(global));
    ldsAddresses[global] = end;
    end += std::min<uint64_t>(layout.getAllocSize(global.getType()), UINT32_MAX);
  }
  ldsSize = std::min<uint64_t>(llvm::alignTo(end, dynamicAlignment), UINT32_MAX);
  for (LLVM::GlobalOp global : dynamic)
    ldsAddresses[global] = ldsSize;
  return success();
}

void KernelInterface::layOutPrivateMemory(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout) {
  uint64_t end = 0;
  for (auto variable : source.front().getOps<LLVM::AllocaOp>()) {
    std::optional<APInt> count = prepare::matchInteger(variable.getArraySize());
    if (!count)
      continue;
    Type type = variable.getElemType();
    uint64_t size = llvm::SaturatingMultiply(count->getLimitedValue(), layout.getAllocSize(type));
    uint64_t declared = variable.getAlignment().value_or(0);
    end = llvm::alignTo(end, declared != 0 ? declared : layout.getAlignment(type));
    privateAddresses[variable] = end;
    end = std::min<uint64_t>(llvm::SaturatingAdd(end, size), INT32_MAX);
  }
  privateSize = llvm::alignTo(end, 4);
  if (hasPrivateMemory && !target->has(Feature::architected_scratch))
    inputs |= Input::scratch_buffer | Input::scratch_wave_offset |
              (hasPrivateCast ? Input::flat_scratch_init : Input::none);
}

std::optional<unsigned> KernelInterface::getPrivateAddress(LLVM::AllocaOp variable) const {
  auto found = privateAddresses.find(variable);
  return found == privateAddresses.end() ? std::nullopt : std::optional(found->second);
}

static bool isPrivatePointer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() == Space::PRIVATE_ADDRESS;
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

void KernelInterface::addHiddenArguments(LLVM::LLVMFuncOp source, ArrayRef<Value> pointers,
                                         prepare::TypeLayout &layout) {
  std::optional<std::bitset<kHiddenArgsSize>> bytes = findHiddenBytes(pointers, layout);
  for (const HiddenArg &hidden : getHiddenArgs()) {
    auto range = llvm::seq<unsigned>(hidden.offset, hidden.offset + hidden.size);
    // The first one always, as it makes room for the rest.
    if (!bytes || hidden.offset == 0 ||
        llvm::any_of(range, [&](unsigned at) { return (*bytes)[at]; }))
      args.push_back(ArgAttr::get(source.getContext(), hidden.kind,
                                  getHiddenArgsOffset() + hidden.offset, hidden.size, "", 0));
  }
}

LogicalResult KernelInterface::analyze(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                                       const SymbolTable &symbols,
                                       const mach::TargetInfo &machine) {
  target = &machine;
  if (source.getCConv() != LLVM::CConv::AMDGPU_KERNEL)
    return emitError(source.getLoc())
           << "'" << source.getName() << "' is no kernel, and only kernels are supported on GCN";
  if (source.getNumResults() != 0 || source.isVarArg())
    return emitError(source.getLoc()) << "a kernel can have no result and no variable arguments";
  if (failed(readAttributes(source)) || failed(layOutArguments(source, layout)))
    return failure();

  llvm::SmallSetVector<LLVM::GlobalOp, 4> ldsGlobals;
  SmallVector<Value> hiddenPointers;
  source.walk([&](Operation *op) {
    if (isa<LLVM::AllocaOp>(op) || (isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::AddrSpaceCastOp>(op) &&
                                    isPrivatePointer(op->getOperands().back().getType()))) {
      hasPrivateMemory = true;
      hasPrivateCast |= isa<LLVM::AddrSpaceCastOp>(op);
    }
    if (op->use_empty())
      return;
    if (auto name = dyn_cast<LLVM::AddressOfOp>(op)) {
      auto global = symbols.lookup<LLVM::GlobalOp>(name.getGlobalNameAttr().getAttr());
      if (global && global.getAddrSpace() == Space::LOCAL_ADDRESS)
        ldsGlobals.insert(global);
    } else if (Intrinsic::ID id = prepare::getIntrinsicId(op)) {
      inputs |= getInputOf(id);
      if (id == Intrinsic::amdgcn_implicitarg_ptr)
        hiddenPointers.push_back(op->getResult(0));
    }
  });
  // In a dimension of one work-item the id is 0.
  for (auto [dimension, input] :
       llvm::enumerate(ArrayRef{Input::workitem_id_x, Input::workitem_id_y, Input::workitem_id_z}))
    if (getMaxWorkgroupSize(dimension) == 1)
      inputs = bitEnumClear(inputs, input);
  if (!hiddenPointers.empty())
    addHiddenArguments(source, hiddenPointers, layout);
  if (failed(layOutLds(llvm::to_vector(ldsGlobals), layout)))
    return failure();
  layOutPrivateMemory(source, layout);
  return makeAttribute(source);
}

LogicalResult KernelInterface::assume(LLVM::LLVMFuncOp source, prepare::TypeLayout &layout,
                                      const mach::TargetInfo &machine, const Launch &launch) {
  target = &machine;
  if (failed(readAttributes(source)) || failed(layOutArguments(source, layout)))
    return failure();
  inputs = launch.inputs;
  ldsSize = launch.ldsSize;
  privateSize = launch.frameSize;
  static constexpr std::pair<ArgKind, StringLiteral> kRefusals[] = {
      {ArgKind::hidden_hostcall_buffer, "amdgpu-no-hostcall-ptr"},
      {ArgKind::hidden_multigrid_sync_arg, "amdgpu-no-multigrid-sync-arg"},
      {ArgKind::hidden_heap_v1, "amdgpu-no-heap-ptr"},
      {ArgKind::hidden_default_queue, "amdgpu-no-default-queue"},
      {ArgKind::hidden_completion_action, "amdgpu-no-completion-action"},
      {ArgKind::hidden_queue_ptr, "amdgpu-no-queue-ptr"}};
  bool hasHidden = has(Input::kernarg_ptr) && !findAttribute(source, "amdgpu-no-implicitarg-ptr");
  for (const HiddenArg &hidden : getHiddenArgs())
    if (hasHidden && llvm::none_of(kRefusals, [&](auto refusal) {
          return refusal.first == hidden.kind && findAttribute(source, refusal.second);
        }))
      args.push_back(ArgAttr::get(source.getContext(), hidden.kind,
                                  getHiddenArgsOffset() + hidden.offset, hidden.size, "", 0));
  return makeAttribute(source);
}

LogicalResult KernelInterface::makeAttribute(LLVM::LLVMFuncOp source) {
  attribute = KernelAttr::getChecked(
      [&] { return emitError(source.getLoc()); }, source.getContext(), inputs, ArrayRef(args),
      argsAlignment, ldsSize, maxSize, ArrayRef(requiredSize),
      findAttribute(source, "uniform-work-group-size") == "true", f32Denormals, otherDenormals);
  return success(attribute != nullptr);
}

LogicalResult KernelInterface::declare(mach::FuncOp func, LLVM::LLVMFuncOp source) {
  function = func;
  SmallVector<Type> types = getEntryTypes(*target, inputs);
  func->setAttr(kKernelAttrName, attribute);
  if (privateSize != 0)
    func->setAttr(kFrameAttrName, FrameAttr::get(func.getContext(), privateSize, 0, 0));
  func.setFunctionType(FunctionType::get(func.getContext(), types, {}));
  for (Type type : types)
    func.front().addArgument(type, func.getLoc());
  return importLimits(func, [&](StringRef name) { return findAttribute(source, name); });
}

Value KernelInterface::getInput(Input input) const {
  Type type = getInputRegister(*target, inputs, input);
  mach::FuncOp func = function;
  return func.getArgument(llvm::find(func.getArgumentTypes(), type) -
                          func.getArgumentTypes().begin());
}
