// The state of selection for one function, and what all of its rules use.
//
// A value of a legal type is one part: a `mach.imm`, or a tuple of SGPRs or of VGPRs. An operation
// whose operands are all scalar runs on the SALU if that can do it, so a divergent value is never
// in an SGPR, while a uniform one may be in a VGPR. The bits of a register above an 8- or 16-bit
// value are undefined. An `i1` is a lane mask, in which the bits of inactive lanes are undefined.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_SELECTOR_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_SELECTOR_H

#include "conversions/llvm_to_gcn/Address.h"
#include "conversions/llvm_to_gcn/Emitter.h"
#include "conversions/llvm_to_gcn/EntryInterface.h"
#include "conversions/select/Selector.h"
#include "conversions/select/ValueBits.h"
#include "passes/prepare/TypeLayout.h"
#include "passes/structurize/Uniformity.h"

namespace lathe::gcn {

class GcnSelector final : public Selector {
public:
  GcnSelector(mlir::LLVM::LLVMFuncOp source, const mach::TargetInfo &target,
              prepare::TypeLayout &layout, const mlir::SymbolTable &symbols,
              const CallGraph &callGraph);

  bool isUniform(mlir::Value source) const { return uniformity.isUniform(source); }
  bool isLegal(mlir::Type type) const;
  unsigned getUnits(mlir::Type type) const { return llvm::divideCeil(getWidth(type), 32); }

  /// An `i1` as a lane mask in SGPRs.
  mlir::Value getMask(mlir::Value source);
  /// A uniform `i1` in SCC.
  mlir::Value getScc(mlir::Value source);
  /// Whether an `i1` is uniform and was not made by the VALU.
  bool isScalarCondition(mlir::Value source);

  /// The VGPRs that hold a value of `type`, or null after an error. An `i1` takes one.
  mach::RegType getVgprType(mlir::Type type);
  /// A value in VGPRs of that type.
  mlir::Value getInVgprs(mlir::Value source);
  /// The reverse of getInVgprs.
  void mapFromVgprs(mlir::Value source, mlir::Value vgprs);

  /// An integer of up to 32 bits, extended to 32.
  mlir::Value getExtended(mlir::Value source, bool isSigned);

  Emitter emit;
  const mlir::SymbolTable &symbols;
  const CallGraph &callGraph;
  EntryInterface entry;
  ValueBits bits;
  /// The buffer descriptor of the wave's private memory, if the kernel and the chip need one.
  mlir::Value scratchDescriptor;
  /// The pointers that are known as more than their value.
  llvm::DenseMap<mlir::Value, Address> addresses;

private:
  mlir::LogicalResult selectEntry() override;
  mlir::LogicalResult select(mlir::Operation *op) override;
  mlir::LogicalResult selectRegisterCast(mlir::Operation *cast) override;
  mlir::LogicalResult getRegisterTypes(mlir::Type type, mlir::Value value,
                                       llvm::SmallVectorImpl<mlir::Type> &types) override;
  mlir::Value materialize(mlir::Value part, mach::RegType type) override;

  mlir::LogicalResult selectConstant(mlir::Operation *op);

  Uniformity uniformity;
};

/// Selects `llvm.cond_br`, the ops of the `simt` dialect, and `llvm.select` between carriers.
mlir::LogicalResult selectControlFlow(GcnSelector &selector, mlir::Operation *op);

} // namespace lathe::gcn

#endif
