// Leaves the atomic operations that selection takes: aligned, and on integers or pointers.
//
// Each step may make ops for the next. Stores of two words become updates, updates without an
// instruction become loops around `cmpxchg`, and what no instruction can do is left to libatomic.

#include "passes/prepare/ExpandAtomics.h"
#include "dialects/arm/Arm.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/LibraryCalls.h"

using namespace mlir;
using LLVM::AtomicBinOp;
using Ordering = LLVM::AtomicOrdering;

namespace lathe::arm {

#define GEN_PASS_DEF_ARMEXPANDATOMICS
#include "passes/arm_prepare/Passes.h.inc"

namespace {

bool isAtomic(Operation &op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return load.getOrdering() != Ordering::not_atomic;
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return store.getOrdering() != Ordering::not_atomic;
  return isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op);
}

SmallVector<Operation *> findAtomics(LLVM::LLVMFuncOp function) {
  return llvm::to_vector(
      llvm::make_pointer_range(llvm::make_filter_range(function.getOps(), isAtomic)));
}

Ordering atLeastMonotonic(Ordering ordering) { return std::max(ordering, Ordering::monotonic); }

class Expander : prepare::AtomicRules {
public:
  Expander(ModuleOp module, const mach::TargetInfo &target)
      : builder(module.getLoc(), module.getContext()), layout(module), library(module),
        wordBits(target.has(Feature::a64) ? 64 : 32) {}

  LogicalResult run(LLVM::LLVMFuncOp function) {
    SmallVector<Operation *> atomics = findAtomics(function);
    if (atomics.empty())
      return success();
    entry = &function.front();
    hasLse = mach::TargetInfo::lookup(function)->has(Feature::lse);
    for (Operation *op : atomics) {
      if (auto store = dyn_cast<LLVM::StoreOp>(op))
        op = expandStore(store);
      if (isa_and_present<LLVM::AtomicRMWOp>(op))
        prepare::expandAtomic(op, *this, layout);
    }
    for (Operation *op : findAtomics(function)) {
      if (auto load = dyn_cast<LLVM::LoadOp>(op))
        expandLoad(load);
      else if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
        expandExchange(exchange);
    }
    return failure(hasFailed);
  }

private:
  unsigned getLeastExchangeBits() const override { return 8; }
  bool canExchange(unsigned, uint64_t) const override { return true; }

  bool isNative(LLVM::AtomicRMWOp op) const override {
    if (!isa<IntegerType, LLVM::LLVMPointerType>(op.getType()) ||
        !fits(op.getType(), op.getAlignment(), 1))
      return false;
    return llvm::is_contained({AtomicBinOp::xchg, AtomicBinOp::add, AtomicBinOp::sub,
                               AtomicBinOp::_and, AtomicBinOp::_or, AtomicBinOp::_xor},
                              op.getBinOp()) ||
           (hasLse && llvm::is_contained({AtomicBinOp::max, AtomicBinOp::min, AtomicBinOp::umax,
                                          AtomicBinOp::umin},
                                         op.getBinOp()));
  }

  /// Whether the access is aligned, and has at most so many words.
  bool fits(Type type, std::optional<uint64_t> alignment, unsigned words) const {
    uint64_t bits = layout.getSizeInBits(type);
    return bits <= uint64_t(words) * wordBits && alignment.value_or(bits) >= bits / 8;
  }

  void moveBefore(Operation *op) {
    builder.setInsertionPoint(op);
    builder.setLoc(op->getLoc());
  }

  /// Atomic accesses go through core registers.
  Type getCoreType(Type type) {
    return isa<LLVM::LLVMPointerType>(type) ? type
                                            : builder.getIntegerType(layout.getSizeInBits(type));
  }

  Value reinterpret(Value value, Type type) {
    return value.getType() == type ? value : LLVM::BitcastOp::create(builder, type, value);
  }

  Value constant(unsigned bits, uint64_t value) {
    return LLVM::ConstantOp::create(builder, builder.getIntegerType(bits), APInt(bits, value));
  }

  /// C's `memory_order`.
  Value getOrder(Ordering ordering) {
    constexpr Ordering fromAcquire[] = {Ordering::acquire, Ordering::release, Ordering::acq_rel,
                                        Ordering::seq_cst};
    const Ordering *found = llvm::find(fromAcquire, ordering);
    return constant(32, found == std::end(fromAcquire) ? 0 : 2 + (found - fromAcquire));
  }

  Value createVariable(Type type) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(entry);
    return LLVM::AllocaOp::create(builder, builder.getType<LLVM::LLVMPointerType>(), type,
                                  constant(32, 1));
  }

  Value createCopy(Value value) {
    Value variable = createVariable(value.getType());
    LLVM::StoreOp::create(builder, value, variable);
    return variable;
  }

  /// libatomic's functions for any size take the size, and then all data by address.
  Value callLibrary(StringRef name, Type result, Type data, ArrayRef<Value> rest) {
    SmallVector<Value> arguments = {constant(wordBits, layout.getSizeInBits(data) / 8)};
    llvm::append_range(arguments, rest);
    Type returned = result ? result : builder.getType<LLVM::LLVMVoidType>();
    LLVM::CallOp call = library.create(builder, builder.getLoc(), name, returned, arguments);
    hasFailed |= !call;
    if (!result)
      return nullptr;
    return call ? call.getResult() : Value(LLVM::PoisonOp::create(builder, result));
  }

  /// Returns the op that stands for the store, if it is still atomic.
  Operation *expandStore(LLVM::StoreOp op) {
    moveBefore(op);
    Value data = reinterpret(op.getValue(), getCoreType(op.getValue().getType()));
    op.getValueMutable().assign(data);
    if (fits(data.getType(), op.getAlignment(), 1))
      return op;
    Operation *update = nullptr;
    if (fits(data.getType(), op.getAlignment(), 2))
      update = LLVM::AtomicRMWOp::create(builder, AtomicBinOp::xchg, op.getAddr(), data,
                                         atLeastMonotonic(op.getOrdering()));
    else
      callLibrary("__atomic_store", nullptr, data.getType(),
                  {op.getAddr(), createCopy(data), getOrder(op.getOrdering())});
    op.erase();
    return update;
  }

  void expandLoad(LLVM::LoadOp op) {
    moveBefore(op);
    Type type = getCoreType(op.getType());
    Value data;
    if (!fits(type, op.getAlignment(), 2)) {
      Value variable = createVariable(type);
      callLibrary("__atomic_load", nullptr, type,
                  {op.getAddr(), variable, getOrder(op.getOrdering())});
      data = LLVM::LoadOp::create(builder, type, variable);
    } else if (layout.getSizeInBits(type) > 64) {
      // Only an exchange reads two X registers as one. This one changes nothing.
      Value zero = constant(2 * wordBits, 0);
      Ordering ordering = atLeastMonotonic(op.getOrdering());
      data = LLVM::ExtractValueOp::create(
          builder,
          LLVM::AtomicCmpXchgOp::create(builder, op.getAddr(), zero, zero, ordering, ordering), 0);
    } else if (type != op.getType()) {
      data = builder.clone(*op)->getResult(0);
      data.setType(type);
    } else {
      return;
    }
    op.replaceAllUsesWith(reinterpret(data, op.getType()));
    op.erase();
  }

  void expandExchange(LLVM::AtomicCmpXchgOp op) {
    Type type = op.getVal().getType();
    if (fits(type, op.getAlignment(), 2))
      return;
    moveBefore(op);
    Value seen = createCopy(op.getCmp());
    Value isEqual =
        callLibrary("__atomic_compare_exchange", builder.getI1Type(), type,
                    {op.getPtr(), seen, createCopy(op.getVal()), getOrder(op.getSuccessOrdering()),
                     getOrder(op.getFailureOrdering())});
    prepare::replaceExchange(builder, op, LLVM::LoadOp::create(builder, type, seen), isEqual);
  }

  ImplicitLocOpBuilder builder;
  mutable prepare::TypeLayout layout;
  prepare::LibraryCalls library;
  Block *entry = nullptr;
  unsigned wordBits;
  bool hasLse = false;
  bool hasFailed = false;
};

class ExpandAtomicsPass : public impl::ArmExpandAtomicsBase<ExpandAtomicsPass> {
  void runOnOperation() override {
    const mach::TargetInfo *target = mach::TargetInfo::require(getOperation());
    if (!target)
      return signalPassFailure();
    Expander expander(getOperation(), *target);
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (failed(expander.run(function)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace lathe::arm
