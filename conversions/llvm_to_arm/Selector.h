// The interface between scalar selection for either Arm ISA and the rules of the vector bank.

#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_SELECTOR_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_SELECTOR_H

#include "conversions/select/Selector.h"
#include "dialects/arm/Arm.h"

namespace lathe::arm {

/// True when `code` holds of `flags`.
struct Condition {
  mlir::Value flags;
  Cond code;
};

/// The addresses that an instruction can encode, beside a bare base.
struct AddressForms {
  /// base + offset, for a multiple of `multiple` in this range.
  int64_t minOffset = 0, maxOffset = 0, multiple = 1;
  /// base + any offset from -256 to 255.
  bool unscaled = false;
  /// base + (index << n), for each bit n that is set.
  uint32_t indexShifts = 0;
  /// The index may be a 32-bit register that is extended (A64).
  bool extendsIndex = false;
};

/// base + offset or, if `index` is not null, base + (extend(index) << shift).
struct Address {
  mlir::Value base;
  int64_t offset = 0;
  mlir::Value index = nullptr;
  unsigned shift = 0;
  /// `uxtx` for an index that is as wide as a pointer, else `uxtw` or `sxtw`.
  Extend extend = Extend::uxtx;
};

/// What the rules of the vector bank may ask of scalar selection.
///
/// An integer or a pointer is one `gpr` part whose bits above the type's width are undefined, i1
/// included. On A32 an integer of more than 32 bits is two parts, the low one first. A part may be
/// a `mach.imm`, sign-extended from its width.
class Selector : public lathe::Selector {
public:
  bool isA64() const { return target.has(Feature::a64); }

  /// The parts of a source integer or pointer, in registers.
  virtual llvm::SmallVector<mlir::Value, 2> getCoreParts(mlir::Value source) = 0;
  /// The first of them.
  virtual mlir::Value getCore(mlir::Value source) = 0;
  /// A source integer of at most 32 bits, extended to 32.
  virtual mlir::Value getExtended(mlir::Value source, bool isSigned) = 0;
  /// A core register whose low `bits` bits, at most a register's, are those of `value`.
  virtual mlir::Value buildConstant(int64_t value, unsigned bits) = 0;

  /// Sets the flags from a source i1. Use them before anything else is selected.
  virtual Condition getCondition(mlir::Value source) = 0;

  /// The source pointer plus `offset` bytes, in one of `forms`.
  virtual Address matchAddress(mlir::Value pointer, const AddressForms &forms,
                               int64_t offset = 0) = 0;
  /// A core register plus a constant, at the width of a pointer.
  virtual mlir::Value buildOffset(mlir::Value base, int64_t offset) = 0;
  /// The address of read-only bytes. Equal contents are shared within the module.
  virtual mlir::Value buildConstantData(llvm::ArrayRef<uint8_t> bytes, uint64_t alignment) = 0;

protected:
  using lathe::Selector::Selector;
};

/// Selects all that involves the vector bank: vectors and floating-point scalars.
class VectorRules {
public:
  virtual ~VectorRules() = default;

  /// Gets each op with a vector or floating-point operand or result, or a struct of them, but for
  /// calls of functions, terminators, and `llvm.fcmp` on scalars.
  virtual mlir::LogicalResult select(mlir::Operation *op) = 0;
  /// As in lathe::Selector, for those types. No value of them is a constant or in a core register.
  virtual mlir::LogicalResult getRegisterTypes(mlir::Type type,
                                               llvm::SmallVectorImpl<mlir::Type> &types) = 0;

  /// The flags that `fcmp` sets for the op's scalar operands. Null after an error.
  virtual mlir::Value compareFloats(mlir::LLVM::FCmpOp compare) = 0;

  /// For the calling conventions, on one register with `bytes` of 2, 4, 8 or 16. The addresses are
  /// multiples of 4 at least, and the offsets may be of any size.
  virtual mlir::Value buildLoad(mlir::Value base, int64_t offset, unsigned bytes) = 0;
  virtual void buildStore(mlir::Value part, mlir::Value base, int64_t offset, unsigned bytes) = 0;
  /// Only on A32: one core register for each unit, the lowest first.
  virtual llvm::SmallVector<mlir::Value, 4> moveToCore(mlir::Value part) = 0;
  virtual mlir::Value moveFromCore(mlir::ValueRange words) = 0;
};

} // namespace lathe::arm

#endif
