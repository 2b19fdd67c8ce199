// The legaliser visits each op once, after the ops that define its operands, and replaces it with
// ops that are legalised as they are built.
//
// A value that is kept in pieces is represented by a *stand-in*: the result of a temporary op, with
// a record of the pieces. Every value of an illegal type is one, and so is a legal vector that
// nothing has needed whole yet. Moving lanes or members about only edits records. Code is made when
// a user asks for lanes in a certain form, and is put where the stand-in is.

#ifndef LATHE_PASSES_PREPARE_LEGALIZER_H
#define LATHE_PASSES_PREPARE_LEGALIZER_H

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/LibraryCalls.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"

#include <deque>

namespace lathe::prepare {

/// Where one lane of a vector is. With no source and no constant, it is undefined.
struct Lane {
  static constexpr int32_t kScalar = -1;

  /// A legal vector, or a scalar.
  mlir::Value source;
  int32_t index = kScalar;
  mlir::Attribute constant;

  static Lane ofScalar(mlir::Value scalar);
  bool isUndefined() const { return !source && !constant; }
  bool isScalar() const { return source && index == kScalar; }
  bool isInVector() const { return index != kScalar; }
  bool operator==(const Lane &other) const {
    return source == other.source && index == other.index && constant == other.constant;
  }
};

using Lanes = llvm::SmallVector<Lane, 16>;
using Values = llvm::SmallVector<mlir::Value, 4>;

class Legalizer final : public Emitter {
public:
  Legalizer(mlir::ModuleOp module, const LegalityRules &rules, TypeLayout &layout)
      : Emitter(module.getContext(), rules, layout), library(module) {}

  mlir::LogicalResult run(mlir::LLVM::LLVMFuncOp function);

private:
  using Operation = mlir::Operation;
  using VectorType = mlir::VectorType;

  /// How values of a type are kept.
  enum class Form : uint8_t {
    Legal,
    /// A struct or an array, as its members.
    Members,
    /// An integer, as legal ones from the lowest. The high bits of the last are undefined.
    Words,
    /// A vector, as the place of each lane.
    Scattered,
    /// A vector of `i1`, as its *carrier*: a vector of wider integers that are all ones or zero.
    Mask,
    /// A vector of pointers, as a carrier of integers.
    Addresses,
    /// An `f128`, as a carrier of the same bits.
    Quad,
    Unsupported,
  };

  struct Record {
    Value standIn;
    /// Members, words or the carrier.
    Values values;
    llvm::SmallVector<Lane, 0> lanes;
    /// The legal vectors built so far, each with its first lane.
    llvm::SmallVector<std::pair<unsigned, Value>, 0> slices;
  };

  /// A stack slot in which a vector is indexed, and what was last stored there.
  struct Scratch {
    Value slot, vector;
    mlir::Block *block = nullptr;
  };

  /// The widest load or store.
  static constexpr unsigned kMaxAccessBits = 128;
  /// No legal vector has more lanes.
  static constexpr unsigned kMaxLegalLanes = 128;

  // Legalizer.cpp
  Form getForm(Type type);
  Form classify(Type type);
  bool isLegal(Type type) { return getForm(type) == Form::Legal; }
  mlir::LogicalResult checkTypes(mlir::ValueRange values);
  Record *findRecord(Value value) { return records.lookup(value); }
  Record &addRecord(Value standIn);
  Record &createStandIn(Type type);
  Value join(Type type, llvm::ArrayRef<Value> values);
  Value buildAggregate(Type type, llvm::ArrayRef<Value> members) override {
    return join(type, members);
  }
  Value constant(Type type, mlir::Attribute value) override;
  Value poison(Type type) override { return constant(type, {}); }
  Value finish(Operation *op) override;
  Value keep(Operation *op) override;
  /// Returns what stands for the op's result, which is the result itself if the op stays.
  Value visit(Operation *op);
  Value lower(Operation *op);
  Value retain(Operation *op);
  Value refuse(Operation *op);
  Value lowerComputation(Opcode opcode, Operation *op);
  Value lowerAndNoteOrigin(Opcode opcode, Operation *op);
  std::optional<Origin> findOrigin(Value vector) const override;
  Value expand(Opcode opcode, Operation *op);
  Value callFunction(const llvm::Twine &name, Type result, llvm::ArrayRef<Value> operands) override;
  Value lowerStrictly(Opcode opcode, Operation *op);
  Value pin(Value value);
  bool isSupported(const Signature &signature);
  void removeLeftovers();

  // Parts.cpp
  Value lowerConstant(Operation *op);
  Value lowerFreeze(Value value);
  Value insertMember(Value aggregate, llvm::ArrayRef<int64_t> position, Value member);
  Type getPartType(VectorType type, unsigned first, unsigned maxLanes);
  void appendPartTypes(Type type, unsigned maxLanes, llvm::SmallVectorImpl<Type> &types);
  void appendParts(Value value, unsigned maxLanes, llvm::SmallVectorImpl<Value> &parts);
  Value takeParts(Type type, unsigned maxLanes, llvm::ArrayRef<Value> &parts);
  void splitArguments(mlir::Block &block);
  void splitSuccessorOperands(mlir::BranchOpInterface branch);
  Value importValue(Value value);
  Value lowerBoundary(Operation *op);

  // Lanes.cpp
  Lanes getLanes(Value vector, unsigned first, unsigned count);
  Lanes getLanes(Value vector) { return getLanes(vector, 0, getLaneCount(vector.getType())); }
  Value fromLanes(Type type, llvm::ArrayRef<Lane> lanes);
  Value getScalar(const Lane &lane, Type type);
  Value getLane(Value vector, unsigned index) override;
  Value buildVector(Type type, llvm::ArrayRef<Value> scalars) override;
  Value shuffle(llvm::ArrayRef<Value> inputs, llvm::ArrayRef<int32_t> mask) override;
  /// `count` lanes as a legal vector, undefined beyond the end of `vector`.
  Value getSlice(Value vector, unsigned first, unsigned count);
  Value gather(VectorType type, llvm::ArrayRef<Lane> lanes);
  Value gatherHalves(VectorType type, llvm::ArrayRef<Lane> lanes);
  Value gatherFromVectors(VectorType type, llvm::ArrayRef<Lane> lanes);
  Value createShuffle(Value first, Value second, llvm::ArrayRef<int32_t> mask);
  Value lowerShuffle(mlir::LLVM::ShuffleVectorOp op);
  Value extractThroughMemory(Value vector, Value index);
  Value lowerExtractElement(mlir::LLVM::ExtractElementOp op);
  Value lowerInsertElement(mlir::LLVM::InsertElementOp op);

  // Lanewise.cpp
  Value lowerLanewise(Opcode opcode, Operation *op);
  unsigned chooseLaneCount(Opcode opcode, Operation *op, unsigned remaining);
  Operation *cloneOnto(Operation *op, Type result, llvm::ArrayRef<Value> operands);
  Value computeLane(Operation *op, unsigned lane);
  Value computeSlice(Opcode opcode, Operation *op, unsigned first, unsigned count);
  Value scalarize(Operation *op);
  bool hasLaneCarrier(Type type) {
    return getForm(type) == Form::Mask || getForm(type) == Form::Addresses;
  }
  VectorType getCarrierType(VectorType type);
  Value toCarrierLane(Value scalar, Type carrier);
  Value getCarrier(Value value) { return findRecord(value)->values.front(); }
  Value getCarrier(Value mask, unsigned bits) { return resize(getCarrier(mask), bits, true); }
  Value fromCarrier(Value carrier) { return join(withLaneBits(carrier.getType(), 1), carrier); }
  Value lowerOnCarriers(Opcode opcode, Operation *op);
  Value computeAddresses(mlir::LLVM::GEPOp gep);
  Value lowerOnAddresses(Opcode opcode, Operation *op);

  // Words.cpp
  enum class Extension : uint8_t { Any, Zero, Sign };
  Type getWordType(Type type);
  Values getWords(Value value, Extension extension);
  Value fromWords(Type type, llvm::ArrayRef<Value> words);
  Value lowerOnWords(Opcode opcode, Operation *op);

  // Reinterpret.cpp
  Value lowerBitcast(Value value, Type type);
  Value castLanes(Value vector, Type lane);
  Value repack(Value vector, Type lane, unsigned count);
  Value packBits(Value vector);
  Value unpackBits(Value bits, VectorType type);
  Value lowerLoad(mlir::LLVM::LoadOp op);
  void lowerStore(mlir::LLVM::StoreOp op);
  bool isLegalAccess(Type type);
  /// The integer type in which the target accesses a legal float, or null.
  Type getIntegerAccess(Type type, std::optional<uint64_t> alignment);
  Type getAccessType(Type lane, unsigned remaining);
  Value accessPiece(Operation *op, Type type, Value stored, uint64_t offset);
  Value loadPieces(Operation *op, Type type, uint64_t offset);
  void storePieces(Operation *op, Value value, uint64_t offset);

  LibraryCalls library;
  llvm::DenseMap<Type, Form> forms;

  // The state for one function.
  mlir::Block *entry = nullptr;
  bool hasFailed = false;
  std::deque<Record> recordStorage;
  llvm::DenseMap<Value, Record *> records;
  llvm::DenseMap<std::pair<Type, mlir::Attribute>, Value> constants;
  /// For each former argument of a block that was changed, the most lanes in one of its parts.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<unsigned>> splitBlocks;
  llvm::DenseMap<Value, Origin> origins;
  /// By size in bytes.
  llvm::DenseMap<uint64_t, Scratch> scratchSlots;
  /// New ops without effects, in the order they were made.
  std::vector<Operation *> newOps;
};

/// The number of members of a struct or an array.
unsigned getMemberCount(mlir::Type aggregate);
mlir::Type getMemberType(mlir::Type aggregate, unsigned index);

inline mlir::VectorType withLaneCount(mlir::Type type, unsigned count) {
  return mlir::VectorType::get(count, mlir::getElementTypeOrSelf(type));
}

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_LEGALIZER_H
