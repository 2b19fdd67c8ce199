// The gcn dialect: its instructions, registers and kernel attribute.

#ifndef LATHE_DIALECTS_GCN_GCN_H
#define LATHE_DIALECTS_GCN_GCN_H

#include "dialects/mach/InstBuilder.h"

#include "dialects/gcn/GcnDialect.h.inc"
#include "dialects/gcn/KernelEnums.h.inc"
#include "dialects/gcn/Machine.h.inc"
#include "dialects/gcn/Opcodes.h.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/gcn/KernelAttrs.h.inc"

namespace lathe::gcn {

constexpr unsigned kWaveSize = 64;
/// The units of a lane mask.
constexpr unsigned kMaskUnits = kWaveSize / 32;
constexpr unsigned kNumSgprs = 102;
/// Also the number of AGPRs, on a chip that has any.
constexpr unsigned kNumVgprs = 256;
/// In a unified register file, the AGPRs start at a multiple of this.
constexpr unsigned kAgprGranule = 4;
/// The first units of the flat scratch base, VCC and EXEC in the `sgpr` bank.
constexpr unsigned kFlatScratch = 102;
constexpr unsigned kVcc = 106;
constexpr unsigned kExec = 126;

/// The units of a buffer descriptor.
constexpr unsigned kDescriptorUnits = 4;
/// The most bytes that a scratch access adds to its address.
constexpr unsigned kMaxScratchOffset = 4095;
/// For each lane. A wave's scratch memory is counted in KiB, in 13 bits.
constexpr unsigned kMaxFrameSize = ((1 << 13) - 1) * 1024 / kWaveSize;

/// The `s_trap` that ends a kernel with an error.
constexpr unsigned kTrapId = 2;

/// The values of the field `scope`.
enum class Scope : uint8_t { None, Wavefront, Workgroup, Agent, System };
/// The values of a fence's field `memory`.
enum class FencedMemory : uint8_t { All, Global, Lds };

/// The function attribute that holds a KernelAttr.
constexpr llvm::StringLiteral kKernelAttrName = "gcn.kernel";

/// Null if the function is no kernel.
inline KernelAttr getKernel(mach::FuncOp func) {
  return func->getAttrOfType<KernelAttr>(kKernelAttrName);
}

constexpr llvm::StringLiteral kLimitsAttrName = "gcn.limits";
constexpr llvm::StringLiteral kFrameAttrName = "gcn.frame";

/// These two are null if the function has no such attribute.
inline LimitsAttr getLimits(mach::FuncOp func) {
  return func->getAttrOfType<LimitsAttr>(kLimitsAttrName);
}
inline FrameAttr getFrame(mach::FuncOp func) {
  return func->getAttrOfType<FrameAttr>(kFrameAttrName);
}
inline unsigned getFrameSize(mach::FuncOp func) {
  FrameAttr frame = getFrame(func);
  return frame ? frame.getSize() : 0;
}

/// The registers in which `input` arrives, when `enabled` are all of the kernel's inputs. Some
/// chips pack the work-item ids into one register, at bits 0, 10 and 20.
mach::RegType getInputRegister(const mach::TargetInfo &target, Input enabled, Input input);
/// The arguments of a kernel with these inputs.
llvm::SmallVector<mlir::Type> getEntryTypes(const mach::TargetInfo &target, Input enabled);

/// An argument that the runtime appends to the kernel's own.
struct HiddenArg {
  ArgKind kind;
  /// From the first multiple of 8 after the kernel's own arguments.
  uint8_t offset;
  uint8_t size;
};
constexpr unsigned kHiddenArgsSize = 256;
llvm::ArrayRef<HiddenArg> getHiddenArgs();

} // namespace lathe::gcn

#endif
