// A front end has already turned C's types into those that say how they are passed. What is left
// is to split each argument into *blocks*, whose parts go in consecutive registers or on the stack.

#include "conversions/llvm_to_arm/CallingConvention.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using LLVM::LLVMDialect;

/// Larger aggregates belong in memory, and would take long to split.
constexpr uint64_t kMaxParameterBytes = 4096;

Attribute Parameter::find(StringRef name) const {
  for (DictionaryAttr dictionary : attributes)
    if (Attribute found = dictionary ? dictionary.get(name) : nullptr)
      return found;
  return nullptr;
}

FunctionType Convention::getRegisters(MLIRContext *context) const {
  auto collect = [](ArrayRef<Transfer> transfers) {
    SmallVector<Type> types;
    for (const Transfer &transfer : transfers)
      for (const Place &place : transfer.places)
        if (place.reg)
          types.push_back(place.reg);
    return types;
  };
  return FunctionType::get(context, collect(arguments), collect(results));
}

static void flatten(Type type, SmallVectorImpl<Type> &leaves) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    for (Type member : record.getBody())
      flatten(member, leaves);
  else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    for (uint64_t index = 0; index < array.getNumElements(); ++index)
      flatten(array.getElementType(), leaves);
  else
    leaves.push_back(type);
}

namespace {
/// Hands out the places for one list of arguments or results.
class Allocator {
public:
  Allocator(const TargetInfo &target, prepare::TypeLayout &layout, bool usesVectorBank,
            Convention::GetRegisterTypes getRegisterTypes, Location loc)
      : target(target), layout(layout), usesVectorBank(usesVectorBank),
        getRegisterTypes(getRegisterTypes), loc(loc) {}

  LogicalResult place(ArrayRef<Parameter> parameters, SmallVectorImpl<Transfer> &transfers);

  uint64_t stackBytes = 0;

private:
  LogicalResult place(const Parameter &parameter, unsigned index,
                      SmallVectorImpl<Transfer> &transfers);
  LogicalResult split(Type leaf, const Parameter &parameter, unsigned index,
                      SmallVectorImpl<Transfer> &transfers);
  bool isOneBlock(Type type, ArrayRef<Type> leaves);
  void placeBlock(MutableArrayRef<Transfer> block, uint64_t alignment);
  void placeInCoreBank(MutableArrayRef<Transfer> block, uint64_t alignment);
  bool placeInVectorBank(MutableArrayRef<Transfer> block);
  void alignStack(uint64_t alignment) {
    stackBytes = llvm::alignTo(stackBytes, std::clamp<uint64_t>(alignment, target.getWordBytes(),
                                                                target.getStackAlignment()));
  }
  Place push(unsigned bytes) { return {nullptr, std::exchange(stackBytes, stackBytes + bytes)}; }

  const TargetInfo &target;
  prepare::TypeLayout &layout;
  bool usesVectorBank;
  Convention::GetRegisterTypes getRegisterTypes;
  Location loc;
  unsigned nextGpr = 0;
  /// A bit for each unit. On ARMv7 a float may fill the gap that a double has left.
  uint32_t usedVectorUnits = 0;
};
} // namespace

LogicalResult Allocator::split(Type leaf, const Parameter &parameter, unsigned index,
                               SmallVectorImpl<Transfer> &transfers) {
  SmallVector<Type, 2> types;
  uint64_t bits = layout.getSizeInBits(leaf);
  bool isPassable = succeeded(getRegisterTypes(leaf, types));
  if (auto vector = dyn_cast<VectorType>(leaf))
    isPassable &= (bits == 64 || bits == 128 * types.size()) && llvm::isPowerOf2_64(bits) &&
                  vector.getElementType().isIntOrFloat() && vector.getElementTypeBitWidth() >= 8;
  if (!isPassable)
    return emitError(loc) << "cannot pass a value of type " << leaf;

  for (Type type : types) {
    auto reg = cast<mach::RegType>(type);
    bool isCore = target.getBank(reg) == Bank::gpr;
    unsigned bytes = isCore ? target.getWordBytes() : bits / 8 / types.size();
    Transfer transfer = {index, reg, bytes};
    if (isCore && bits < 32) {
      transfer.isSigned = parameter.find(LLVMDialect::getSExtAttrName()) != nullptr;
      transfer.isPromised = transfer.isSigned || parameter.find(LLVMDialect::getZExtAttrName());
      transfer.extendsFrom = transfer.isPromised || bits == 1 ? bits : 0;
    }
    transfer.asWords = !isCore && !usesVectorBank;
    transfers.push_back(transfer);
  }
  return success();
}

/// AAPCS64 keeps arrays together. AAPCS does that for arrays of integers and for homogeneous
/// aggregates: up to four equal floats, or vectors of one size.
bool Allocator::isOneBlock(Type type, ArrayRef<Type> leaves) {
  auto isLikeFirst = [&](Type leaf) {
    return leaf == leaves.front() ||
           (!target.isA64() && isa<VectorType>(leaf) && isa<VectorType>(leaves.front()) &&
            layout.getSizeInBits(leaf) == layout.getSizeInBits(leaves.front()));
  };
  if (!llvm::all_of(leaves, isLikeFirst) || layout.getSizeInBits(leaves.front()) > 128)
    return false;
  if (target.isA64() || !isa<FloatType, VectorType>(leaves.front()))
    return isa<LLVM::LLVMArrayType>(type);
  return leaves.size() <= 4;
}

bool Allocator::placeInVectorBank(MutableArrayRef<Transfer> block) {
  unsigned available = target.isA64() ? 8 : 16;
  unsigned units = block.front().type.getUnits();
  size_t total = units * block.size();
  for (unsigned first = 0; first + total <= available; first += units) {
    uint32_t wanted = llvm::maskTrailingOnes<uint32_t>(total) << first;
    if ((usedVectorUnits & wanted) != 0)
      continue;
    usedVectorUnits |= wanted;
    for (auto [index, transfer] : llvm::enumerate(block))
      transfer.places.push_back(
          {target.getType(Bank::vector, units, static_cast<int>(first + (index * units)))});
    return true;
  }
  usedVectorUnits = ~0U;
  return false;
}

void Allocator::placeInCoreBank(MutableArrayRef<Transfer> block, uint64_t alignment) {
  unsigned available = target.isA64() ? 8 : 4;
  if (alignment > target.getWordBytes())
    nextGpr = llvm::alignTo(nextGpr, 2);
  // ARMv7 splits a block between registers and the stack, if nothing is on the stack yet.
  size_t words = block.size() * block.front().type.getUnits();
  if (nextGpr + words > available) {
    if (target.isA64() || stackBytes != 0)
      nextGpr = available;
    alignStack(alignment);
  }
  for (Transfer &transfer : block)
    for (unsigned word = 0; word < transfer.type.getUnits(); ++word)
      transfer.places.push_back(nextGpr < available
                                    ? Place{target.getGpr(static_cast<int>(nextGpr++))}
                                    : push(target.getWordBytes()));
}

void Allocator::placeBlock(MutableArrayRef<Transfer> block, uint64_t alignment) {
  if (block.front().asWords || target.getBank(block.front().type) == Bank::gpr)
    return placeInCoreBank(block, alignment);
  if (placeInVectorBank(block))
    return;
  alignStack(alignment);
  for (Transfer &transfer : block)
    transfer.places.push_back(push(target.isA64() ? transfer.bytes : 4 * transfer.type.getUnits()));
  alignStack(1);
}

LogicalResult Allocator::place(const Parameter &parameter, unsigned index,
                               SmallVectorImpl<Transfer> &transfers) {
  for (StringRef name : {LLVMDialect::getByValAttrName(), LLVMDialect::getInAllocaAttrName(),
                         LLVMDialect::getPreallocatedAttrName(), LLVMDialect::getNestAttrName()})
    if (parameter.find(name))
      return emitError(loc) << "cannot pass an argument that is '" << name << "'";
  if (layout.getAllocSize(parameter.type) > kMaxParameterBytes)
    return emitError(loc) << "cannot pass a value of more than " << kMaxParameterBytes << " bytes";

  SmallVector<Type, 4> leaves;
  flatten(parameter.type, leaves);
  if (leaves.empty())
    return success();
  bool together = isOneBlock(parameter.type, leaves);
  // On the stack such an array is packed, where each part here takes a word.
  if (together && target.isA64() && leaves.front().isInteger() &&
      leaves.front().getIntOrFloatBitWidth() < 64 && nextGpr + leaves.size() > 8)
    return emitError(loc) << "cannot pass a value of type " << parameter.type << " on the stack";
  auto stated =
      dyn_cast_or_null<IntegerAttr>(parameter.find(LLVMDialect::getStackAlignmentAttrName()));

  size_t start = transfers.size();
  for (Type leaf : leaves) {
    size_t first = transfers.size();
    if (failed(split(leaf, parameter, index, transfers)))
      return failure();
    MutableArrayRef<Transfer> parts = MutableArrayRef(transfers).drop_front(first);
    if (target.isA64() && parameter.find(LLVMDialect::getStructRetAttrName()))
      parts.front().places.push_back({target.getGpr(8)});
    else if (!together && isa<VectorType>(leaf))
      for (Transfer &part : parts)
        placeBlock(part, layout.getAlignment(leaf));
    else if (!together)
      placeBlock(parts, layout.getAlignment(leaf));
  }
  if (together)
    placeBlock(MutableArrayRef(transfers).drop_front(start),
               stated ? stated.getInt() : layout.getAlignment(leaves.front()));
  return success();
}

LogicalResult Allocator::place(ArrayRef<Parameter> parameters,
                               SmallVectorImpl<Transfer> &transfers) {
  for (auto [index, parameter] : llvm::enumerate(parameters))
    if (failed(place(parameter, index, transfers)))
      return failure();
  return success();
}

/// Whether floats and vectors are passed in the vector bank.
static FailureOr<bool> usesVectorBank(const Signature &signature, const TargetInfo &target) {
  using LLVM::CConv;
  if (target.isA64())
    return llvm::is_contained({CConv::C, CConv::Fast, CConv::Cold}, signature.kind)
               ? FailureOr<bool>(true)
               : FailureOr<bool>();
  switch (signature.kind) {
  case CConv::C:
  case CConv::Cold:
    return target.subtarget.hardFloat && !signature.isVariadic;
  case CConv::Fast:
  case CConv::ARM_AAPCS_VFP:
    return !signature.isVariadic;
  case CConv::ARM_AAPCS:
    return false;
  default:
    return failure();
  }
}

FailureOr<Convention> Convention::assign(const Signature &signature, const TargetInfo &target,
                                         prepare::TypeLayout &layout,
                                         GetRegisterTypes getRegisterTypes, Location loc) {
  FailureOr<bool> vectorBank = usesVectorBank(signature, target);
  if (failed(vectorBank))
    return emitError(loc) << "the calling convention '"
                          << LLVM::cconv::stringifyCConv(signature.kind) << "' is not supported";
  Convention convention;
  Allocator arguments(target, layout, *vectorBank, getRegisterTypes, loc);
  Allocator results(target, layout, *vectorBank, getRegisterTypes, loc);
  if (failed(arguments.place(signature.arguments, convention.arguments)) ||
      failed(results.place(signature.results, convention.results)))
    return failure();
  if (results.stackBytes != 0)
    return emitError(loc) << "a result of type " << signature.results.front().type
                          << " does not fit in registers: return it through an 'sret' pointer";
  convention.stackBytes = arguments.stackBytes;
  return convention;
}
