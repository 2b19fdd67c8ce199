// Adds stack protectors to the functions that ask for them.
//
// Needs:  the output of arm-lower-calls.
// Leaves: a copy of the guard in each protected frame, compared before each return and tail call,
//         and `arm.guard_distance` on the variables that should lie next to it.

#include "dialects/arm/Frame.h"
#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/Frames.h"
#include "passes/prepare/LibraryCalls.h"
#include "passes/prepare/Patterns.h"
#include "support/Walk.h"

using namespace mlir;

namespace lathe::arm {

#define GEN_PASS_DEF_PROTECTSTACKS
#include "passes/arm_prepare/Passes.h.inc"

namespace {

/// In the order of their places, from the top of the frame.
enum class Risk : uint8_t { Guard, LargeArray, SmallArray, AddressTaken, None };

class Protector {
public:
  explicit Protector(ModuleOp module)
      : module(module), layout(module), builder(module.getLoc(), layout, /*addressSpace=*/0),
        library(module) {}

  LogicalResult declareGuard(Location user);
  LogicalResult protect(LLVM::LLVMFuncOp function);

private:
  Risk findArrays(Type type);
  bool escapes(Value pointer, uint64_t room);
  Risk assess(LLVM::AllocaOp variable);
  void setRisk(Operation *variable, Risk risk) {
    variable->setDiscardableAttr(kGuardDistanceAttrName,
                                 builder.getI64IntegerAttr(static_cast<int64_t>(risk)));
  }
  Value loadVolatile(Value pointer) {
    return LLVM::LoadOp::create(builder, builder.wordType, pointer, 0, /*isVolatile=*/true);
  }
  Value loadGuard() {
    return loadVolatile(LLVM::AddressOfOp::create(builder, builder.stackPointer, guard));
  }

  ModuleOp module;
  prepare::TypeLayout layout;
  prepare::FrameBuilder builder;
  prepare::LibraryCalls library;
  StringRef guard = "__stack_chk_guard";
  // Of the current function.
  bool isStrong = false;
  uint64_t largeBytes = 0;
};

} // namespace

LogicalResult Protector::declareGuard(Location user) {
  for (auto flags : module.getOps<LLVM::ModuleFlagsOp>())
    for (auto flag : flags.getFlags().getAsRange<LLVM::ModuleFlagAttr>()) {
      auto text = dyn_cast<StringAttr>(flag.getValue());
      if (text && flag.getKey() == "stack-protector-guard" && text != "global")
        return emitError(user) << "the stack protector's guard must be a global, not " << text;
      if (text && flag.getKey() == "stack-protector-guard-symbol")
        guard = text.getValue();
    }
  Operation *symbol = module.lookupSymbol(guard);
  if (symbol && !isa<LLVM::GlobalOp, LLVM::AliasOp>(symbol))
    return emitError(user) << "the stack protector needs '" << guard << "' to be a variable";
  builder.setInsertionPointToEnd(module.getBody());
  if (!symbol)
    LLVM::GlobalOp::create(builder, builder.wordType, /*isConstant=*/false, LLVM::Linkage::External,
                           guard, Attribute());
  return success();
}

/// The plain protector cares only for large arrays of characters.
Risk Protector::findArrays(Type type) {
  Risk risk = Risk::None;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    bool isLarge = layout.getAllocSize(type) >= largeBytes;
    if (isStrong || (isLarge && array.getElementType().isInteger(8)))
      return isLarge ? Risk::LargeArray : Risk::SmallArray;
    risk = findArrays(array.getElementType());
  } else if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    for (Type member : record.getBody())
      risk = std::min(risk, findArrays(member));
  }
  return risk;
}

/// Whether anything uses the pointer but accesses to the `room` bytes that follow it.
bool Protector::escapes(Value pointer, uint64_t room) {
  return llvm::any_of(pointer.getUsers(), [&](Operation *user) {
    if (auto load = dyn_cast<LLVM::LoadOp>(user))
      return layout.getAllocSize(load.getType()) > room;
    if (auto store = dyn_cast<LLVM::StoreOp>(user))
      return store.getValue() == pointer || layout.getAllocSize(store.getValue().getType()) > room;
    auto gep = dyn_cast<LLVM::GEPOp>(user);
    if (!gep || isa<VectorType>(gep.getType()))
      return true;
    prepare::Address address = layout.decompose(gep);
    auto offset = static_cast<uint64_t>(address.offset);
    return !address.terms.empty() || offset >= room || escapes(gep, room - offset);
  });
}

Risk Protector::assess(LLVM::AllocaOp variable) {
  uint64_t count =
      prepare::matchInteger(variable.getArraySize()).value_or(APInt()).getLimitedValue();
  uint64_t bytes = llvm::SaturatingMultiply(count, layout.getAllocSize(variable.getElemType()));
  if (count != 1 && (bytes >= largeBytes || isStrong))
    return bytes >= largeBytes ? Risk::LargeArray : Risk::SmallArray;
  Risk risk = findArrays(variable.getElemType());
  return risk == Risk::None && isStrong && escapes(variable, bytes) ? Risk::AddressTaken : risk;
}

LogicalResult Protector::protect(LLVM::LLVMFuncOp function) {
  bool isNeeded = prepare::findAttribute(function, "sspreq").has_value();
  isStrong = isNeeded || prepare::findAttribute(function, "sspstrong");
  StringRef size = prepare::findAttribute(function, "stack-protector-buffer-size").value_or("8");
  if (size.getAsInteger(10, largeBytes))
    return emitError(function.getLoc()) << "'stack-protector-buffer-size' must be a number";

  SmallVector<Operation *> exits;
  for (Operation &op : getOps(function.getBody())) {
    if (isa<LLVM::ReturnOp>(op) || (isa<LLVM::CallOp>(op) && op.hasAttr(kTailAttrName)))
      exits.push_back(&op);
    // That is what is left of a variable of dynamic size.
    isNeeded |= prepare::getIntrinsicId(&op) == llvm::Intrinsic::stackrestore;
    auto variable = dyn_cast<LLVM::AllocaOp>(op);
    if (Risk risk = variable ? assess(variable) : Risk::None; risk != Risk::None) {
      setRisk(variable, risk);
      isNeeded = true;
    }
  }
  if (!isNeeded || exits.empty())
    return success();

  builder.setLoc(function.getLoc());
  builder.createBlock(&function.getBody(), function.getBody().end());
  Block *failing = builder.getBlock();
  if (!library.create(builder, function.getLoc(), "__stack_chk_fail",
                      builder.getType<LLVM::LLVMVoidType>(), {}))
    return failure();
  LLVM::UnreachableOp::create(builder);

  Value copy = builder.createVariable(builder.wordType, 1, 0);
  setRisk(copy.getDefiningOp(), Risk::Guard);
  builder.setInsertionPointAfterValue(copy);
  LLVM::StoreOp::create(builder, loadGuard(), copy, 0, /*isVolatile=*/true);
  for (Operation *exit : exits) {
    // In a block of its own the check finds the guard anew, and trusts no saved address.
    Block *before = exit->getBlock();
    Block *after = before->splitBlock(exit);
    builder.setLoc(exit->getLoc());
    Block *check = builder.createBlock(after);
    Value own = loadVolatile(copy);
    Value differs = LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, own, loadGuard());
    LLVM::CondBrOp::create(builder, differs, failing, after);
    builder.setInsertionPointToEnd(before);
    LLVM::BrOp::create(builder, check);
  }
  return success();
}

static bool asksForProtector(LLVM::LLVMFuncOp function) {
  auto has = [&](StringRef name) { return prepare::findAttribute(function, name).has_value(); };
  return !function.isExternal() && (has("ssp") || has("sspstrong") || has("sspreq")) &&
         !has("naked");
}

namespace {
struct ProtectStacksPass : impl::ProtectStacksBase<ProtectStacksPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto functions = llvm::filter_to_vector(module.getOps<LLVM::LLVMFuncOp>(), asksForProtector);
    if (functions.empty())
      return;
    if (failed(prepare::TypeLayout::verify(module)))
      return signalPassFailure();
    Protector protector(module);
    if (failed(protector.declareGuard(functions.front().getLoc())))
      return signalPassFailure();
    for (LLVM::LLVMFuncOp function : functions)
      if (failed(protector.protect(function)))
        return signalPassFailure();
  }
};
} // namespace

} // namespace lathe::arm
