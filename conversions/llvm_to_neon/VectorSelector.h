// The class behind the rules. Each group of members is defined in the file that its comment names.
//
// A rule takes source values; a member named `build...` takes and returns machine values. Rules
// fold producers by looking at either kind, and leave what is then unused to mach-cleanup.
//
// On AArch64 a value narrower than its register leaves the other bits undefined. On ARMv7 so does
// an f16 in its unit.

#ifndef LATHE_CONVERSIONS_LLVM_TO_NEON_VECTORSELECTOR_H
#define LATHE_CONVERSIONS_LLVM_TO_NEON_VECTORSELECTOR_H

#include "conversions/llvm_to_neon/Rules.h"
#include "conversions/llvm_to_neon/Shape.h"

namespace lathe::neon {

/// The bits of each lane, if `value` is a constant.
std::optional<llvm::SmallVector<uint64_t, 16>> matchLanes(mlir::Value value);
/// The sign-extended integer in all lanes of a constant, or in an integer scalar.
std::optional<int64_t> matchSplat(mlir::Value value);

/// The source vector and the lane of it that a store writes, if nothing else needs it as a scalar.
std::optional<std::pair<mlir::Value, unsigned>> matchStoredLane(mlir::LLVM::StoreOp store);

struct IntrinsicRow;
struct StructureRow;

class VectorSelector final : public arm::VectorRules {
public:
  using Value = mlir::Value;
  using Operation = mlir::Operation;
  using LogicalResult = mlir::LogicalResult;
  using Fields = mach::InstBuilder::Fields;
  using Values = llvm::SmallVector<Value, 4>;
  using Mask = llvm::SmallVector<int, 16>;

  explicit VectorSelector(arm::Selector &selector)
      : selector(selector), builder(selector.builder), isA64(selector.isA64()) {}

  LogicalResult select(Operation *op) override;
  LogicalResult getRegisterTypes(mlir::Type type,
                                 llvm::SmallVectorImpl<mlir::Type> &types) override;
  Value compareFloats(mlir::LLVM::FCmpOp compare) override;
  Value buildLoad(Value base, int64_t offset, unsigned bytes) override;
  void buildStore(Value part, Value base, int64_t offset, unsigned bytes) override;
  Values moveToCore(Value part) override;
  Value moveFromCore(mlir::ValueRange words) override;

private:
  // Rules.cpp
  Value selectValue(Operation *op);
  Value selectBitcast(Operation *op);
  Value get(Value source) { return selector.get(source); }
  /// Reports why the current op cannot be compiled, and returns null.
  Value refuse(const llvm::Twine &cause);
  Value refuseTypes();
  LogicalResult failOnTypes() {
    refuseTypes();
    return mlir::failure();
  }
  unsigned getUnits(unsigned size) const { return isA64 ? 1 : std::max(size / 32, 1U); }
  Value buildUndef(unsigned size);
  bool has(mach::FormRef form) const { return selector.target.findForm(form) != nullptr; }
  bool has(Opcode opcode, Shape shape) const { return has(shape.getForm(opcode)); }
  /// Whether folding `source` into the current op saves its work, and moves none into a loop.
  bool isFoldable(Value source) const;
  /// The op that defines a foldable `source`, if it is an `Op`.
  template <typename Op>
  Op matchFoldable(Value source) const {
    return isFoldable(source) ? source.getDefiningOp<Op>() : Op();
  }
  /// The instruction, or its by-lane or high-half form if that saves preparing an operand.
  Value build(Opcode opcode, Shape shape, Values operands, Fields fields = {});
  Value buildShift(Opcode opcode, Shape shape, Values operands, int64_t amount) {
    return build(opcode, shape, std::move(operands), {{Field::shift, amount}});
  }
  /// `acc` combined with what `producer` computes, in one instruction that is named as the producer
  /// is, but with `stem`. Null if there is none.
  Value buildFused(Opcode stem, Value acc, mach::InstOp producer);

  // Constants.cpp
  Value selectConstant(Operation *op);
  Value buildConstant(Shape shape, llvm::ArrayRef<uint64_t> lanes);
  Value buildImmediate(uint64_t pattern, unsigned size);
  Value buildFloatConstant(unsigned bits, uint64_t value);
  /// `orr_imm` or `bic_imm`, or null if it cannot encode the lanes.
  Value buildLogicImmediate(Opcode opcode, Shape shape, Value operand, uint64_t lane);

  // Integer.cpp
  struct NarrowPair {
    Value a, b;
    bool isSigned;
  };
  Value getNarrow(Value source, bool isSigned);
  std::optional<NarrowPair> getNarrowPair(Value a, Value b);
  Value selectAccumulation(Opcode opcode, Value a, Value b);
  Value selectAddOrSub(Operation *op, bool isAdd);
  Value selectMul(Operation *op);
  Value selectAbs(Value source);
  Value selectAnd(Operation *op);
  Value selectOr(Operation *op);
  Value selectXor(Operation *op);
  Value selectShift(Operation *op);
  Value selectExtension(Operation *op, bool isSigned);
  Value selectTruncation(Operation *op);
  Value selectNarrowingShift(Value source, Shape shape);
  Value selectHalvingAdd(Value sum, Shape shape);
  Value selectSaturation(Value source, Shape shape);

  // Float.cpp
  /// ARMv7's flushing counterpart of `opcode`, where `shape` needs it.
  Opcode getFloatOpcode(Opcode opcode, Shape shape) const;
  Value buildFloat(Opcode opcode, Shape shape, Values operands) {
    return build(getFloatOpcode(opcode, shape), shape, std::move(operands));
  }
  Value selectFloatAddOrSub(Operation *op, bool isAdd);
  Value selectMultiplyAdd(Value a, Value b, Value acc, bool subtracts, bool mustFuse);
  Value selectFloatResize(Operation *op);
  Value selectToFloat(Operation *op, bool isSigned);
  Value selectToInteger(Operation *op, bool isSigned);
  /// The `_gpr` form of a conversion to an integer, on AArch64.
  Value buildConversionToCore(Opcode opcode, Shape shape, Value operand, bool isWide);

  // Compare.cpp
  /// The register of an i1 vector, whose lanes must be as wide as those of `shape`.
  Value getMask(Value source, Shape shape);
  Value selectIntegerCompare(mlir::LLVM::ICmpOp op);
  Value selectFloatCompare(mlir::LLVM::FCmpOp op);
  Value selectSelect(mlir::LLVM::SelectOp op);
  Value selectBitwiseSelect(Shape shape, Value mask, bool maskDies, Value a, Value b);

  // Lanes.cpp
  Value buildHalf(Value vector, bool high);
  /// The 128-bit value whose high half is `half`, if one is at hand.
  Value findWhole(Value half);
  Value buildConcat(Value low, Value high);
  /// The operand and the field with which an instruction reads a lane.
  std::pair<Value, unsigned> locateLane(Value vector, unsigned bits, unsigned lane);
  Value buildDupLane(Shape shape, Value vector, unsigned lane);
  Value buildDup(Shape shape, Value core);
  Value buildUnitInsert(Value vector, Value piece, unsigned offset);
  Value buildLaneInsert(unsigned bits, Value vector, unsigned lane, Value from, unsigned fromLane);
  /// Applies `update` to the register in which an instruction can address the lane, which on ARMv7
  /// is one half of a Q register.
  Value updateLane(Shape shape, Value vector, unsigned lane,
                   llvm::function_ref<Value(Value, unsigned)> update);
  Values buildLaneToCore(unsigned bits, Value vector, unsigned lane, bool isSigned = false);
  Value selectScalarSplat(Shape shape, Value vector, unsigned lane);
  Value selectInsert(mlir::LLVM::InsertElementOp op);
  LogicalResult selectExtract(mlir::LLVM::ExtractElementOp op);

  // Shuffle.cpp
  struct Shuffle;
  Value selectShuffle(mlir::LLVM::ShuffleVectorOp op);
  Value buildShuffle(Shuffle shuffle);
  Value buildHalfShuffle(const Shuffle &shuffle);
  Value buildPermutation(const Shuffle &shuffle);
  Value buildPermutationOfHalves(const Shuffle &shuffle);
  Value buildA64Shuffle(const Shuffle &shuffle);
  Value buildA32Shuffle(const Shuffle &shuffle);
  Value buildInserts(const Shuffle &shuffle);
  Value buildLookup(Value table, const Shuffle &shuffle);

  // Memory.cpp
  mach::InstOp selectAccess(Value pointer, unsigned size, uint64_t alignment, Value stored);
  mach::InstOp buildRegisterAccess(const arm::Address &address, unsigned size, Value stored);
  mach::InstOp buildFrameAccess(Value base, int64_t offset, unsigned size, Value stored);
  Value selectLoad(mlir::LLVM::LoadOp op, unsigned size);
  void selectLaneStore(mlir::LLVM::StoreOp op, Value source, unsigned lane);
  LogicalResult selectStore(mlir::LLVM::StoreOp op);
  Value getPointer(Value pointer, int64_t offset = 0);
  /// The load that defines `source`, if the current op can do it instead.
  mlir::LLVM::LoadOp matchLoad(Value source) const;
  Value selectLaneLoad(mlir::LLVM::InsertElementOp op, mlir::LLVM::LoadOp load, unsigned lane);
  Values splitList(Value list, unsigned count);
  /// A source pointer, and a power of two of which it is a multiple.
  struct AlignedPointer {
    Value value;
    uint64_t alignment;
  };
  mach::FieldValue getAlignField(uint64_t alignment) const;
  Values buildListAccess(mach::FormRef form, AlignedPointer pointer, int64_t offset, unsigned count,
                         llvm::ArrayRef<Value> stored);
  Values buildLaneAccess(const StructureRow &row, Shape shape, AlignedPointer pointer,
                         Values vectors, unsigned lane);
  Values buildStructureAccess(const StructureRow &row, Shape shape, AlignedPointer pointer,
                              const Values &vectors);
  /// Empty if the op is no structure load or store.
  std::optional<LogicalResult> selectStructure(Operation *op, unsigned id);

  // Reductions.cpp
  /// Empty if the op is no reduction.
  std::optional<LogicalResult> selectReduction(Operation *op, unsigned id);

  // Intrinsics.cpp
  LogicalResult selectIntrinsic(mlir::LLVM::CallIntrinsicOp op);
  Value selectIntrinsicValue(mlir::LLVM::CallIntrinsicOp op, unsigned id);
  /// The register of a source value. An integer scalar is brought into the first lane of one.
  Value getInBank(Value source);
  Value selectByTypes(const IntrinsicRow &row, mlir::LLVM::CallIntrinsicOp op);
  Value selectRow(const IntrinsicRow &row, Shape shape, mlir::ValueRange arguments);
  Value selectShiftByVector(Opcode opcode, Shape shape, Value operand, Value amounts);

  arm::Selector &selector;
  mach::InstBuilder &builder;
  const bool isA64;
  Operation *current = nullptr;
};

} // namespace lathe::neon

#endif
