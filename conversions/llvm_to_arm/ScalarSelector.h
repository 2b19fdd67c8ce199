// Selection of integers, addresses, branches and calls, for both Arm ISAs. The differences between
// them come from their tables, through CoreForms.

#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_SCALARSELECTOR_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_SCALARSELECTOR_H

#include "conversions/llvm_to_arm/ModuleSymbols.h"
#include "conversions/llvm_to_arm/Selector.h"
#include "dialects/arm/Frame.h"
#include "dialects/arm/TargetInfo.h"
#include "passes/arm_prepare/CallingConvention.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::arm {

/// The code for the same comparison with its operands exchanged.
Cond exchange(Cond code);

/// In these rules a *source* is a value of the LLVM dialect, and a *part* is a register or a
/// constant. `wide` asks for a 64-bit instruction.
class ScalarSelector final : public Selector {
public:
  ScalarSelector(mlir::LLVM::LLVMFuncOp source, const TargetInfo &target,
                 prepare::TypeLayout &layout, ModuleSymbols &symbols);

  llvm::SmallVector<mlir::Value, 2> getCoreParts(mlir::Value source) override;
  mlir::Value getCore(mlir::Value source) override;
  mlir::Value getExtended(mlir::Value source, bool isSigned) override;
  mlir::Value buildConstant(int64_t value, unsigned bits) override;
  Condition getCondition(mlir::Value source) override;
  Address matchAddress(mlir::Value pointer, const AddressForms &forms, int64_t offset) override;
  mlir::Value buildOffset(mlir::Value base, int64_t offset) override;
  mlir::Value buildConstantData(llvm::ArrayRef<uint8_t> bytes, uint64_t alignment) override;

private:
  using Value = mlir::Value;
  using Operation = mlir::Operation;
  using LogicalResult = mlir::LogicalResult;
  using Parts = llvm::SmallVector<Value, 2>;

  /// The last operand of a data-processing instruction: a part, perhaps shifted or extended.
  struct Flexible {
    Flexible(Value part) : part(part) {}
    Flexible(Value part, Shift shift, unsigned amount)
        : part(part), shape(amount == 0 ? Shape::plain : Shape::shifted), shift(shift),
          amount(amount) {}
    Flexible(Value part, Extend extend, unsigned amount)
        : part(part), shape(Shape::extended), extend(extend), amount(amount) {}

    Value part;
    Shape shape = Shape::plain;
    Shift shift = Shift::lsl;
    Extend extend = Extend::uxtx;
    unsigned amount = 0;
  };

  /// An integer comparison with its constant, if it has one, on the right.
  struct Comparison {
    explicit Comparison(mlir::LLVM::ICmpOp op);

    Cond code;
    Value lhs, rhs;
  };

  /// What a call is made from.
  struct Call {
    Value callee;
    Signature signature;
    mlir::ValueRange arguments;
    mlir::LLVM::TailCallKind tail = mlir::LLVM::TailCallKind::None;
    bool returnsTwice = false;
  };

  // ScalarSelector.cpp
  LogicalResult select(Operation *op) override;
  bool isDeferred(Operation *op) override;
  LogicalResult getRegisterTypes(mlir::Type type, Value value,
                                 llvm::SmallVectorImpl<mlir::Type> &types) override;
  Value materialize(Value part, mach::RegType type) override;
  LogicalResult selectScalar(Operation *op);
  LogicalResult selectConstant(Operation *op);
  LogicalResult selectIntrinsic(mlir::LLVM::CallIntrinsicOp op);
  unsigned getBits(Value source) const;
  bool isWide(Value source) const { return isA64() && getBits(source) > 32; }
  bool isPair(Value source) const { return getBits(source) > wordBits; }
  Value toRegister(Value part, bool wide);
  Value toRegisterOrZero(Value part, bool wide);
  mach::InstOp emit(Role role, bool wide, mlir::ValueRange operands,
                    mach::InstBuilder::Fields fields = {});
  Value emitValue(Role role, bool wide, mlir::ValueRange operands,
                  mach::InstBuilder::Fields fields = {}) {
    return emit(role, wide, operands, fields)->getResult(0);
  }
  bool isForm(mach::InstOp inst, Role role, bool wide, Shape shape = Shape::plain) const {
    mach::FormRef wanted = core.get(role, wide, shape);
    return inst && &inst.getRow() == wanted.row && &inst.getForm() == wanted.form;
  }

  // Integer.cpp
  LogicalResult selectAddOrSubtract(Operation *op, bool subtracts);
  LogicalResult selectLogic(Operation *op, Role role);
  LogicalResult selectMultiply(Operation *op);
  LogicalResult selectDivide(Operation *op, bool isSigned);
  LogicalResult selectShift(Operation *op, Shift shift);
  LogicalResult selectExtend(Operation *op, bool isSigned);
  LogicalResult selectTruncate(Operation *op);
  LogicalResult selectFunnelShift(Operation *op);
  Flexible matchFlexible(Value source, Role role);
  std::optional<Flexible> matchExtension(Value source, unsigned amount);
  Value matchWidened(Value source, bool isSigned);
  static mlir::LLVM::MulOp matchProduct(Value source);
  Value buildWithCarry(Value source, Value carry, bool subtracts);
  Value buildMultiplyAdd(mlir::LLVM::MulOp product, Value sum, bool subtracts);
  mach::InstOp emitAlu(Role role, bool wide, Value lhs, Flexible rhs, Value carry = nullptr);
  Value buildAlu(Role role, bool wide, Value lhs, Flexible rhs);
  Value buildShift(Shift shift, bool wide, Value part, unsigned amount);
  Value buildBitField(Value part, unsigned lsb, unsigned width, bool isSigned, bool wide);
  Value extend(Value part, unsigned bits, bool isSigned, bool wide);
  unsigned getActiveBits(Value part) const;
  Value noteActiveBits(Value part, unsigned bits);

  // Pairs.cpp
  Parts buildPairSum(Operation *op, bool subtracts);
  Parts buildPairProduct(Operation *op);
  Parts buildPairShift(Parts pair, Shift shift, unsigned amount);
  Parts buildPairShift(Parts pair, Shift shift, Value amount);
  Condition comparePairs(const Comparison &comparison);

  // Conditions.cpp
  LogicalResult selectChoice(mlir::LLVM::SelectOp op);
  LogicalResult selectBranch(mlir::LLVM::CondBrOp op);
  Condition compareIntegers(Comparison comparison);
  Condition compareFloats(mlir::LLVM::FCmpOp op);
  bool isLateIncrement(Operation *op) const;
  void sinkIncrement(Condition &condition);
  Condition testBit(Value part, unsigned bit);
  Value buildBoolean(Condition condition);
  Value buildJunction(Value source);
  std::optional<Condition> joinConditions(Value source, unsigned depth);
  Condition getCondition(Value source, unsigned depth);
  Value buildAlteredChoice(Condition condition, bool wide, Value ifTrue, Value ifFalse);
  Value buildChoice(Condition condition, bool wide, Value ifTrue, Value ifFalse);
  void buildBranch(Value source, mlir::Block *taken, mlir::Block *otherwise, unsigned depth);
  bool buildTestBranch(Value source, mlir::Block *taken, mlir::Block *otherwise);

  // Memory.cpp
  LogicalResult selectLoad(mlir::LLVM::LoadOp op);
  LogicalResult selectStore(mlir::LLVM::StoreOp op);
  LogicalResult selectGep(mlir::LLVM::GEPOp op);
  LogicalResult selectAlloca(mlir::LLVM::AllocaOp op);
  /// A core register plus (another << shift), at the width of a pointer.
  Value buildIndexed(Value base, Value index, unsigned shift);
  Value addScaledIndex(Value base, Value index, int64_t scale);
  Value createSlot(uint64_t size, uint64_t alignment);
  Value buildSlotAddress(Value slot, uint64_t alignment);
  /// The address of a new object in the stack frame.
  Value buildStackObject(uint64_t size, uint64_t alignment);
  Address foldAddress(Value base, int64_t offset, const AddressForms &forms, bool foldsIndex);
  AddressForms getAddressForms(Role role, bool wide) const;
  mach::InstOp emitAccess(Role role, bool wide, const Address &address, Value stored = nullptr);

  // JumpTables.cpp
  LogicalResult selectTable(mlir::LLVM::SwitchOp op);

  // Atomics.cpp
  LogicalResult selectAtomicLoad(mlir::LLVM::LoadOp op);
  LogicalResult selectAtomicStore(mlir::LLVM::StoreOp op);
  LogicalResult selectAtomicUpdate(mlir::LLVM::AtomicRMWOp op);
  LogicalResult selectExchange(mlir::LLVM::AtomicCmpXchgOp op);
  LogicalResult selectFence(mlir::LLVM::FenceOp op);
  LogicalResult checkAtomic(Operation *op, Value data, unsigned mostBits,
                            std::optional<uint64_t> alignment);
  mach::InstOp emitAtomic(llvm::StringRef mnemonic, Value data, mlir::LLVM::AtomicOrdering ordering,
                          mlir::ValueRange operands);
  static llvm::StringRef getSizeVariant(unsigned bits);

  // CoreIntrinsics.cpp
  LogicalResult selectCoreIntrinsic(mlir::LLVM::CallIntrinsicOp op);
  LogicalResult selectSignBitCount(mlir::LLVM::CallIntrinsicOp op);
  LogicalResult selectPrefetch(mlir::LLVM::CallIntrinsicOp op, bool hasLocality);

  // Symbols.cpp
  LogicalResult selectAddressOf(Operation *op, llvm::StringRef name);
  /// The operand of a `mach.call`.
  Value buildCallee(llvm::StringRef name);
  Value buildWordCall(llvm::StringRef name, mlir::ValueRange argument);
  Value buildThreadPointer();
  Value buildThreadLocalAddress(const Reference &variable);

  // InlineAsm.cpp
  class AsmRules;
  LogicalResult selectInlineAsm(mlir::LLVM::InlineAsmOp op);
  LogicalResult selectRegisterCast(mlir::Operation *cast) override;

  // Entry.cpp
  LogicalResult selectEntry() override;
  LogicalResult finish() override;
  /// Nothing for any other intrinsic.
  std::optional<LogicalResult> selectFrameIntrinsic(mlir::LLVM::CallIntrinsicOp op);
  LogicalResult selectVaStart(mlir::LLVM::CallIntrinsicOp op);
  LogicalResult selectFrameAddress(mlir::LLVM::CallIntrinsicOp op, bool ofReturn);
  LogicalResult readFrameAttributes();
  Value buildArgumentAddress(int64_t offset);
  Value loadArgument(const Transfer &transfer, uint64_t offset);
  Value pushArguments(mlir::ValueRange registers, mach::RegType first);
  Value receiveCopy(const Transfer &transfer, mlir::ValueRange registers);
  void saveSpareArguments();

  // Calls.cpp
  LogicalResult selectCall(mlir::LLVM::CallOp op);
  LogicalResult selectReturn(mlir::LLVM::ReturnOp op);
  /// Selects `op` as a call of `name` with these source values, and maps its results.
  LogicalResult selectAsCall(Operation *op, llvm::StringRef name, mlir::ValueRange arguments);
  LogicalResult buildCall(Operation *op, const Call &call);
  llvm::StringRef findTailObstacle(const Call &call, const Convention &convention);
  Value loadCore(Role role, bool wide, Value base, uint64_t offset);
  void storeCore(Role role, bool wide, Value part, Value base, uint64_t offset);
  void callMemcpy(Value to, Value from, uint64_t bytes);
  void copyBytes(Value to, uint64_t toOffset, Value from, uint64_t fromOffset, uint64_t bytes);
  Value copyToStack(Value from, const Transfer &transfer);
  void sendCopies(llvm::MutableArrayRef<Value> parts, llvm::ArrayRef<Transfer> transfers,
                  Value stack, bool isTail);
  llvm::SmallVector<Value> send(mlir::ValueRange sources, llvm::ArrayRef<Transfer> transfers,
                                bool isTail = false);
  void receive(mlir::ValueRange sources, llvm::ArrayRef<Transfer> transfers,
               mlir::ValueRange registers);

  const TargetInfo &arm;
  const CoreForms &core;
  const unsigned wordBits;
  ModuleSymbols &symbols;
  std::unique_ptr<VectorRules> vector;

  /// All bits of the register from this one up are zero.
  llvm::DenseMap<Value, uint8_t> activeBits;
  /// The register's low 32 bits are sign-extended from this many.
  llvm::DenseMap<Value, uint8_t> signedBits;
  llvm::DenseMap<Operation *, Value> slots;
  unsigned numTables = 0;
  Convention ownConvention;
  FrameInfo frame;
  /// The registers that may hold variable arguments, and on AArch64 the slot that saves them.
  llvm::SmallVector<Value, 0> spareArguments;
  Value savedArguments;
  /// A tail call may store over the arguments on the stack.
  bool overwritesArguments = false;
  bool failedComparison = false;
};

} // namespace lathe::arm

#endif
