// Builds machine code by opcode.

#ifndef LATHE_DIALECTS_MACH_INSTBUILDER_H
#define LATHE_DIALECTS_MACH_INSTBUILDER_H

#include "dialects/mach/TargetInfo.h"

#include <unordered_map>

namespace lathe::mach {

/// A member of a dialect's `Field` enumeration, and its value.
struct FieldValue {
  template <typename Field>
  FieldValue(Field field, int64_t value) : id(static_cast<unsigned>(field)), value(value) {}

  unsigned id;
  int64_t value;
};

/// An OpBuilder for one function, with a current location:
///
///   Value sum = builder.value({neon::Opcode::add, neon::Variant::i16x8}, {a, b});
///   builder.inst(gcn::Opcode::ds_write_b32, {address, sum}, {{gcn::Field::offset, 16}});
///
/// A variant that the chip lacks, or a field out of its range, is reported at the current location
/// and makes `hasFailed` true; an op is still returned, so that callers need not check each one.
class InstBuilder : public mlir::OpBuilder {
public:
  using Fields = llvm::ArrayRef<FieldValue>;

  /// The function, of any dialect, must have its entry block. There is no insertion point at first.
  InstBuilder(mlir::FunctionOpInterface func, const TargetInfo &target);

  const TargetInfo &getTarget() const { return target; }
  /// Null if the function is not a `mach.func`.
  FuncOp getFunction() const { return mlir::dyn_cast<FuncOp>(func); }
  mlir::Location getLoc() const { return loc; }
  void setLoc(mlir::Location location) { loc = location; }
  /// Inserts before `op`, at its location.
  void moveBefore(mlir::Operation *op);
  void moveAfter(mlir::Operation *op);
  bool hasFailed() const { return failed; }

  /// An instruction with virtual results of the row's types, less the optional one.
  InstOp inst(FormRef variant, mlir::ValueRange operands, Fields fields = {});
  /// The first result of such an instruction.
  mlir::Value value(FormRef variant, mlir::ValueRange operands, Fields fields = {}) {
    return inst(variant, operands, fields)->getResult(0);
  }
  /// The same as `inst`, with the optional flag result.
  InstOp instWithFlags(FormRef variant, mlir::ValueRange operands, Fields fields = {});
  /// An instruction with the given result types: for another bank, a pin, or allocated code.
  InstOp instWithTypes(FormRef variant, mlir::TypeRange results, mlir::ValueRange operands,
                       Fields fields = {});
  /// A conditional branch that passes no values.
  InstOp branch(FormRef variant, mlir::ValueRange operands, mlir::Block *taken,
                mlir::Block *otherwise, Fields fields = {});
  /// Replaces `old` by another variant or instruction with the same results, successors and
  /// access, and with those of its fields that the new form has. The result may be `old`.
  InstOp replace(InstOp old, FormRef variant, mlir::ValueRange operands);

  /// These two are made once, at the start of the function.
  mlir::Value imm(int64_t value);
  mlir::Value physReg(RegType type);
  mlir::Value physReg(unsigned bank, unsigned units, unsigned first) {
    return physReg(target.getType(bank, units, static_cast<int>(first)));
  }

  mlir::Value symbol(llvm::StringRef name, int64_t offset = 0, llvm::StringRef relocation = "");
  mlir::Value undef(RegType type);
  /// These two make virtual values, and look through the packs and extracts behind their operands.
  mlir::Value pack(mlir::ValueRange parts);
  mlir::Value extract(mlir::Value source, unsigned offset, unsigned units);

private:
  InstOp build(FormRef variant, mlir::TypeRange results, mlir::ValueRange operands, Fields fields,
               mlir::BlockRange successors);
  InstOp buildWithInferredTypes(FormRef variant, mlir::ValueRange operands, Fields fields,
                                bool withOptional);
  /// The chip's form, or after an error some other.
  const Form &resolve(FormRef &variant);
  /// Notes those that the function has, the first time that one is wanted.
  void findNames();
  mlir::Block &getEntry() const { return func->getRegion(0).front(); }

  mlir::Operation *func;
  const TargetInfo &target;
  mlir::Location loc;
  mlir::DictionaryAttr noAttributes;
  // Not a DenseMap, which reserves two keys.
  std::unordered_map<int64_t, mlir::Value> imms;
  llvm::DenseMap<mlir::Type, mlir::Value> physRegs;
  bool hasFoundNames = false, failed = false;
};

} // namespace lathe::mach

#endif
