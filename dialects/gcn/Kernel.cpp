// The kernel attribute, and the entry state that it describes.

#include "dialects/gcn/Calls.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

template <typename Element>
static ParseResult parseList(AsmParser &parser, SmallVector<Element> &elements) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&]() -> ParseResult {
    FailureOr<Element> element = FieldParser<Element>::parse(parser);
    if (failed(element))
      return failure();
    elements.push_back(*element);
    return success();
  });
}

template <typename Element>
static void printList(AsmPrinter &printer, ArrayRef<Element> elements) {
  printer << '[';
  llvm::interleaveComma(elements, printer,
                        [&](Element element) { printer.printStrippedAttrOrType(element); });
  printer << ']';
}

#include "dialects/gcn/KernelEnums.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/gcn/KernelAttrs.cpp.inc"

void GcnDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/gcn/KernelAttrs.cpp.inc"
      >();
}

/// AMDGPUUsage names these ("Code Object V5 Metadata"). The offsets are from llc.
ArrayRef<HiddenArg> gcn::getHiddenArgs() {
  static constexpr HiddenArg kArgs[] = {
      {ArgKind::hidden_block_count_x, 0, 4},
      {ArgKind::hidden_block_count_y, 4, 4},
      {ArgKind::hidden_block_count_z, 8, 4},
      {ArgKind::hidden_group_size_x, 12, 2},
      {ArgKind::hidden_group_size_y, 14, 2},
      {ArgKind::hidden_group_size_z, 16, 2},
      {ArgKind::hidden_remainder_x, 18, 2},
      {ArgKind::hidden_remainder_y, 20, 2},
      {ArgKind::hidden_remainder_z, 22, 2},
      {ArgKind::hidden_global_offset_x, 40, 8},
      {ArgKind::hidden_global_offset_y, 48, 8},
      {ArgKind::hidden_global_offset_z, 56, 8},
      {ArgKind::hidden_grid_dims, 64, 2},
      {ArgKind::hidden_printf_buffer, 72, 8},
      {ArgKind::hidden_hostcall_buffer, 80, 8},
      {ArgKind::hidden_multigrid_sync_arg, 88, 8},
      {ArgKind::hidden_heap_v1, 96, 8},
      {ArgKind::hidden_default_queue, 104, 8},
      {ArgKind::hidden_completion_action, 112, 8},
      {ArgKind::hidden_dynamic_lds_size, 120, 4},
      {ArgKind::hidden_queue_ptr, 200, 8},
  };
  return kArgs;
}

static const HiddenArg *findHiddenArg(ArgKind kind) {
  for (const HiddenArg &hidden : getHiddenArgs())
    if (hidden.kind == kind)
      return &hidden;
  return nullptr;
}

LogicalResult ArgAttr::verify(function_ref<InFlightDiagnostic()> emitError, ArgKind kind,
                              unsigned offset, unsigned size, StringRef addressSpace,
                              unsigned pointeeAlign, ArgSourceAttr) {
  const HiddenArg *hidden = findHiddenArg(kind);
  unsigned expected = hidden                                    ? hidden->size
                      : kind == ArgKind::global_buffer          ? 8
                      : kind == ArgKind::dynamic_shared_pointer ? 4
                                                                : size;
  if (size != expected)
    return emitError() << "a " << stringifyArgKind(kind) << " argument has " << expected
                       << " bytes";
  if (!llvm::is_contained({"", "global", "constant", "local", "generic"}, addressSpace))
    return emitError() << "unknown address space '" << addressSpace << "'";
  if (pointeeAlign != 0 && !llvm::isPowerOf2_32(pointeeAlign))
    return emitError() << "pointee_align must be a power of two";
  return success();
}

LogicalResult ArgSourceAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef,
                                    StringRef, StringRef access, StringRef actualAccess,
                                    StringRef) {
  for (StringRef word : {access, actualAccess})
    if (!llvm::is_contained({"", "read_only", "write_only", "read_write"}, word))
      return emitError() << "unknown access '" << word << "'";
  return success();
}

/// Where the hidden arguments start.
static uint64_t getEndOfOwnArgs(ArrayRef<ArgAttr> args) {
  uint64_t end = 0;
  for (ArgAttr arg : args)
    if (!findHiddenArg(arg.getKind()))
      end = uint64_t(arg.getOffset()) + arg.getSize();
  return end;
}

LogicalResult KernelAttr::verify(function_ref<InFlightDiagnostic()> emitError, Input,
                                 ArrayRef<ArgAttr> args, unsigned kernargAlign, unsigned,
                                 unsigned maxSize, ArrayRef<unsigned> requiredSize, bool, Denormals,
                                 Denormals, bool, bool, ArrayRef<unsigned> sizeHint, StringRef) {
  if (!sizeHint.empty() && sizeHint.size() != 3)
    return emitError() << "workgroup_size_hint must be three sizes";
  uint64_t hiddenStart = llvm::alignTo(getEndOfOwnArgs(args), 8);
  uint64_t end = 0;
  for (auto [index, arg] : llvm::enumerate(args)) {
    if (arg.getOffset() < end)
      return emitError() << "argument " << index << " starts before the previous one ends";
    end = uint64_t(arg.getOffset()) + arg.getSize();
    const HiddenArg *hidden = findHiddenArg(arg.getKind());
    if (hidden && arg.getOffset() != hiddenStart + hidden->offset)
      return emitError() << stringifyArgKind(arg.getKind()) << " must be at offset "
                         << hiddenStart + hidden->offset;
  }
  if (!llvm::isPowerOf2_32(kernargAlign))
    return emitError() << "kernarg_align must be a power of two";
  if (maxSize == 0 || maxSize > kMaxWorkgroupSize)
    return emitError() << "max_workgroup_size must be from 1 to " << kMaxWorkgroupSize;
  if (requiredSize.empty())
    return success();
  uint64_t total = 1;
  for (unsigned size : requiredSize)
    total = llvm::SaturatingMultiply<uint64_t>(total, size);
  if (requiredSize.size() != 3 || total == 0 || total > maxSize)
    return emitError() << "required_workgroup_size must be three sizes whose product is from 1 to "
                       << maxSize;
  return success();
}

unsigned KernelAttr::getKernargSize() const {
  uint64_t end = getEndOfOwnArgs(getArgs());
  if (!getArgs().empty() && findHiddenArg(getArgs().back().getKind()))
    return llvm::alignTo(end, 8) + kHiddenArgsSize;
  return llvm::alignTo(end, 4);
}

KernelAttr KernelAttr::withInputs(Input inputs) const {
  return get(getContext(), inputs, getArgs(), getKernargAlign(), getLdsSize(),
             getMaxWorkgroupSize(), getRequiredWorkgroupSize(), getUniformWorkgroups(),
             getF32Denormals(), getF16F64Denormals(), getIeee(), getDx10Clamp(),
             getWorkgroupSizeHint(), getVecTypeHint());
}

/// AMDGPUUsage, "Initial Kernel Execution State".
mach::RegType gcn::getInputRegister(const mach::TargetInfo &target, Input enabled, Input input) {
  auto bit = static_cast<uint32_t>(input);
  if (input >= Input::workitem_id_x) {
    int dimension = llvm::countr_zero(bit / static_cast<uint32_t>(Input::workitem_id_x));
    return target.getType(Bank::vgpr, 1, target.has(Feature::packed_work_item_ids) ? 0 : dimension);
  }
  uint32_t earlier = static_cast<uint32_t>(enabled) & (bit - 1);
  uint32_t pairs = static_cast<uint32_t>(Input::workgroup_id_x) - 1;
  auto getUnits = [&](uint32_t inputs) {
    return llvm::popcount(inputs) + llvm::popcount(inputs & pairs) +
           ((inputs & static_cast<uint32_t>(Input::scratch_buffer)) != 0 ? 2 : 0);
  };
  return target.getType(Bank::sgpr, getUnits(bit), getUnits(earlier));
}

SmallVector<Type> gcn::getEntryTypes(const mach::TargetInfo &target, Input enabled) {
  SmallVector<Type> types;
  for (auto rest = static_cast<uint32_t>(enabled); rest != 0; rest &= rest - 1) {
    Type type = getInputRegister(target, enabled, static_cast<Input>(rest & -rest));
    if (types.empty() || types.back() != type)
      types.push_back(type);
  }
  return types;
}
