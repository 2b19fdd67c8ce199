// What a function finds in its registers on entry, and what it needs of its launch.

#include "conversions/mir_to_gcn/FunctionImporter.h"

#include "dialects/gcn/Limits.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Function.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {
struct InputRow {
  Input input;
  /// Its name in `argumentInfo`, and the attribute that turns it off.
  StringLiteral field, refusal;
};
} // namespace

static constexpr InputRow kInputs[] = {
    {Input::scratch_buffer, "privateSegmentBuffer", ""},
    {Input::dispatch_ptr, "dispatchPtr", "amdgpu-no-dispatch-ptr"},
    {Input::queue_ptr, "queuePtr", "amdgpu-no-queue-ptr"},
    {Input::kernarg_ptr, "kernargSegmentPtr", ""},
    {Input::dispatch_id, "dispatchID", "amdgpu-no-dispatch-id"},
    {Input::flat_scratch_init, "flatScratchInit", "amdgpu-no-flat-scratch-init"},
    {Input::workgroup_id_x, "workGroupIDX", ""},
    {Input::workgroup_id_y, "workGroupIDY", "amdgpu-no-workgroup-id-y"},
    {Input::workgroup_id_z, "workGroupIDZ", "amdgpu-no-workgroup-id-z"},
    {Input::scratch_wave_offset, "privateSegmentWaveByteOffset", ""},
    {Input::workitem_id_x, "workItemIDX", ""},
    {Input::workitem_id_y, "workItemIDY", "amdgpu-no-workitem-id-y"},
    {Input::workitem_id_z, "workItemIDZ", "amdgpu-no-workitem-id-z"}};
static constexpr Input kScratchInputs =
    Input::scratch_buffer | Input::flat_scratch_init | Input::scratch_wave_offset;

static bool anyIn(const llvm::BitVector &units, Span span) {
  return units.find_first_in(span.first, span.end()) >= 0;
}

StringRef FunctionImporter::getInfo(const Twine &path) const {
  auto found = outline.info.find(path.str());
  return found == outline.info.end() ? StringRef() : StringRef(found->second);
}

/// Without `argumentInfo`, a kernel has the inputs that its attributes do not turn off.
SmallVector<std::pair<Input, Span>> FunctionImporter::findInputs() {
  SmallVector<std::pair<Input, Span>> inputs;
  for (const InputRow &row : kInputs)
    if (auto span = findPhysical(getInfo("argumentInfo." + row.field + ".reg").ltrim('$')))
      inputs.emplace_back(row.input, *span);
  const llvm::Function &function = source.getFunction();
  if (!inputs.empty() || function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL)
    return inputs;

  Input enabled = Input::none;
  for (const InputRow &row : kInputs)
    if (row.refusal.empty() || !function.hasFnAttribute(row.refusal))
      enabled |= row.input;
  if (target.has(Feature::architected_scratch))
    enabled = bitEnumClear(enabled, kScratchInputs);
  if (function.arg_empty() && function.hasFnAttribute("amdgpu-no-implicitarg-ptr"))
    enabled = bitEnumClear(enabled, Input::kernarg_ptr);
  for (const InputRow &row : kInputs) {
    if (!bitEnumContainsAny(enabled, row.input))
      continue;
    mach::RegType type = getInputRegister(target, enabled, row.input);
    inputs.emplace_back(row.input,
                        files[target.getBank(type)].slice(type.getFirst(), type.getUnits()));
  }
  return inputs;
}

/// The live-in registers that the function reads, in runs.
SmallVector<Span> FunctionImporter::getLiveIns() {
  SmallVector<Span> spans;
  auto add = [&](llvm::MCRegister reg) {
    std::optional<Span> span = findSpan(reg);
    if (span && anyIn(isRead, *span))
      spans.push_back(*span);
  };
  for (const auto &liveIn : source.front().liveins_dbg())
    add(liveIn.PhysReg);
  for (auto [reg, copy] : source.getRegInfo().liveins())
    add(reg);
  llvm::sort(spans, [](Span a, Span b) { return a.first < b.first; });
  SmallVector<Span> runs;
  for (Span span : spans) {
    if (runs.empty() || !runs.back().overlaps(span))
      runs.push_back(span);
    else
      runs.back().units = std::max(runs.back().end(), span.end()) - runs.back().first;
  }
  return runs;
}

static bool areInputs(Span span, ArrayRef<std::pair<Input, Span>> inputs) {
  return llvm::all_of(llvm::seq(span.units), [&](unsigned unit) {
    return llvm::any_of(inputs, [&](auto in) { return in.second.overlaps(span.slice(unit, 1)); });
  });
}

/// Machine IR often comes without LLVM IR. Such a function is a kernel if it can be launched.
bool FunctionImporter::isKernel(ArrayRef<std::pair<Input, Span>> inputs) {
  if (source.getFunction().getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL)
    return true;
  for (const MachineBasicBlock &block : source)
    if (block.isReturnBlock() && getName(block.back()) != "S_ENDPGM")
      return false;
  return llvm::all_of(getLiveIns(), [&](Span span) { return areInputs(span, inputs); });
}

void FunctionImporter::layOutFrame(Launch &launch) {
  const llvm::MachineFrameInfo &frame = source.getFrameInfo();
  if (frame.hasVarSizedObjects() || frame.getNumFixedObjects() != 0 || frame.getStackSize() != 0)
    return fail("the stack frame must hold only objects of known size that have no place yet");
  uint64_t end = 0;
  for (int index = 0; index < frame.getObjectIndexEnd(); ++index) {
    if (frame.isDeadObjectIndex(index))
      continue;
    frameOffsets[index] = end = llvm::alignTo(end, frame.getObjectAlign(index));
    end += std::min<uint64_t>(frame.getObjectSize(index), kMaxFrameSize + 1);
    if (end > kMaxFrameSize)
      return fail("the stack frame is too large");
  }
  launch.frameSize = llvm::alignTo(end, 4);
}

void FunctionImporter::enterKernel(ArrayRef<std::pair<Input, Span>> inputs,
                                   function_ref<LogicalResult(const Launch &)> declareKernel) {
  auto describe = [&](Span span) { return target.getRegisterName(getPlace(span)); };
  auto findUnwritten = [&](StringRef field) {
    std::optional<Span> span = findPhysical(getInfo(field).ltrim('$'));
    bool isUsed = span && anyIn(isRead, *span) && !anyIn(isWritten, *span);
    return isUsed ? span : std::nullopt;
  };
  std::optional<Span> descriptor =
      anyIn(isRead, scratchDescriptor) ? scratchDescriptor : findUnwritten("scratchRSrcReg");
  for (StringRef field : {"stackPtrOffsetReg", "frameOffsetReg"})
    if (std::optional<Span> pointer = findUnwritten(field); pointer && !areInputs(*pointer, inputs))
      return fail("the kernel reads its " + field + ", which only calls would set up");
  for (StringRef mode : {"ieee", "dx10-clamp"})
    if (getInfo("mode." + mode) == "false")
      return fail("the mode '" + mode + "' cannot be turned off");
  SmallVector<Span> liveIns = getLiveIns();
  for (Span span : liveIns)
    if (!areInputs(span, inputs) && !(descriptor && descriptor->overlaps(span)))
      return fail("the live-in " + describe(span) + " is no input that a launch provides");

  Launch launch;
  layOutFrame(launch);
  for (auto [input, span] : inputs)
    if (anyIn(isRead, span) &&
        (!source.getRegInfo().tracksLiveness() || !anyIn(isWritten, span) ||
         llvm::any_of(liveIns, [span = span](Span in) { return in.overlaps(span); })))
      launch.inputs |= input;
  bool setsUpScratch = !target.has(Feature::architected_scratch);
  if (setsUpScratch && hasFlatScratch)
    launch.inputs |= Input::flat_scratch_init;
  if (descriptor || bitEnumContainsAny(launch.inputs, kScratchInputs) ||
      (setsUpScratch && launch.frameSize != 0))
    launch.inputs |= Input::scratch_buffer | Input::scratch_wave_offset;
  if (!setsUpScratch && bitEnumContainsAny(launch.inputs, kScratchInputs))
    return fail("the kernel reads a scratch input that this chip does not have");
  (void)getInfo("ldsSize").getAsInteger(10, launch.ldsSize);
  unsigned ldsAlignment = 1;
  (void)getInfo("dynLDSAlign").getAsInteger(10, ldsAlignment);
  ldsSize = launch.ldsSize = llvm::alignTo(launch.ldsSize, std::max(ldsAlignment, 1U));
  failed = failed || mlir::failed(declareKernel(launch));
  if (failed)
    return;

  for (auto [input, span] : inputs)
    variables.announce(span);
  if (descriptor)
    variables.announce(*descriptor);
  for (auto [input, span] : inputs) {
    if (!bitEnumContainsAny(launch.inputs, input))
      continue;
    mach::RegType type = mach::getRegType(getInput(input));
    if (span.bank == Bank::vgpr ? getPlace(span) != type : !getPlace(span).hasSameShape(type))
      return fail("the input " + stringifyInput(input) + " cannot be in " + describe(span));
    variables.write(span, getInput(input));
  }
  setUpScratch(descriptor);
}

Value FunctionImporter::getInput(Input input) {
  ArrayRef<Type> types = func.getArgumentTypes();
  Type type = getInputRegister(target, getKernel(func).getInputs(), input);
  return func.getArgument(llvm::find(types, type) - types.begin());
}

/// The launch describes the memory of all waves, and this one's starts further on.
void FunctionImporter::setUpScratch(std::optional<Span> descriptor) {
  auto getOwnBase = [&](Value all) {
    mach::InstOp low = builder.instWithFlags(
        Opcode::s_add_u32, {builder.extract(all, 0, 1), getInput(Input::scratch_wave_offset)});
    Value high = builder.value(Opcode::s_addc_u32,
                               {builder.extract(all, 1, 1), builder.imm(0), low->getResult(1)});
    return builder.pack({low->getResult(0), high});
  };
  if (descriptor) {
    Value all = getInput(Input::scratch_buffer);
    variables.write(*descriptor, builder.pack({getOwnBase(all), builder.extract(all, 2, 2)}));
  }
  if (hasFlatScratch && !target.has(Feature::architected_scratch))
    builder.instWithTypes(Opcode::s_mov_b64, target.getType(Bank::sgpr, 2, kFlatScratch),
                          getOwnBase(getInput(Input::flat_scratch_init)));
}

/// The live-in registers are the arguments.
void FunctionImporter::enterFunction() {
  SmallVector<Span> liveIns = getLiveIns();
  for (Span span : liveIns)
    variables.announce(span);
  for (Span span : liveIns)
    variables.write(span, func.front().addArgument(getPlace(span), func.getLoc()));
  func.setFunctionType(builder.getFunctionType(func.front().getArgumentTypes(), {}));
  failed |= mlir::failed(importLimits(func, [&](StringRef name) -> std::optional<StringRef> {
    llvm::Attribute attribute = source.getFunction().getFnAttribute(name);
    return attribute.isValid() ? std::optional(attribute.getValueAsString()) : std::nullopt;
  }));
}
