// The mach dialect's types, attributes and structural ops.

#ifndef LATHE_DIALECTS_MACH_MACH_H
#define LATHE_DIALECTS_MACH_MACH_H

#include "dialects/mach/Place.h"
#include "dialects/mach/RegTypeStorage.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "support/Walk.h"

#include <mutex>

namespace lathe::mach {
class TargetAttr;
class TargetInfo;
} // namespace lathe::mach

#include "dialects/mach/MachDialect.h.inc"
#include "dialects/mach/MachEnums.h.inc"
#include "dialects/mach/MachInterfaces.h.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/mach/MachAttrs.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/mach/MachTypes.h.inc"
#define GET_OP_CLASSES
#include "dialects/mach/MachOps.h.inc"

namespace lathe::mach {

/// The module attribute that holds a TargetAttr.
constexpr llvm::StringLiteral kTargetAttrName = "mach.target";
/// The attribute of a module or function that limits banks, as in `{vgpr = 32}`.
constexpr llvm::StringLiteral kMaxRegistersAttrName = "mach.max_registers";

/// Contracts: see docs/contracts.md. On a function, the value of these two may be the location of a
/// loop that no longer exists.
constexpr llvm::StringLiteral kNoSpillAttrName = "mach.no_spill", kNoCopyAttrName = "mach.no_copy";
constexpr llvm::StringLiteral kMinOccupancyAttrName = "mach.min_occupancy";
/// The assigned type that mach-spread-pins is to give the result of a `mach.parallel_copy`.
constexpr llvm::StringLiteral kPinAttrName = "mach.pin";
/// Spares other functions the search for contracts.
constexpr llvm::StringLiteral kHasContractsAttrName = "mach.has_contracts";

/// What an op reads or writes when its operand or result has an assigned type.
struct RegisterFile : mlir::SideEffects::Resource::Base<RegisterFile> {
  llvm::StringRef getName() final { return "RegisterFile"; }
};

/// Adds the effects that follow from the op's assigned types, so that stock passes leave
/// allocated code alone.
void getRegisterEffects(mlir::Operation *op,
                        llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &effects);

/// The type of a value that is known to be a register.
inline RegType getRegType(mlir::Value value) { return mlir::cast<RegType>(value.getType()); }

/// Whether both are registers of one bank and size.
bool haveSameShape(mlir::Type a, mlir::Type b);

/// The number in a `mach.imm`.
inline std::optional<int64_t> matchImm(mlir::Value value) {
  auto imm = mlir::isa<ImmType>(value.getType()) ? value.getDefiningOp<ImmOp>() : ImmOp();
  return imm ? std::optional<int64_t>(imm.getProperties().value) : std::nullopt;
}

/// The most bytes of properties that a name has.
constexpr int kMaxNameProperties =
    std::max({sizeof(ImmOp::Properties), sizeof(ExtractOp::Properties),
              sizeof(SymbolOp::Properties), sizeof(SlotOp::Properties)});

/// Whether `op` only gives a name to registers or constants, and so emits nothing.
inline bool isName(mlir::Operation *op) {
  // Most ops are instructions, which this tells at once.
  return op->getPropertiesStorageSize() <= kMaxNameProperties &&
         mlir::isa<ImmOp, PhysRegOp, ExtractOp, PackOp, UndefOp, MovedOp, SymbolOp, SlotOp>(op);
}

/// Reports an error unless the function is at a stage from `first` to `last`.
mlir::LogicalResult requireStage(FuncOp func, llvm::StringRef pass, Stage first, Stage last);
inline mlir::LogicalResult requireStage(FuncOp func, llvm::StringRef pass, Stage stage) {
  return requireStage(func, pass, stage, stage);
}

} // namespace lathe::mach

#endif
