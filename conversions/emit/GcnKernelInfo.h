// What the runtime is told about a kernel: its descriptor and its metadata.

#ifndef LATHE_CONVERSIONS_EMIT_GCNKERNELINFO_H
#define LATHE_CONVERSIONS_EMIT_GCNKERNELINFO_H

#include "dialects/gcn/Target.h"

namespace lathe::gcn {

/// A finished kernel, and the registers that it names.
struct KernelInfo {
  KernelInfo(mach::FuncOp func, const Target &target);

  llvm::StringRef name;
  KernelAttr kernel;
  FrameAttr frame;
  unsigned sgprs = 0, vgprs = 0, agprs = 0;
  bool usesVcc = false;
};

/// As in `amdgcn-amd-amdhsa--gfx942:xnack-`.
std::string getFullTargetId(const Target &target);

/// Prints the `.amdhsa_kernel` block, in the current section.
void printDescriptor(llvm::raw_ostream &out, const Target &target, const KernelInfo &info);

/// Prints the `.amdgpu_metadata` block of a module.
void printMetadata(llvm::raw_ostream &out, const Target &target,
                   llvm::ArrayRef<KernelInfo> kernels);

} // namespace lathe::gcn

#endif
