// Reads descriptors and metadata from an object, since in the text they may be expressions.

#include "conversions/raise/GcnKernels.h"
#include "dialects/gcn/Calls.h"
#include "support/MessagePack.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

#include <deque>

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using namespace llvm::amdhsa;
namespace msgpack = llvm::msgpack;
using llvm::cantFail;

static msgpack::DocNode find(msgpack::DocNode node, StringRef key) {
  return !node.isEmpty() && node.isMap() ? node.getMap()[key] : msgpack::DocNode();
}

static bool hasKind(msgpack::DocNode node, msgpack::Type kind) {
  return !node.isEmpty() && node.getKind() == kind;
}

static unsigned getNumber(msgpack::DocNode node, unsigned otherwise = 0) {
  if (hasKind(node, msgpack::Type::Int))
    return node.getInt();
  return hasKind(node, msgpack::Type::UInt) ? node.getUInt() : otherwise;
}

static StringRef getText(msgpack::DocNode node) {
  return hasKind(node, msgpack::Type::String) ? node.getString() : "";
}

static SmallVector<msgpack::DocNode> getItems(msgpack::DocNode node) {
  return hasKind(node, msgpack::Type::Array) ? llvm::to_vector(node.getArray())
                                             : SmallVector<msgpack::DocNode>();
}

static SmallVector<unsigned> getNumbers(msgpack::DocNode node) {
  return llvm::map_to_vector(getItems(node), [](msgpack::DocNode item) { return getNumber(item); });
}

static Input getInputs(const kernel_descriptor_t &descriptor, const mach::TargetInfo &target) {
  Input inputs = Input::workitem_id_x;
  auto add = [&](bool isEnabled, Input input) { inputs = isEnabled ? inputs | input : inputs; };
  // The bits of the user's SGPRs are in the order of the registers, as Input's are.
  inputs = inputs | static_cast<Input>(descriptor.kernel_code_properties &
                                       (static_cast<unsigned>(Input::workgroup_id_x) - 1));
  uint32_t system = descriptor.compute_pgm_rsrc2;
  add(system & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X, Input::workgroup_id_x);
  add(system & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y, Input::workgroup_id_y);
  add(system & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z, Input::workgroup_id_z);
  // It is the last SGPR, so one that the code does not expect changes nothing.
  add(!target.has(Feature::architected_scratch) &&
          bitEnumContainsAny(inputs, Input::scratch_buffer),
      Input::scratch_wave_offset);
  unsigned ids = AMDHSA_BITS_GET(system, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  add(ids > 0, Input::workitem_id_y);
  add(ids > 1, Input::workitem_id_z);
  return inputs;
}

/// What `#gcn.kernel` has no word for, or nothing.
static StringRef findUnsupported(const kernel_descriptor_t &descriptor,
                                 const mach::TargetInfo &target, Input inputs) {
  uint32_t system = descriptor.compute_pgm_rsrc2, mode = descriptor.compute_pgm_rsrc1;
  if (descriptor.kernarg_preload != 0)
    return "preloaded arguments";
  if ((system & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO) != 0)
    return "the workgroup's information in an SGPR";
  if (AMDHSA_BITS_GET(system, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT) !=
      static_cast<unsigned>(getInputRegister(target, inputs, Input::workgroup_id_x).getFirst()))
    return "further user SGPRs";
  if ((mode & (COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32 | COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_16_64 |
               COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL)) != 0)
    return "another mode of rounding or overflow";
  return (system >> COMPUTE_PGM_RSRC2_ENABLE_EXCEPTION_IEEE_754_FP_INVALID_OPERATION_SHIFT) != 0
             ? "floating-point exceptions"
             : "";
}

static FailureOr<SmallVector<ArgAttr>> readArguments(msgpack::DocNode notes, unsigned size,
                                                     mach::FuncOp func) {
  MLIRContext *context = func.getContext();
  auto refuse = [&] { return emitError(func.getLoc(), "in the metadata: "); };
  SmallVector<ArgAttr> args;
  for (msgpack::DocNode node : getItems(find(notes, ".args"))) {
    StringRef word = getText(find(node, ".value_kind"));
    std::optional<ArgKind> kind = symbolizeArgKind(word);
    if (word == "hidden_none")
      continue;
    if (!kind)
      return refuse() << "an argument of the kind '" << word << "' is not supported";
    SmallVector<StringRef> qualifiers;
    for (StringRef key : {".is_const", ".is_restrict", ".is_volatile", ".is_pipe"})
      if (hasKind(find(node, key), msgpack::Type::Boolean) && find(node, key).getBool())
        qualifiers.push_back(key.split('_').second);
    auto source = ArgSourceAttr::getChecked(
        refuse, context, getText(find(node, ".name")), getText(find(node, ".type_name")),
        getText(find(node, ".access")), getText(find(node, ".actual_access")),
        StringRef(llvm::join(qualifiers, " ")));
    if (source == ArgSourceAttr::get(context, "", "", "", "", ""))
      source = nullptr;
    if (!args.emplace_back(ArgAttr::getChecked(
            refuse, context, *kind, getNumber(find(node, ".offset")),
            getNumber(find(node, ".size")), getText(find(node, ".address_space")),
            getNumber(find(node, ".pointee_align")), source)))
      return failure();
  }
  if (args.empty() && size != 0)
    args.push_back(ArgAttr::get(context, ArgKind::by_value, 0, size, "", 0, nullptr));
  return args;
}

static LogicalResult describeKernel(mach::FuncOp func, const kernel_descriptor_t &descriptor,
                                    msgpack::DocNode notes) {
  const mach::TargetInfo &target = *mach::TargetInfo::lookup(func->getParentOp());
  Input inputs = getInputs(descriptor, target);
  if (StringRef problem = findUnsupported(descriptor, target, inputs); !problem.empty())
    return emitError(func.getLoc())
           << "cannot raise a kernel whose descriptor asks for " << problem;
  FailureOr<SmallVector<ArgAttr>> args = readArguments(notes, descriptor.kernarg_size, func);
  if (failed(args))
    return failure();
  uint32_t mode = descriptor.compute_pgm_rsrc1;
  auto kernel = KernelAttr::getChecked(
      [&] { return emitError(func.getLoc(), "in the metadata: "); }, func.getContext(), inputs,
      ArrayRef(*args), getNumber(find(notes, ".kernarg_segment_align"), 8),
      unsigned(descriptor.group_segment_fixed_size),
      getNumber(find(notes, ".max_flat_workgroup_size"), 1024),
      ArrayRef(getNumbers(find(notes, ".reqd_workgroup_size"))),
      getNumber(find(notes, ".uniform_work_group_size")) != 0,
      static_cast<Denormals>(AMDHSA_BITS_GET(mode, COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32)),
      static_cast<Denormals>(AMDHSA_BITS_GET(mode, COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64)),
      (mode & COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) != 0,
      (mode & COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) != 0,
      ArrayRef(getNumbers(find(notes, ".workgroup_size_hint"))),
      getText(find(notes, ".vec_type_hint")));
  if (!kernel)
    return failure();
  func->setAttr(kKernelAttrName, kernel);
  if (descriptor.private_segment_fixed_size != 0)
    func->setAttr(kFrameAttrName,
                  FrameAttr::get(func.getContext(), descriptor.private_segment_fixed_size, 0, 0));
  if ((descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0)
    func->setAttr(kStackAttrName, UnitAttr::get(func.getContext()));
  SmallVector<Type> types = getEntryTypes(target, inputs);
  func.setType(FunctionType::get(func.getContext(), types, {}));
  func.front().addArguments(types, SmallVector<Location>(types.size(), func.getLoc()));
  return success();
}

LogicalResult raise::describeKernels(ModuleOp module, StringRef object) {
  auto file = cantFail(llvm::object::ELF64LEObjectFile::create({object, "object"}));
  std::deque<msgpack::Document> documents;
  for (const auto &section : cantFail(file.getELFFile().sections())) {
    if (section.sh_type != llvm::ELF::SHT_NOTE)
      continue;
    llvm::Error error = llvm::Error::success();
    bool isReadable = true;
    for (auto note : file.getELFFile().notes(section, error))
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
        isReadable &= readMessagePack(note.getDescAsStringRef(4), documents.emplace_back());
    llvm::consumeError(std::move(error));
    if (!isReadable)
      return emitError(module.getLoc(), "a note holds malformed kernel metadata");
  }
  llvm::StringMap<msgpack::DocNode> notes;
  for (msgpack::Document &metadata : documents)
    for (msgpack::DocNode kernel : getItems(find(metadata.getRoot(), "amdhsa.kernels")))
      notes[getText(find(kernel, ".symbol"))] = kernel;

  SymbolTable symbols(module);
  for (llvm::object::ELFSymbolRef symbol : file.symbols()) {
    StringRef name = cantFail(symbol.getName());
    auto func = name.ends_with(".kd") ? symbols.lookup<mach::FuncOp>(name.drop_back(3)) : nullptr;
    if (!func || symbol.getSize() != sizeof(kernel_descriptor_t))
      continue;
    llvm::object::section_iterator section = cantFail(symbol.getSection());
    StringRef bytes;
    if (section != file.section_end() && !section->isVirtual())
      bytes = cantFail(section->getContents()).substr(cantFail(symbol.getValue()));
    kernel_descriptor_t descriptor = {};
    if (bytes.size() < sizeof(descriptor))
      return emitError(func.getLoc()) << "the text does not hold the descriptor '" << name << "'";
    std::memcpy(&descriptor, bytes.data(), sizeof(descriptor));
    if (failed(describeKernel(func, descriptor, notes.lookup(name))))
      return failure();
  }
  return success();
}

void raise::describeFrames(ModuleOp module, ArrayRef<Line> lines) {
  SymbolTable symbols(module);
  for (const Line &line : lines) {
    // As in `.set .Lf.private_seg_size, 16+max(.Lg.private_seg_size)`.
    auto [name, value] = line.getTail().split(".private_seg_size, ");
    unsigned size = 0;
    if (line.getHead() != ".set" || value.consumeInteger(10, size))
      continue;
    auto func = symbols.lookup<mach::FuncOp>(name);
    if (!func && name.consume_front(".L"))
      func = symbols.lookup<mach::FuncOp>(name);
    if (func && !getKernel(func))
      func->setAttr(kFrameAttrName, FrameAttr::get(func.getContext(), size, 0, 0));
  }
}
