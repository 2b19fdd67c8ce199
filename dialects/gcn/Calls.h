// The calling convention, which is that of LLVM's C functions.

#ifndef LATHE_DIALECTS_GCN_CALLS_H
#define LATHE_DIALECTS_GCN_CALLS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// The SGPRs that a function with a stack keeps for it. The descriptor of scratch memory is in the
/// first four too, on the chips that need one.
constexpr unsigned kReturnAddress = 30, kStackPointer = 32, kFramePointer = 33;
constexpr unsigned kStackAlignment = 16;
/// Arguments and results start at v0.
constexpr unsigned kArgumentVgprs = 31, kResultVgprs = 32;
/// A function that says nothing else may run in a workgroup of any size.
constexpr unsigned kMaxWorkgroupSize = 1024;
/// In a unified register file it may use this many AGPRs, and as many VGPRs. If it declines the
/// AGPRs, it may use twice the VGPRs.
constexpr unsigned kDefaultAgprs = 64;

/// The unit attribute of a kernel that makes calls, or variables of dynamic size.
constexpr llvm::StringLiteral kStackAttrName = "gcn.stack";

inline bool hasStack(mach::FuncOp func) {
  return !getKernel(func) || func->hasAttr(kStackAttrName);
}

/// What the stack and frame pointers count for a byte of each lane.
inline unsigned getStackScale(const mach::TargetInfo &target) {
  return target.has(Feature::architected_scratch) ? 1 : kWaveSize;
}

constexpr Input kWorkItemIds = Input::workitem_id_x | Input::workitem_id_y | Input::workitem_id_z;

/// An input that a call hands on. Here `kernarg_ptr` points to the hidden arguments.
struct PassedInput {
  Input input;
  unsigned bank, first, units;
};
llvm::ArrayRef<PassedInput> getPassedInputs();

/// The SGPRs that take `inreg` arguments, in order, when the callee has declined some inputs.
llvm::SmallVector<unsigned> getArgumentSgprs(const mach::TargetInfo &target, Input declined,
                                             bool declinesKernelId);

} // namespace lathe::gcn

#endif
