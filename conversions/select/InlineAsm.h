// The part of selecting `llvm.inline_asm`, and casts to and from registers, that all targets share.

#ifndef LATHE_CONVERSIONS_SELECT_INLINEASM_H
#define LATHE_CONVERSIONS_SELECT_INLINEASM_H

#include "conversions/select/Selector.h"

namespace lathe {

/// What a target's constraints mean, and how values get into their registers and out again.
class AsmRules {
public:
  /// A virtual type, and where the assembly needs it.
  struct Registers {
    mach::RegType type;
    mach::Place place = {};
  };

  virtual ~AsmRules();

  /// Replaces `op` by a `mach.inline_asm`, and maps its result.
  mlir::LogicalResult select(mlir::LLVM::InlineAsmOp op);

  /// Selects a `mach.to_reg` or `mach.from_reg`.
  mlir::LogicalResult selectCast(mlir::Operation *cast);

  /// How many units of the bank hold a value of `type`; 0 if it cannot.
  virtual unsigned getUnits(unsigned bank, mlir::Type type) const = 0;
  /// The bits of a unit, or 0 if no value can be cast to the bank.
  virtual unsigned getUnitBits(unsigned bank) const = 0;
  /// The assigned type for a name such as `r7`, in lower case, or null.
  virtual mach::RegType findRegister(llvm::StringRef name) const = 0;
  /// Whether a clobber that is no register names state that compiled code does not depend on.
  virtual bool isHarmlessClobber(llvm::StringRef name) const = 0;
  /// The registers in which a class such as `r` holds `type`.
  virtual std::optional<Registers> matchClass(llvm::StringRef code, mlir::Type type) const = 0;
  /// The registers for `type` that start with `named`, or null.
  virtual mach::RegType fit(mach::RegType named, mlir::Type type) const = 0;
  /// Whether a letter of the target's, such as `I`, allows `value`.
  virtual bool matchConstant(llvm::StringRef code, const llvm::APInt &value) const = 0;
  /// Whether `code` asks for an address in a register, which then is of the class `r`.
  virtual bool isMemory(llvm::StringRef code) const { return false; }
  /// How an operand prints if the text names no modifier.
  virtual llvm::StringRef getDefaultModifier(llvm::StringRef code, mlir::Type type) const {
    return "";
  }
  /// Adds what the assembler needs around the statement's text.
  virtual std::string enclose(std::string text) const { return text; }

  /// Brings a source value into virtual registers of `type`.
  virtual mlir::Value send(mlir::Value source, mach::RegType type) = 0;
  /// Appends the parts of a value of `type` that the assembly has left in `result`. `code` is the
  /// constraint that chose its registers.
  virtual void receive(mlir::Value result, mlir::Type type, llvm::StringRef code,
                       llvm::SmallVectorImpl<mlir::Value> &parts) = 0;
  /// Copies a reserved register to a virtual one.
  virtual mlir::Value copy(mlir::Value reserved) = 0;
  /// Selects an op that the rules have added to the source.
  virtual mlir::LogicalResult selectAdded(mlir::Operation *op) = 0;

  Selector &selector;

protected:
  explicit AsmRules(Selector &selector) : selector(selector) {}
};

} // namespace lathe

#endif
