#include "passes/gcn_prepare/Attributes.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

Input gcn::getDeclinedInputs(LLVM::LLVMFuncOp callee) {
  static constexpr std::pair<Input, StringLiteral> kNames[] = {
      {Input::dispatch_ptr, "amdgpu-no-dispatch-ptr"},
      {Input::queue_ptr, "amdgpu-no-queue-ptr"},
      {Input::kernarg_ptr, "amdgpu-no-implicitarg-ptr"},
      {Input::dispatch_id, "amdgpu-no-dispatch-id"},
      {Input::workgroup_id_x, "amdgpu-no-workgroup-id-x"},
      {Input::workgroup_id_y, "amdgpu-no-workgroup-id-y"},
      {Input::workgroup_id_z, "amdgpu-no-workgroup-id-z"},
      {Input::workitem_id_x, "amdgpu-no-workitem-id-x"},
      {Input::workitem_id_y, "amdgpu-no-workitem-id-y"},
      {Input::workitem_id_z, "amdgpu-no-workitem-id-z"}};
  Input declined = Input::none;
  for (auto [input, name] : kNames)
    if (findAttribute(callee, name))
      declined |= input;
  return declined;
}

SmallVector<unsigned> gcn::getArgumentSgprs(const mach::TargetInfo &target,
                                            LLVM::LLVMFuncOp callee) {
  return getArgumentSgprs(target, getDeclinedInputs(callee),
                          findAttribute(callee, "amdgpu-no-lds-kernel-id").has_value());
}

LLVM::LLVMFuncOp gcn::findCallee(LLVM::CallOp call, const SymbolTable &symbols) {
  StringAttr name = prepare::findCalleeName(call);
  return name ? symbols.lookup<LLVM::LLVMFuncOp>(name) : nullptr;
}
