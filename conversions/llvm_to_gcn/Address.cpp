// Pointer arithmetic and the addresses of globals.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/gcn_prepare/AddressSpaces.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/ConstantRange.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

static bool isWide(GcnSelector &s, const Address &address) {
  return s.dataLayout.getPointerSizeInBits(address.space) == 64;
}

Address gcn::getAddress(GcnSelector &s, Value pointer) {
  if (auto known = s.addresses.find(pointer); known != s.addresses.end())
    return known->second;
  Address address{s.get(pointer)};
  address.space = getAddressSpace(pointer);
  address.isReadOnly =
      address.space == Space::CONSTANT_ADDRESS || address.space == Space::CONSTANT_ADDRESS_32BIT;
  if (auto name = pointer.getDefiningOp<LLVM::AddressOfOp>())
    if (auto global = s.symbols.lookup<LLVM::GlobalOp>(name.getGlobalNameAttr().getAttr()))
      address.isReadOnly |= global.getConstant();
  if (std::optional<int64_t> constant = mach::matchImm(address.base)) {
    address.offset = *constant;
    address.base = s.emit.word(0);
    address.isBaseUnsigned = true;
    address.isBaseInside = false;
  }
  return address;
}

void gcn::foldIndex(GcnSelector &s, Address &address) {
  if (address.index)
    address.base =
        s.emit.multiplyAdd64(address.index, s.emit.word(1), address.base, /*isSigned=*/false);
  address.index = nullptr;
  address.highestIndex = 0;
}

void gcn::limitOffset(GcnSelector &s, Address &address, int64_t lowest, int64_t highest) {
  if (address.offset >= lowest && address.offset <= highest)
    return;
  // Neighbouring accesses share a round part. An LDS base below the object could wrap around.
  bool wide = isWide(s, address);
  auto step = static_cast<int64_t>(llvm::bit_floor(uint64_t(highest) + 1));
  int64_t moved = wide || address.offset > 0 ? address.offset & -step : address.offset;
  address.base = wide ? s.emit.add64(address.base, s.builder.imm(moved))
                      : s.emit.binary(IntOp::Add, address.base, moved);
  address.offset -= moved;
  address.isWordAligned &= moved % 4 == 0;
}

/// Whether the user takes the operand as an Address.
static bool isAddressUse(OpOperand &use) {
  return getAccessedPointer(use.getOwner()) == &use ||
         (use.getOperandNumber() == 0 && isa<LLVM::GEPOp>(use.getOwner()));
}

void gcn::definePointer(GcnSelector &s, Value pointer, const Address &address) {
  s.addresses[pointer] = address;
  if (llvm::all_of(pointer.getUses(), isAddressUse))
    return;
  Address whole = address;
  limitOffset(s, whole, 0, 0);
  foldIndex(s, whole);
  s.map(pointer, whole.base);
}

namespace {
/// How an index reaches the pointer's width.
enum class Extension : uint8_t { None, Zero, Sign };

/// `extension(index) * scale`, in bytes.
struct Term {
  Value index;
  Extension extension;
  uint64_t scale;
};

/// Rewrites the indices of one GEP as a sum that shows their constant parts.
class IndexSum {
public:
  IndexSum(ValueBits &bits, Operation *gep, unsigned pointerWidth)
      : bits(bits), gep(gep), pointerWidth(pointerWidth) {}

  void add(Value index, int64_t scale) {
    bool narrow = index.getType().getIntOrFloatBitWidth() < pointerWidth;
    // The step of a loop's pointer is computed once, before the loop.
    auto base = dyn_cast<BlockArgument>(gep->getOperand(0));
    bool isStep = base && base.getOwner() == gep->getBlock() && !narrow && scale == 1 &&
                  index.getParentBlock() != gep->getBlock();
    add({index, narrow ? Extension::Sign : Extension::None, uint64_t(scale)},
        isStep ? kMaxDepth : 0);
  }

  SmallVector<Term, 4> terms;
  uint64_t offset = 0;

private:
  static constexpr unsigned kMaxDepth = 6;

  void add(const Term &term, unsigned depth) {
    if (std::optional<uint64_t> constant = getConstant(term.index, term.extension))
      offset += *constant * term.scale;
    else if (depth == kMaxDepth || !expand(term, depth + 1))
      terms.push_back(term);
  }

  static std::optional<uint64_t> getConstant(Value value, Extension extension) {
    std::optional<APInt> constant = prepare::matchInteger(value);
    if (!constant)
      return std::nullopt;
    return extension == Extension::Zero ? constant->getZExtValue() : constant->getSExtValue();
  }

  /// Whether extending the op's result is the same as extending its operands.
  bool commutesWith(Operation *op, Extension extension) {
    if (auto merge = dyn_cast<LLVM::OrOp>(op))
      return merge.getIsDisjoint();
    if (isa<LLVM::AddOp>(op) && prepare::matchInteger(op->getOperand(1))) {
      auto getRange = [&](unsigned index) {
        return llvm::ConstantRange::fromKnownBits(bits.get(op->getOperand(index)),
                                                  extension == Extension::Sign);
      };
      llvm::ConstantRange left = getRange(0), right = getRange(1);
      if ((extension == Extension::Sign ? left.signedAddMayOverflow(right)
                                        : left.unsignedAddMayOverflow(right)) ==
          llvm::ConstantRange::OverflowResult::NeverOverflows)
        return true;
    }
    auto flags = cast<LLVM::IntegerOverflowFlagsInterface>(op);
    return extension == Extension::None ||
           (extension == Extension::Zero ? flags.hasNoUnsignedWrap() : flags.hasNoSignedWrap());
  }

  bool expandExtension(const Term &term, Operation *op, unsigned depth) {
    Value source = op->getOperand(0);
    unsigned width = source.getType().getIntOrFloatBitWidth();
    bool isSigned = isa<LLVM::SExtOp>(op);
    if (width == 1 || (isSigned && term.extension == Extension::Zero))
      return false;
    Extension extension = width >= pointerWidth ? Extension::None
                          : isSigned            ? Extension::Sign
                                                : Extension::Zero;
    // Either extension of a number that is not negative will do.
    auto sum = source.getDefiningOp<LLVM::AddOp>();
    if (extension == Extension::Zero && cast<LLVM::ZExtOp>(op).getNonNeg() && sum &&
        sum.hasNoSignedWrap() && !sum.hasNoUnsignedWrap() && prepare::matchInteger(sum.getRhs()))
      extension = Extension::Sign;
    add({source, extension, term.scale}, depth);
    return true;
  }

  bool expand(const Term &term, unsigned depth) {
    Operation *op = term.index.getDefiningOp();
    if (isa_and_present<LLVM::ZExtOp, LLVM::SExtOp>(op))
      return expandExtension(term, op, depth);
    if (!isa_and_present<LLVM::AddOp, LLVM::OrOp, LLVM::ShlOp, LLVM::MulOp>(op) ||
        !commutesWith(op, term.extension))
      return false;
    Term left = {op->getOperand(0), term.extension, term.scale};
    std::optional<uint64_t> constant = getConstant(op->getOperand(1), term.extension);
    bool isSum = isa<LLVM::AddOp, LLVM::OrOp>(op);
    if (!isSum) {
      if (!constant || (isa<LLVM::ShlOp>(op) && *constant >= 32))
        return false;
      left.scale *= isa<LLVM::ShlOp>(op) ? uint64_t(1) << *constant : *constant;
    } else if (!constant && op->getBlock() != gep->getBlock()) {
      return false;
    }

    size_t oldSize = terms.size();
    uint64_t oldOffset = offset;
    add(left, depth);
    if (isSum)
      add({op->getOperand(1), term.extension, term.scale}, depth);
    // Without a constant to show for it, the op is better computed as it stands.
    if (offset != oldOffset || isa<LLVM::ShlOp>(op))
      return true;
    terms.truncate(oldSize);
    return false;
  }

  ValueBits &bits;
  Operation *gep;
  unsigned pointerWidth;
};
} // namespace

/// The low 32 bits of the extended index.
static Value getIndexWord(GcnSelector &s, const Term &term) {
  if (term.index.getType().isInteger(64))
    return s.emit.low(s.get(term.index));
  return s.getExtended(term.index, term.extension != Extension::Zero);
}

/// The most that the extended index can be, as an unsigned number.
static uint64_t getHighestIndex(GcnSelector &s, const Term &term) {
  llvm::KnownBits bits = s.bits.get(term.index);
  APInt highest = bits.getMaxValue();
  return term.extension == Extension::Sign ? highest.getSExtValue() : highest.getZExtValue();
}

/// The low 32 bits of the term.
static Value getTermWord(GcnSelector &s, const Term &term) {
  bool small = llvm::isUInt<24>(term.scale) && llvm::isUInt<24>(getHighestIndex(s, term));
  return s.emit.binary(small ? IntOp::MulU24 : IntOp::Mul, getIndexWord(s, term),
                       static_cast<int64_t>(term.scale));
}

static void addWideTerm(GcnSelector &s, Address &address, const Term &term) {
  Emitter &emit = s.emit;
  uint64_t highest = getHighestIndex(s, term);
  uint64_t bytes = llvm::SaturatingMultiply(highest, term.scale);
  if (bytes <= UINT32_MAX - address.highestIndex && emit.areScalar(address.base)) {
    Value word = getTermWord(s, term);
    if (emit.areScalar(word)) {
      address.base = emit.add64(address.base, emit.widen(word, /*isSigned=*/false));
    } else {
      address.index = address.index ? emit.binary(IntOp::Add, address.index, word) : word;
      address.highestIndex += bytes;
    }
    return;
  }

  if (!emit.areScalar(s.get(term.index)))
    foldIndex(s, address);
  auto scale = static_cast<int64_t>(term.scale);
  bool isFull = term.index.getType().isInteger(64);
  bool isUnsigned = llvm::isUInt<32>(highest) && llvm::isUInt<32>(term.scale);
  bool isSigned = llvm::isInt<32>(scale) &&
                  (isFull ? s.bits.fitsSigned(term.index, 32) : term.extension == Extension::Sign);
  if (isUnsigned || isSigned) {
    address.base =
        emit.multiplyAdd64(getIndexWord(s, term), emit.word(scale), address.base, !isUnsigned);
  } else {
    Value index = isFull ? s.get(term.index)
                         : emit.widen(getIndexWord(s, term), term.extension == Extension::Sign);
    address.base = llvm::isPowerOf2_64(term.scale)
                       ? emit.add64(index, address.base, llvm::Log2_64(term.scale))
                       : emit.add64(emit.multiply64(index, s.builder.imm(scale)), address.base);
  }
  if (!emit.areScalar(address.base))
    foldIndex(s, address);
}

static LogicalResult selectGep(GcnSelector &s, LLVM::GEPOp gep) {
  prepare::Address parts = s.layout.decompose(gep);
  Address address = getAddress(s, gep.getBase());
  unsigned width = s.getWidth(gep.getType());
  IndexSum sum(s.bits, gep, width);
  for (const prepare::Address::Term &term : parts.terms)
    sum.add(term.index, term.scale);
  address.offset = llvm::SignExtend64(sum.offset + parts.offset + address.offset, width);
  bool isInBounds = bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::inbounds);
  address.isBaseInside =
      address.offset == 0 || (address.isBaseInside && isInBounds && sum.terms.empty());

  // Scalar terms go first, while the sum may still be scalar.
  for (bool scalar : {true, false})
    for (const Term &term : sum.terms) {
      if (s.emit.areScalar(s.get(term.index)) != scalar)
        continue;
      address.isWordAligned &= term.scale % 4 == 0;
      // A few such terms cannot add up to a negative number.
      if (address.space == Space::PRIVATE_ADDRESS)
        address.isBaseUnsigned &=
            llvm::isUInt<24>(llvm::SaturatingMultiply(getHighestIndex(s, term), term.scale));
      if (width == 64)
        addWideTerm(s, address, term);
      else
        address.base = s.emit.binary(IntOp::Add, address.base, getTermWord(s, term));
    }
  definePointer(s, gep, address);
  return success();
}

bool gcn::isPreemptible(Operation *symbol) {
  return llvm::TypeSwitch<Operation *, bool>(symbol)
      .Case<LLVM::GlobalOp, LLVM::LLVMFuncOp, LLVM::AliasOp>([](auto op) {
        // `dso_local` does not count: the linker of a code object, a shared library, ignores it.
        LLVM::Linkage linkage = op.getLinkage();
        return linkage == LLVM::Linkage::ExternWeak ||
               (op.getVisibility_() == LLVM::Visibility::Default &&
                linkage != LLVM::Linkage::Private && linkage != LLVM::Linkage::Internal);
      })
      .Default(true);
}

static LogicalResult selectLdsGlobal(GcnSelector &s, LLVM::AddressOfOp op, Operation *global) {
  if (!isa<LLVM::GlobalOp>(global))
    return GcnSelector::refuse(op) << "an alias cannot be in LDS";
  const auto &addresses = s.callGraph[s.sourceFunction].ldsAddresses;
  if (auto found = addresses.find(global); found != addresses.end())
    return s.define(op, s.emit.word(found->second));
  // As llc does. Only a kernel of another module could get here, and it has no room for this.
  emitWarning(s.builder.getLoc())
      << "no kernel of this module reaches this use of the LDS variable '" << op.getGlobalName()
      << "', so it traps";
  s.emit.inst(O::s_trap, {}, {{Field::id, kTrapId}});
  return s.define(op, s.emit.word(0));
}

static LogicalResult selectGlobal(GcnSelector &s, LLVM::AddressOfOp op) {
  Operation *global = s.symbols.lookup(op.getGlobalNameAttr().getAttr());
  if (getAddressSpace(op) == Space::LOCAL_ADDRESS)
    return selectLdsGlobal(s, op, global);
  if (auto variable = dyn_cast<LLVM::GlobalOp>(global);
      s.getWidth(op.getType()) != 64 || (variable && variable.getThreadLocal_()))
    return GcnSelector::refuse(op)
           << "'" << op.getGlobalName() << "' is thread-local or in an unsupported address space";

  Value symbol = s.builder.symbol(op.getGlobalName());
  if (!isPreemptible(global))
    return s.define(op, s.emit(O::s_address_of, symbol));
  mach::InstOp load =
      s.emit.inst(O::s_load_dwordx2, s.emit({O::s_address_of, Variant::got}, symbol));
  load.setAccess(mach::Access::Invariant);
  return s.define(op, load->getResult(0));
}

static LogicalResult selectVariable(GcnSelector &s, LLVM::AllocaOp op) {
  if (getAddressSpace(op) != Space::PRIVATE_ADDRESS)
    return GcnSelector::refuse(op) << "a variable must be in address space 5";
  std::optional<unsigned> offset = s.entry.getPrivateAddress(op);
  if (!offset)
    return GcnSelector::refuse(op) << "its size is dynamic: run gcn-lower-calls first";
  Address address = getFrameAddress(s, *offset);
  auto alignment = static_cast<int64_t>(op.getAlignment().value_or(0));
  if (alignment == 0)
    alignment = static_cast<int64_t>(s.layout.getAlignment(op.getElemType()));
  if (!isKernel(s.sourceFunction) && alignment > kStackAlignment) {
    Value end = s.emit.binary(IntOp::Add, address.base, address.offset + alignment - 1);
    address.base = s.emit.binary(IntOp::And, end, -alignment);
    address.offset = 0;
  }
  definePointer(s, op, address);
  return success();
}

Selected gcn::selectPointer(GcnSelector &s, Operation *op) {
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return selectGep(s, gep);
  if (auto name = dyn_cast<LLVM::AddressOfOp>(op))
    return selectGlobal(s, name);
  if (auto variable = dyn_cast<LLVM::AllocaOp>(op))
    return selectVariable(s, variable);
  if (isa<LLVM::PtrToIntOp, LLVM::IntToPtrOp>(op) &&
      s.getWidth(op->getOperand(0).getType()) == s.getWidth(op->getResult(0).getType()))
    return s.define(op, s.get(op->getOperand(0)));
  return std::nullopt;
}
