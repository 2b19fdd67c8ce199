// A front end has already turned C's types into those that say how they are passed. What is left
// is to split each argument into parts. Those of a *block* go in consecutive registers or on the
// stack; others are placed one by one. The rules that comments name by number are those of
// "Parameter Passing" in AAPCS32 and AAPCS64.

#include "passes/arm_prepare/CallingConvention.h"

#include "passes/prepare/Frames.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using LLVM::CConv;
using LLVM::LLVMDialect;

/// Larger aggregates belong in memory, and would take long to split.
constexpr uint64_t kMaxParameterBytes = 1 << 16;
constexpr uint64_t kMaxStackBytes = 1 << 30;

Attribute Parameter::find(StringRef name) const {
  for (DictionaryAttr dictionary : attributes)
    if (Attribute found = dictionary ? dictionary.get(name) : nullptr)
      return found;
  return nullptr;
}

template <typename Op>
static void addAttributes(Signature &signature, Op op) {
  auto add = [](MutableArrayRef<Parameter> parameters, ArrayAttr attributes) {
    if (attributes)
      for (auto [parameter, dictionary] : llvm::zip(parameters, attributes))
        parameter.attributes.push_back(cast<DictionaryAttr>(dictionary));
  };
  add(signature.arguments, op.getArgAttrsAttr());
  add(signature.results, op.getResAttrsAttr());
}

Signature::Signature(TypeRange argumentTypes, TypeRange resultTypes, CConv kind) : kind(kind) {
  for (Type type : argumentTypes)
    arguments.push_back({type});
  for (Type type : resultTypes)
    results.push_back({type});
}

Signature::Signature(LLVM::LLVMFuncOp function)
    : Signature(function.getArgumentTypes(), function.getResultTypes(), function.getCConv()) {
  isVariadic = function.isVarArg();
  addAttributes(*this, function);
}

Signature::Signature(LLVM::CallOp call, LLVM::LLVMFuncOp callee)
    : Signature(call.getArgOperands().getTypes(), call->getResultTypes(), call.getCConv()) {
  isVariadic = call.getVarCalleeType().has_value();
  addAttributes(*this, call);
  if (callee && call.getCallee())
    addAttributes(*this, callee);
}

SmallVector<Type> Convention::getRegisters(ArrayRef<Transfer> transfers) {
  SmallVector<Type> types;
  for (const Transfer &transfer : transfers)
    for (const Place &place : transfer.places)
      if (place.reg)
        types.push_back(place.reg);
  return types;
}

static void flatten(Type type, SmallVectorImpl<Type> &leaves) {
  if (!isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type))
    return leaves.push_back(type);
  for (Type member : prepare::getMembers(type))
    flatten(member, leaves);
}

namespace {
/// Hands out the places for one list of arguments or results.
class Allocator {
public:
  Allocator(const TargetInfo &target, prepare::TypeLayout &layout, bool usesVectorBank,
            bool isResult)
      : target(target), layout(layout), usesVectorBank(usesVectorBank), isResult(isResult),
        numGprs(target.isA64() ? 8 : 4) {}

  /// On failure, `problem` says why.
  LogicalResult place(ArrayRef<Parameter> parameters, SmallVectorImpl<Transfer> &transfers);
  void listSpare(SmallVectorImpl<mach::RegType> &registers) const;

  uint64_t stackBytes = 0;
  std::string problem;

private:
  template <typename... Pieces>
  LogicalResult refuse(const Pieces &...pieces) {
    llvm::raw_string_ostream stream(problem);
    (stream << ... << pieces);
    return failure();
  }
  LogicalResult place(const Parameter &parameter, unsigned index,
                      SmallVectorImpl<Transfer> &transfers);
  LogicalResult placeCopy(const Parameter &parameter, Type type, Transfer &transfer);
  LogicalResult split(Type leaf, const Parameter &parameter, unsigned index,
                      SmallVectorImpl<Transfer> &transfers);
  void splitWords(uint64_t bits, const Parameter &parameter, unsigned index,
                  SmallVectorImpl<Transfer> &transfers);
  bool isOneBlock(Type type, ArrayRef<Type> leaves);
  bool goesInCoreBank(const Transfer &transfer) const {
    return transfer.asWords || target.getBank(transfer.type) == Bank::gpr;
  }
  void placeBlock(MutableArrayRef<Transfer> block, uint64_t alignment);
  void placeParts(MutableArrayRef<Transfer> parts, uint64_t alignment);
  bool placeInVectorBank(MutableArrayRef<Transfer> block);
  void alignGprs(uint64_t alignment) {
    if (alignment > target.getWordBytes())
      nextGpr = llvm::alignTo(nextGpr, 2);
  }
  void alignStack(uint64_t alignment) {
    stackBytes = llvm::alignTo(stackBytes, std::clamp<uint64_t>(alignment, target.getWordBytes(),
                                                                target.getStackAlignment()));
  }
  Place push(uint64_t bytes) { return {nullptr, std::exchange(stackBytes, stackBytes + bytes)}; }
  Place takeWord() {
    return nextGpr < numGprs ? Place{target.getGpr(static_cast<int>(nextGpr++))}
                             : push(target.getWordBytes());
  }

  const TargetInfo &target;
  prepare::TypeLayout &layout;
  bool usesVectorBank, isResult;
  unsigned numGprs, nextGpr = 0;
  /// A bit for each unit. On ARMv7 a float may fill the gap that a double has left.
  uint32_t usedVectorUnits = 0;
};
} // namespace

void Allocator::splitWords(uint64_t bits, const Parameter &parameter, unsigned index,
                           SmallVectorImpl<Transfer> &transfers) {
  unsigned wordBits = 8 * target.getWordBytes();
  // Beyond one register an integer comes in whole i64 words.
  for (uint64_t low = 0; low < (bits <= wordBits ? bits : llvm::alignTo(bits, 64));
       low += wordBits) {
    Transfer transfer = {index, target.getGpr(), low < bits ? target.getWordBytes() : 0};
    if (low < bits && bits - low < wordBits && bits != 32) {
      transfer.isSigned = parameter.find(LLVMDialect::getSExtAttrName()) != nullptr;
      transfer.isPromised = transfer.isSigned || parameter.find(LLVMDialect::getZExtAttrName());
      transfer.extendsFrom = transfer.isPromised || bits == 1 ? bits - low : 0;
    }
    transfers.push_back(transfer);
  }
}

LogicalResult Allocator::split(Type leaf, const Parameter &parameter, unsigned index,
                               SmallVectorImpl<Transfer> &transfers) {
  auto vector = dyn_cast<VectorType>(leaf);
  Type lane = vector ? vector.getElementType() : leaf;
  bool isFloat = isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(lane);
  bool isPassable = isFloat || isa<IntegerType>(lane) ||
                    (!vector && isa<LLVM::LLVMPointerType, Float128Type>(lane));
  if (!isPassable || (vector && vector.isScalable()))
    return refuse("cannot pass a value of type '", leaf, "'");
  uint64_t bits = layout.getSizeInBits(leaf);
  if (vector && (bits < 64 || !llvm::isPowerOf2_64(bits) || lane.getIntOrFloatBitWidth() < 8 ||
                 lane.getIntOrFloatBitWidth() > 64 || !target.has(Feature::neon)))
    return refuse("cannot pass a value of type '", leaf, "': run arm-lower-calls");
  if (!vector && !isFloat && !(leaf.isF128() && target.isA64())) {
    splitWords(bits, parameter, index, transfers);
    return success();
  }

  unsigned bytes = std::min<uint64_t>(bits / 8, 16);
  Transfer transfer = {
      index, target.getType(Bank::vector, target.isA64() ? 1 : llvm::divideCeil(bytes, 4)), bytes};
  transfer.asWords = !usesVectorBank;
  transfers.append(bits / 8 / bytes, transfer);
  return success();
}

/// AAPCS64 keeps together arrays of anything but narrow integers. AAPCS does that for arrays of
/// integers and for homogeneous aggregates: up to four floats or doubles, or vectors of one size.
bool Allocator::isOneBlock(Type type, ArrayRef<Type> leaves) {
  Type first = leaves.front();
  auto isLikeFirst = [&](Type leaf) {
    return leaf == first || (!target.isA64() && isa<VectorType>(leaf) && isa<VectorType>(first) &&
                             layout.getSizeInBits(leaf) == layout.getSizeInBits(first));
  };
  if (isResult || !llvm::all_of(leaves, isLikeFirst))
    return false;
  if (target.isA64())
    return isa<LLVM::LLVMArrayType>(type) &&
           !(first.isInteger() && first.getIntOrFloatBitWidth() <= 32);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type); array && array.getElementType().isInteger())
    return true;
  bool isMember =
      isa<VectorType>(first) ? layout.getSizeInBits(first) <= 128 : first.isF32() || first.isF64();
  return usesVectorBank && isMember && leaves.size() <= 4;
}

/// AAPCS32 C.1.vfp and C.2.vfp; AAPCS64 C.1 to C.3.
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

void Allocator::placeBlock(MutableArrayRef<Transfer> block, uint64_t alignment) {
  if (goesInCoreBank(block.front())) {
    // ARMv7 splits a block between registers and the stack, if nothing is on the stack yet (C.3
    // to C.7). AArch64 never does (C.12 to C.14).
    if (!target.isA64())
      alignGprs(alignment);
    if (nextGpr + block.size() > numGprs && (target.isA64() || stackBytes != 0))
      nextGpr = numGprs;
    if (nextGpr == numGprs)
      alignStack(alignment);
    return placeParts(block, 1);
  }
  if (placeInVectorBank(block))
    return;
  alignStack(alignment);
  for (Transfer &transfer : block)
    transfer.places.push_back(push(target.isA64() ? transfer.bytes : 4 * transfer.type.getUnits()));
  alignStack(1);
}

void Allocator::placeParts(MutableArrayRef<Transfer> parts, uint64_t alignment) {
  if (!goesInCoreBank(parts.front())) {
    for (Transfer &part : parts)
      placeBlock(part, alignment);
    return;
  }
  // The integers of a result follow each other with no gap. Else AAPCS32 C.3 and AAPCS64 C.10 hold.
  if (!isResult || parts.front().asWords)
    alignGprs(alignment);
  if (nextGpr == numGprs)
    alignStack(alignment);
  for (Transfer &part : parts)
    for (unsigned word = 0; part.bytes != 0 && word < part.type.getUnits(); ++word)
      part.places.push_back(takeWord());
}

/// On ARMv7 the first words of a copy go in registers, like those of an array.
LogicalResult Allocator::placeCopy(const Parameter &parameter, Type type, Transfer &transfer) {
  auto stated = dyn_cast_or_null<IntegerAttr>(parameter.find(LLVMDialect::getAlignAttrName()));
  uint64_t size = layout.getAllocSize(type);
  uint64_t alignment = stated ? stated.getInt() : layout.getAlignment(type);
  if (size > kMaxStackBytes || alignment > kMaxStackBytes || !llvm::isPowerOf2_64(alignment))
    return refuse("a 'byval' argument may have 1 GiB, and needs a power of two as alignment");
  transfer.bytes = size;
  transfer.copyAlignment = alignment;
  uint64_t words = std::max<uint64_t>(llvm::divideCeil(size, target.getWordBytes()), 1);
  if (!target.isA64()) {
    nextGpr = std::min<uint64_t>(llvm::alignTo(nextGpr, llvm::divideCeil(alignment, 4)), numGprs);
    if (nextGpr + words > numGprs && stackBytes != 0)
      nextGpr = numGprs;
    for (; words != 0 && nextGpr < numGprs; --words)
      transfer.places.push_back(takeWord());
  }
  if (words != 0) {
    stackBytes = llvm::alignTo(stackBytes, alignment);
    transfer.places.push_back(push(words * target.getWordBytes()));
  }
  return success();
}

LogicalResult Allocator::place(const Parameter &parameter, unsigned index,
                               SmallVectorImpl<Transfer> &transfers) {
  for (StringRef name :
       {LLVMDialect::getInAllocaAttrName(), LLVMDialect::getPreallocatedAttrName()})
    if (parameter.find(name))
      return refuse("cannot pass an argument that is '", name, "'");
  if (isa<LLVM::LLVMStructType, LLVM::LLVMArrayType, IntegerType>(parameter.type) &&
      layout.getAllocSize(parameter.type) > kMaxParameterBytes)
    return refuse("cannot pass a value of more than ", kMaxParameterBytes, " bytes");

  SmallVector<Type, 4> leaves;
  flatten(parameter.type, leaves);
  size_t start = transfers.size();
  SmallVector<size_t, 4> ends;
  for (Type leaf : leaves) {
    if (failed(split(leaf, parameter, index, transfers)))
      return failure();
    ends.push_back(transfers.size());
  }
  if (leaves.empty())
    return success();

  if (isa<LLVM::LLVMPointerType>(parameter.type) && !isResult) {
    if (auto copied = dyn_cast_or_null<TypeAttr>(parameter.find(LLVMDialect::getByValAttrName())))
      return placeCopy(parameter, copied.getValue(), transfers.back());
    bool isChain = parameter.find(LLVMDialect::getNestAttrName()) != nullptr;
    if (isChain || (target.isA64() && parameter.find(LLVMDialect::getStructRetAttrName()))) {
      int chain = target.isA64() ? 15 : 12;
      transfers.back().places.push_back({target.getGpr(isChain ? chain : 8)});
      return success();
    }
  }

  auto whole =
      dyn_cast_or_null<TypeAttr>(target.isA64() ? nullptr : parameter.find(kSourceTypeAttrName));
  if (!whole && isOneBlock(parameter.type, leaves)) {
    auto stated =
        dyn_cast_or_null<IntegerAttr>(parameter.find(LLVMDialect::getStackAlignmentAttrName()));
    placeBlock(MutableArrayRef(transfers).drop_front(start),
               stated ? stated.getInt() : layout.getAlignment(leaves.front()));
    return success();
  }
  for (auto [position, leaf, end] : llvm::enumerate(leaves, ends)) {
    MutableArrayRef<Transfer> parts = MutableArrayRef(transfers).slice(start, end - start);
    bool startsVector = whole && isa<VectorType>(whole.getValue()) && position == 0 &&
                        goesInCoreBank(parts.front());
    // AAPCS has no f128. LLVM passes it as four plain words.
    bool isPlain = leaf.isF128() && !target.isA64();
    placeParts(parts, isPlain ? 4 : layout.getAlignment(startsVector ? whole.getValue() : leaf));
    start = end;
  }
  return success();
}

LogicalResult Allocator::place(ArrayRef<Parameter> parameters,
                               SmallVectorImpl<Transfer> &transfers) {
  for (auto [index, parameter] : llvm::enumerate(parameters))
    if (failed(place(parameter, index, transfers)))
      return failure();
  return stackBytes > kMaxStackBytes ? refuse("the arguments of a call may have 1 GiB") : success();
}

void Allocator::listSpare(SmallVectorImpl<mach::RegType> &registers) const {
  for (unsigned unit = nextGpr; unit < numGprs; ++unit)
    registers.push_back(target.getGpr(static_cast<int>(unit)));
  for (int unit = llvm::bit_width(usedVectorUnits); usesVectorBank && unit < 8; ++unit)
    registers.push_back(target.getType(Bank::vector, 1, unit));
}

/// Whether floats and vectors are passed in the vector bank. Empty for an unknown convention.
static std::optional<bool> usesVectorBank(const Signature &signature, const TargetInfo &target) {
  if (target.isA64()) {
    bool isKnown = llvm::is_contained(
        {CConv::C, CConv::Fast, CConv::Cold, CConv::PreserveMost, CConv::AArch64_VectorCall},
        signature.kind);
    return isKnown ? std::optional(true) : std::nullopt;
  }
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
    return std::nullopt;
  }
}

bool Convention::returnsInMemory(const Signature &signature, const TargetInfo &target,
                                 prepare::TypeLayout &layout) {
  Allocator results(target, layout, usesVectorBank(signature, target).value_or(true),
                    /*isResult=*/true);
  SmallVector<Transfer> transfers;
  return succeeded(results.place(signature.results, transfers)) && results.stackBytes != 0;
}

FailureOr<Convention> Convention::assign(const Signature &signature, const TargetInfo &target,
                                         prepare::TypeLayout &layout, Location loc) {
  std::optional<bool> vectorBank = usesVectorBank(signature, target);
  if (!vectorBank)
    return emitError(loc) << "the calling convention '"
                          << LLVM::cconv::stringifyCConv(signature.kind) << "' is not supported";
  Convention convention;
  Allocator arguments(target, layout, *vectorBank, /*isResult=*/false);
  Allocator results(target, layout, *vectorBank, /*isResult=*/true);
  if (failed(arguments.place(signature.arguments, convention.arguments)) ||
      failed(results.place(signature.results, convention.results)))
    return emitError(loc) << arguments.problem << results.problem;
  if (results.stackBytes != 0)
    return emitError(loc) << "a result of type " << signature.results.front().type
                          << " does not fit in registers: run arm-lower-calls";
  convention.stackBytes = arguments.stackBytes;
  if (signature.isVariadic)
    arguments.listSpare(convention.spare);
  return convention;
}
