// Splits the loads and stores that would fault where the processor checks alignment.
//
// Needs and leaves legal types. Does nothing without the feature `strict-align`.

#include "dialects/arm/TargetInfo.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/TypeLayout.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::arm {

#define GEN_PASS_DEF_SPLITUNALIGNEDACCESSES
#include "passes/arm_prepare/Passes.h.inc"

namespace {

/// The pieces are integers. They make up words of at most 64 bits, and those a vector.
class Splitter {
public:
  Splitter(Operation *op, Value address, uint64_t bytes, uint64_t alignment, bool isVolatile)
      : b(op->getLoc(), op), address(address), bytes(bytes), alignment(alignment),
        wordBytes(std::min<uint64_t>(bytes, 8)), piece(b.getIntegerType(8 * alignment)),
        word(b.getIntegerType(8 * wordBytes)), isVolatile(isVolatile) {}

  Value load(Type type) {
    Value whole = bytes > wordBytes ? LLVM::PoisonOp::create(b, getCarrier()) : Value();
    for (uint64_t start = 0; start < bytes; start += wordBytes) {
      Value sum;
      for (uint64_t at = 0; at < wordBytes; at += alignment) {
        Value part = LLVM::LoadOp::create(b, piece, getAddress(start + at), alignment, isVolatile);
        if (piece != word)
          part = LLVM::ZExtOp::create(b, word, part);
        sum = sum ? LLVM::OrOp::create(b, sum, LLVM::ShlOp::create(b, part, number(word, 8 * at)))
                  : part;
      }
      whole = whole ? LLVM::InsertElementOp::create(b, whole, sum, getLane(start)) : sum;
    }
    return convert(whole, type);
  }

  void store(Value value) {
    Value whole = convert(value, getCarrier());
    for (uint64_t start = 0; start < bytes; start += wordBytes) {
      Value sum =
          bytes > wordBytes ? LLVM::ExtractElementOp::create(b, whole, getLane(start)) : whole;
      for (uint64_t at = 0; at < wordBytes; at += alignment) {
        Value part = at == 0 ? sum : LLVM::LShrOp::create(b, sum, number(word, 8 * at));
        if (piece != word)
          part = LLVM::TruncOp::create(b, piece, part);
        LLVM::StoreOp::create(b, part, getAddress(start + at), alignment, isVolatile);
      }
    }
  }

private:
  Type getCarrier() const {
    return bytes > wordBytes ? VectorType::get(static_cast<int64_t>(bytes / wordBytes), word)
                             : word;
  }
  Value number(Type type, uint64_t value) {
    return LLVM::ConstantOp::create(b, type, static_cast<int64_t>(value));
  }
  Value getLane(uint64_t start) { return number(b.getI32Type(), start / wordBytes); }
  Value getAddress(uint64_t offset) {
    return LLVM::GEPOp::create(b, address.getType(), b.getI8Type(), address,
                               LLVM::GEPArg(static_cast<int32_t>(offset)));
  }
  Value convert(Value value, Type type) {
    if (value.getType() == type)
      return value;
    if (isa<LLVM::LLVMPointerType>(type))
      return LLVM::IntToPtrOp::create(b, type, value);
    if (isa<LLVM::LLVMPointerType>(value.getType()))
      return LLVM::PtrToIntOp::create(b, type, value);
    return LLVM::BitcastOp::create(b, type, value);
  }

  ImplicitLocOpBuilder b;
  Value address;
  uint64_t bytes, alignment, wordBytes;
  Type piece, word;
  bool isVolatile;
};

struct SplitUnalignedAccessesPass : impl::SplitUnalignedAccessesBase<SplitUnalignedAccessesPass> {
  void runOnOperation() override {
    if (!TargetInfo::require(getOperation()))
      return signalPassFailure();
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (const TargetInfo *target = TargetInfo::require(function);
          target && target->subtarget.strictAlignment)
        split(function, target->isA64());
  }

  static void split(LLVM::LLVMFuncOp function, bool isA64) {
    prepare::TypeLayout layout(function);
    auto plan = [&](auto access, Type type) -> std::optional<Splitter> {
      uint64_t bytes = layout.getSizeInBits(type) / 8;
      uint64_t alignment = access.getAlignment().value_or(layout.getAlignment(type));
      // ARMv7 needs no more than a word's alignment, and accesses whole vectors by bytes.
      bool isSafe = !isA64 && (alignment >= 4 || (isa<VectorType>(type) && bytes >= 8));
      if (isSafe || alignment >= bytes || access.getOrdering() != LLVM::AtomicOrdering::not_atomic)
        return std::nullopt;
      return Splitter(access, access.getAddr(), bytes, alignment, access.getVolatile_());
    };
    for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody()))) {
      if (auto load = dyn_cast<LLVM::LoadOp>(op)) {
        if (std::optional<Splitter> splitter = plan(load, load.getType())) {
          load.replaceAllUsesWith(splitter->load(load.getType()));
          load.erase();
        }
      } else if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
        if (std::optional<Splitter> splitter = plan(store, store.getValue().getType())) {
          splitter->store(store.getValue());
          store.erase();
        }
      }
    }
  }
};

} // namespace
} // namespace lathe::arm
