// What the runtime is told about a kernel: its descriptor and its metadata.

#ifndef LATHE_CONVERSIONS_EMIT_GCNKERNELINFO_H
#define LATHE_CONVERSIONS_EMIT_GCNKERNELINFO_H

#include "conversions/emit/GcnUsage.h"

namespace lathe::gcn {

/// A finished kernel, and what it and its callees use.
struct KernelInfo : Usage {
  KernelInfo(mach::FuncOp func, const Usage &usage);

  /// `kind` is empty for an ordinary kernel.
  llvm::StringRef name, kind;
  KernelAttr kernel;
  FrameAttr frame;
};

/// As in `amdgcn-amd-amdhsa--gfx942:xnack-`.
std::string getFullTargetId(const Target &target);

/// With VCC and the other special registers that the kernel is given.
unsigned getTotalSgprs(const Target &target, const KernelInfo &info);

/// Prints the `.amdhsa_kernel` block, in the current section.
void printDescriptor(llvm::raw_ostream &out, const Target &target, const KernelInfo &info);

/// Prints the `.amdgpu_metadata` block of a module.
void printMetadata(llvm::raw_ostream &out, mlir::ModuleOp module, const Target &target,
                   llvm::ArrayRef<KernelInfo> kernels);

} // namespace lathe::gcn

#endif
