// Follows AMDGPUUsage: "AMDHSA Kernel Assembler Directives" for the descriptor, and "Code Object V3
// Metadata" with the additions of V4 and V5.

#include "conversions/emit/GcnKernelInfo.h"

#include "conversions/emit/AsmPrinter.h"
#include "conversions/emit/Attributes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace msgpack = llvm::msgpack;

KernelInfo::KernelInfo(mach::FuncOp func, const Usage &usage)
    : Usage(usage), name(func.getSymName()), kernel(getKernel(func)), frame(getFrame(func)) {
  if (!frame)
    frame = FrameAttr::get(func.getContext(), 0, 0, 0);
  if (auto own = func->getAttrOfType<StringAttr>(kKernelKindAttrName))
    kind = own;
}

std::string gcn::getFullTargetId(const Target &target) {
  return "amdgcn-amd-amdhsa--" + target.getTargetId();
}

unsigned gcn::getTotalSgprs(const Target &target, const KernelInfo &info) {
  return info.sgprs + target.getExtraSgprs(info.usesVcc, info.kernel.has(Input::flat_scratch_init));
}

void gcn::printDescriptor(raw_ostream &out, const Target &target, const KernelInfo &info) {
  static constexpr std::pair<Input, StringLiteral> kInputs[] = {
      {Input::dispatch_ptr, "user_sgpr_dispatch_ptr"},
      {Input::queue_ptr, "user_sgpr_queue_ptr"},
      {Input::kernarg_ptr, "user_sgpr_kernarg_segment_ptr"},
      {Input::dispatch_id, "user_sgpr_dispatch_id"},
      {Input::workgroup_id_x, "system_sgpr_workgroup_id_x"},
      {Input::workgroup_id_y, "system_sgpr_workgroup_id_y"},
      {Input::workgroup_id_z, "system_sgpr_workgroup_id_z"}};
  static constexpr std::pair<Input, StringLiteral> kScratchInputs[] = {
      {Input::scratch_buffer, "user_sgpr_private_segment_buffer"},
      {Input::flat_scratch_init, "user_sgpr_flat_scratch_init"},
      {Input::flat_scratch_init, "reserve_flat_scratch"},
      {Input::scratch_wave_offset, "system_sgpr_private_segment_wavefront_offset"}};
  KernelAttr kernel = info.kernel;
  auto print = [&](StringRef name, unsigned value) {
    out << "\t\t.amdhsa_" << name << ' ' << value << '\n';
  };
  out << "\t.p2align 6\n\t.amdhsa_kernel ";
  lathe::AsmPrinter::printSymbolName(out, info.name);
  out << '\n';
  print("group_segment_fixed_size", kernel.getLdsSize());
  print("private_segment_fixed_size", info.stackSize);
  if (info.hasDynamicStack)
    print("uses_dynamic_stack", 1);
  print("kernarg_size", kernel.getKernargSize());
  for (auto [input, name] : kInputs)
    print(name, kernel.has(input) ? 1 : 0);
  print("system_vgpr_workitem_id",
        kernel.has(Input::workitem_id_z) ? 2 : unsigned(kernel.has(Input::workitem_id_y)));
  print("next_free_vgpr", std::max(info.getTotalVgprs(target), 1U));
  print("next_free_sgpr", info.sgprs);
  if (target.has(Feature::unified_register_file))
    print("accum_offset", info.getAccumOffset());
  print("reserve_vcc", info.usesVcc ? 1 : 0);
  if (target.has(Feature::architected_scratch)) {
    print("enable_private_segment", info.stackSize != 0 || info.hasDynamicStack ? 1 : 0);
  } else {
    for (auto [input, name] : kScratchInputs)
      print(name, kernel.has(input) ? 1 : 0);
  }
  print("float_denorm_mode_32", static_cast<unsigned>(kernel.getF32Denormals()));
  print("float_denorm_mode_16_64", static_cast<unsigned>(kernel.getF16F64Denormals()));
  if (!kernel.getIeee())
    print("ieee_mode", 0);
  if (!kernel.getDx10Clamp())
    print("dx10_clamp", 0);
  out << "\t.end_amdhsa_kernel\n";
}

static msgpack::DocNode describe(msgpack::Document &document, ArgAttr arg) {
  msgpack::MapDocNode node = document.getMapNode();
  node[".value_kind"] = stringifyArgKind(arg.getKind());
  node[".offset"] = arg.getOffset();
  node[".size"] = arg.getSize();
  if (!arg.getAddressSpace().empty())
    node[".address_space"] = arg.getAddressSpace();
  else if (arg.getKind() == ArgKind::global_buffer)
    node[".address_space"] = StringRef("global");
  else if (arg.getKind() == ArgKind::dynamic_shared_pointer)
    node[".address_space"] = StringRef("local");
  if (arg.getPointeeAlign() != 0)
    node[".pointee_align"] = arg.getPointeeAlign();
  ArgSourceAttr source = arg.getSource();
  if (!source)
    return node;
  for (auto [key, text] :
       {std::pair(".name", source.getName()), std::pair(".type_name", source.getTypeName()),
        std::pair(".access", source.getAccess()),
        std::pair(".actual_access", source.getActualAccess())})
    if (!text.empty())
      node[key] = text;
  for (StringRef word : llvm::split(source.getQualifiers(), ' '))
    for (StringRef key : {".is_const", ".is_restrict", ".is_volatile", ".is_pipe"})
      if (word == key.split('_').second)
        node[key] = true;
  return node;
}

static msgpack::DocNode describe(msgpack::Document &document, ArrayRef<unsigned> numbers) {
  msgpack::ArrayDocNode node = document.getArrayNode();
  for (unsigned number : numbers)
    node.push_back(document.getNode(number));
  return node;
}

static msgpack::DocNode describe(msgpack::Document &document, const Target &target,
                                 const KernelInfo &info) {
  KernelAttr kernel = info.kernel;
  msgpack::MapDocNode node = document.getMapNode();
  node[".name"] = info.name;
  if (!info.kind.empty())
    node[".kind"] = info.kind;
  node[".symbol"] = document.getNode((info.name + ".kd").str(), /*Copy=*/true);
  for (ArgAttr arg : kernel.getArgs())
    node[".args"].getArray(/*Convert=*/true).push_back(describe(document, arg));
  node[".kernarg_segment_size"] = kernel.getKernargSize();
  node[".kernarg_segment_align"] = kernel.getKernargAlign();
  node[".group_segment_fixed_size"] = kernel.getLdsSize();
  node[".private_segment_fixed_size"] = info.stackSize;
  node[".uses_dynamic_stack"] = info.hasDynamicStack;
  node[".wavefront_size"] = kWaveSize;
  node[".max_flat_workgroup_size"] = kernel.getMaxWorkgroupSize();
  if (!kernel.getRequiredWorkgroupSize().empty())
    node[".reqd_workgroup_size"] = describe(document, kernel.getRequiredWorkgroupSize());
  if (!kernel.getWorkgroupSizeHint().empty())
    node[".workgroup_size_hint"] = describe(document, kernel.getWorkgroupSizeHint());
  if (!kernel.getVecTypeHint().empty())
    node[".vec_type_hint"] = kernel.getVecTypeHint();
  if (kernel.getUniformWorkgroups())
    node[".uniform_work_group_size"] = 1U;
  node[".sgpr_count"] = getTotalSgprs(target, info);
  node[".vgpr_count"] = info.getTotalVgprs(target);
  if (target.has(Feature::mfma))
    node[".agpr_count"] = info.agprs;
  node[".sgpr_spill_count"] = info.frame.getSgprSpills();
  node[".vgpr_spill_count"] = info.frame.getVgprSpills();
  return node;
}

void gcn::printMetadata(raw_ostream &out, ModuleOp module, const Target &target,
                        ArrayRef<KernelInfo> kernels) {
  msgpack::Document document;
  msgpack::MapDocNode &root = document.getRoot().getMap(/*Convert=*/true);
  root["amdhsa.version"] = describe(document, ArrayRef<unsigned>{1, 2});
  root["amdhsa.target"] = document.getNode(getFullTargetId(target), /*Copy=*/true);
  msgpack::ArrayDocNode &list = root["amdhsa.kernels"].getArray(/*Convert=*/true);
  auto version = module->getAttrOfType<DenseI32ArrayAttr>("lathe.opencl_version");
  for (const KernelInfo &info : kernels) {
    msgpack::DocNode node = describe(document, target, info);
    if (version && version.size() == 2) {
      node.getMap()[".language"] = StringRef("OpenCL C");
      node.getMap()[".language_version"] =
          describe(document, SmallVector<unsigned>(version.asArrayRef()));
    }
    list.push_back(node);
  }
  if (auto formats = module->getAttrOfType<ArrayAttr>("lathe.printf_formats"))
    for (Attribute format : formats)
      if (auto text = dyn_cast<StringAttr>(format))
        root["amdhsa.printf"]
            .getArray(/*Convert=*/true)
            .push_back(document.getNode(text.getValue()));
  out << "\t.amdgpu_metadata\n";
  document.toYAML(out);
  out << "\t.end_amdgpu_metadata\n";
}
