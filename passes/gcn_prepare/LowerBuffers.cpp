// Brings the accesses to buffers into the few forms that selection takes.
//
// Needs:  no memory intrinsic, and only native atomics, on a fat pointer.
// Leaves: no pointer to a buffer. Each load and store is one instruction's worth of a legal type.

#include "mlir/IR/TypeUtilities.h"
#include "passes/gcn_prepare/BufferIntrinsics.h"
#include "passes/gcn_prepare/BufferPointers.h"
#include "passes/gcn_prepare/Passes.h"
#include "passes/prepare/Attributes.h"
#include "passes/prepare/Emitter.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::gcn {

#define GEN_PASS_DEF_GCNLOWERBUFFERS
#include "passes/gcn_prepare/Passes.h.inc"

namespace {

using Kind = BufferIntrinsic::Kind;

/// Splits a load or a store, by way of the integer that has its bits.
class AccessSplitter {
public:
  AccessSplitter(Operation *op, const BufferIntrinsic &access, prepare::TypeLayout &layout)
      : op(op), access(access), builder(op->getLoc(), op), layout(layout),
        type((access.data ? access.data->get() : op->getResult(0)).getType()) {}

  void run() {
    if (isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type))
      return;
    unsigned bits = layout.getSizeInBits(type), bytes = llvm::divideCeil(bits, 8);
    unsigned laneBits = layout.getSizeInBits(getElementTypeOrSelf(type));
    bool isLegal = llvm::isPowerOf2_32(laneBits) && laneBits >= 8 && laneBits <= 64 &&
                   (!isa<VectorType>(type) || (bits % 32 == 0 && bits > laneBits &&
                                               getElementTypeOrSelf(type).isIntOrFloat()));
    if (isLegal && getPieceBytes(bytes) == bytes)
      return;

    Type whole = builder.getIntegerType(8 * bytes);
    Value value =
        access.data ? cast(cast(toIntegers(access.data->get()), bits), whole) : constant(whole, 0);
    for (unsigned at = 0, size = 0; at < bytes; at += size) {
      size = getPieceBytes(bytes - at);
      Type piece = size <= 4 ? Type(builder.getIntegerType(8 * size))
                             : VectorType::get(size / 4, builder.getI32Type());
      Value shift = constant(whole, 8 * at);
      if (access.data) {
        Value stored = cast(cast(LLVM::LShrOp::create(builder, value, shift), 8 * size), piece);
        repeatAt(at)->setOperand(access.data->getOperandNumber(), stored);
        continue;
      }
      Value loaded = repeatAt(at)->getResult(0);
      loaded.setType(piece);
      loaded = LLVM::ShlOp::create(builder, cast(cast(loaded, 8 * size), whole), shift);
      value = LLVM::OrOp::create(builder, value, loaded);
    }
    if (!access.data)
      op->getResult(0).replaceAllUsesWith(cast(cast(cast(value, bits), getIntegerType()), type));
    op->erase();
  }

private:
  unsigned getPieceBytes(unsigned remaining) const {
    if (remaining < 4)
      return llvm::bit_floor(remaining);
    if (access.kind == Kind::ScalarLoad)
      return std::min(llvm::bit_floor(remaining), 64U);
    return std::min(remaining & ~3U, 16U);
  }

  Value constant(Type integer, unsigned value) {
    return LLVM::ConstantOp::create(builder, integer,
                                    APInt(integer.getIntOrFloatBitWidth(), value));
  }

  /// The data's type, with integers for its lanes.
  Type getIntegerType() {
    return prepare::withLaneBits(type, layout.getSizeInBits(getElementTypeOrSelf(type)));
  }
  Value toIntegers(Value value) { return cast(value, getIntegerType()); }

  /// By the one op that joins the two types.
  Value cast(Value value, Type to) {
    Type from = value.getType();
    if (from == to)
      return value;
    if (isa<LLVM::LLVMPointerType>(getElementTypeOrSelf(from)))
      return LLVM::PtrToIntOp::create(builder, to, value);
    if (isa<LLVM::LLVMPointerType>(getElementTypeOrSelf(to)))
      return LLVM::IntToPtrOp::create(builder, to, value);
    if (layout.getSizeInBits(from) < layout.getSizeInBits(to))
      return LLVM::ZExtOp::create(builder, to, value);
    if (layout.getSizeInBits(from) > layout.getSizeInBits(to))
      return LLVM::TruncOp::create(builder, to, value);
    return LLVM::BitcastOp::create(builder, to, value);
  }
  Value cast(Value value, unsigned bits) { return cast(value, builder.getIntegerType(bits)); }

  Operation *repeatAt(unsigned bytes) {
    Value offset = access.offset->get();
    if (bytes != 0)
      offset = LLVM::AddOp::create(builder, offset, constant(offset.getType(), bytes),
                                   LLVM::IntegerOverflowFlags::nuw);
    auto copy = llvm::cast<LLVM::CallIntrinsicOp>(builder.clone(*op));
    copy->setOperand(access.offset->getOperandNumber(), offset);
    copy.removeResAttrsAttr();
    copy->removeDiscardableAttr(prepare::kRangeAttrName);
    return copy;
  }

  Operation *op;
  const BufferIntrinsic &access;
  ImplicitLocOpBuilder builder;
  prepare::TypeLayout &layout;
  Type type;
};

struct LowerBuffersPass : impl::GcnLowerBuffersBase<LowerBuffersPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(prepare::TypeLayout::verify(module)))
      return signalPassFailure();
    prepare::TypeLayout layout(module);
    if (failed(lowerBufferPointers(module, layout)))
      return signalPassFailure();
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      for (Operation &op : llvm::make_early_inc_range(getOps(function.getBody())))
        if (std::optional<BufferIntrinsic> access = BufferIntrinsic::match(&op);
            access && !access->converts &&
            llvm::is_contained({Kind::Load, Kind::AtomicLoad, Kind::ScalarLoad, Kind::Store},
                               access->kind))
          AccessSplitter(&op, *access, layout).run();
  }
};

} // namespace
} // namespace lathe::gcn
