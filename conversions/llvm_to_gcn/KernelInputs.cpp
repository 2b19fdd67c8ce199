// A kernel's arguments, and the intrinsics that read its input registers.

#include "conversions/llvm_to_gcn/Memory.h"
#include "conversions/llvm_to_gcn/Rules.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
namespace Space = llvm::AMDGPUAS;
using O = Opcode;

namespace {
/// A value of a legal type in the argument segment. Padding lanes may lie beyond `bytes`.
struct Piece {
  Value value;
  unsigned offset, bytes;
};
} // namespace

static Address getConstantAddress(Value base, unsigned offset) {
  Address address{base};
  address.offset = offset;
  address.space = Space::CONSTANT_ADDRESS;
  address.isReadOnly = true;
  address.isWordAligned = true;
  return address;
}

/// Gives the members of `type` their legal parts, from the front of `parts`.
static LogicalResult findPieces(GcnSelector &s, Type type, unsigned offset, ValueRange &parts,
                                SmallVectorImpl<Piece> &pieces) {
  auto findMember = [&](Type member, uint64_t index) {
    return findPieces(s, member, offset + s.layout.getMemberOffset(type, index), parts, pieces);
  };
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return success(llvm::all_of(llvm::enumerate(record.getBody()), [&](auto member) {
      return succeeded(findMember(member.value(), member.index()));
    }));
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return success(llvm::all_of(llvm::seq(array.getNumElements()), [&](uint64_t index) {
      return succeeded(findMember(array.getElementType(), index));
    }));
  // gcn-lower-calls passes lanes of odd widths by reference.
  if (auto vector = dyn_cast<VectorType>(type))
    if (!s.isLegal(vector.getElementType()) || vector.getElementType().isInteger(1))
      return failure();
  unsigned end = offset + llvm::divideCeil(s.getWidth(type), 8);
  while (offset < end) {
    if (parts.empty() || !s.isLegal(parts.front().getType()))
      return failure();
    unsigned bytes = llvm::divideCeil(s.getWidth(parts.front().getType()), 8);
    if (!parts.front().use_empty())
      pieces.push_back({parts.front(), offset, std::min(bytes, end - offset)});
    else
      s.map(parts.front(), ValueRange());
    parts = parts.drop_front();
    offset += bytes;
  }
  return success();
}

/// Loads the words that `pieces` need, with few instructions. The others may be null.
static SmallVector<Value> loadWords(GcnSelector &s, ArrayRef<Piece> pieces) {
  unsigned count = llvm::divideCeil(s.entry.getOwnArgsSize(), 4);
  llvm::BitVector needed(count);
  for (const Piece &piece : pieces)
    needed.set(piece.offset / 4, llvm::divideCeil(piece.offset + piece.bytes, 4));
  SmallVector<Value> words(count);
  for (int next = needed.find_first(); next >= 0;) {
    // An even start keeps pointers in aligned pairs.
    unsigned first = llvm::alignDown(next, 2);
    unsigned size = std::min(llvm::bit_floor(count - first), 16U);
    while (size > 1 && needed.find_first_in(first + size / 2, first + size) < 0)
      size /= 2;
    mach::InstOp load = s.emit.inst(getScalarLoad(size), s.entry.getInput(Input::kernarg_ptr),
                                    {{Field::offset, 4 * first}});
    load.setAccess(mach::Access::Invariant);
    llvm::copy(s.emit.split(load->getResult(0), size), words.begin() + first);
    next = needed.find_next(first + size - 1);
  }
  return words;
}

static Value assemble(GcnSelector &s, const Piece &piece, ArrayRef<Value> words) {
  Emitter &emit = s.emit;
  unsigned shift = 8 * (piece.offset % 4);
  SmallVector<Value, 4> units;
  for (unsigned at = 0; at < 4 * s.getUnits(piece.value.getType()); at += 4) {
    if (at >= piece.bytes) {
      units.push_back(emit.undef());
      continue;
    }
    unsigned index = (piece.offset + at) / 4;
    Value unit = emit.binary(IntOp::LShr, words[index], shift);
    if (shift + 8 * std::min(piece.bytes - at, 4U) > 32)
      unit = emit.binary(IntOp::Or, unit, emit.binary(IntOp::Shl, words[index + 1], 32 - shift));
    units.push_back(unit);
  }
  if (piece.value.getType().isInteger(1))
    return emit.toMask(emit(O::s_bitcmp1_b32, {units.front(), emit.word(0)}));
  return emit.join(units);
}

/// The host has no pointer to LDS or private memory, so a flat argument points to global memory.
static void notePointer(GcnSelector &s, BlockArgument argument) {
  Address address = getAddress(s, argument);
  if (address.space == Space::FLAT_ADDRESS)
    address.space = Space::GLOBAL_ADDRESS;
  auto has = [&](StringRef name) {
    return s.sourceFunction.getArgAttr(argument.getArgNumber(), name) != nullptr;
  };
  address.isReadOnly |=
      address.space == Space::GLOBAL_ADDRESS && has("llvm.noalias") && has("llvm.readonly");
  s.addresses[argument] = address;
}

LogicalResult gcn::selectKernelArguments(GcnSelector &s) {
  SmallVector<Piece> pieces;
  for (auto [argument, arg] : llvm::zip(s.sourceFunction.getArguments(), s.entry.getArgs())) {
    unsigned number = argument.getArgNumber();
    if (argument.use_empty())
      continue;
    if (s.sourceFunction.getArgAttr(number, "llvm.byref")) {
      if (s.getWidth(argument.getType()) != 64)
        return emitError(s.sourceFunction.getLoc())
               << "byref argument " << number << " must point to constant memory";
      definePointer(s, argument,
                    getConstantAddress(s.entry.getInput(Input::kernarg_ptr), arg.getOffset()));
      continue;
    }
    SmallVector<ValueRange, 1> splits;
    if (s.isLegal(argument.getType()))
      splits.emplace_back(argument);
    else
      for (Operation *user : argument.getUsers())
        splits.push_back(isa<UnrealizedConversionCastOp>(user) ? user->getResults() : ValueRange());
    for (ValueRange parts : splits)
      if (failed(findPieces(s, argument.getType(), arg.getOffset(), parts, pieces)))
        return emitError(s.sourceFunction.getLoc())
               << "cannot pass an argument of type " << argument.getType() << " to a kernel";
  }

  SmallVector<Value> words = loadWords(s, pieces);
  for (const Piece &piece : pieces) {
    s.map(piece.value, assemble(s, piece, words));
    if (auto argument = dyn_cast<BlockArgument>(piece.value);
        argument && isa<LLVM::LLVMPointerType>(argument.getType()))
      notePointer(s, argument);
  }
  return success();
}

void gcn::setUpScratch(GcnSelector &s) {
  // With a stack, gcn-lower-frame sets the descriptor up in place.
  if (hasStack(s.function) && !s.target.has(Feature::architected_scratch))
    s.scratchDescriptor = s.builder.physReg(Bank::sgpr, kDescriptorUnits, 0);
  if (!s.entry.has(Input::scratch_buffer))
    return;
  Emitter &emit = s.emit;
  Value waveOffset = emit.widen(s.entry.getInput(Input::scratch_wave_offset), /*isSigned=*/false);
  if (!s.scratchDescriptor) {
    SmallVector<Value, 4> words =
        emit.split(s.entry.getInput(Input::scratch_buffer), kDescriptorUnits);
    llvm::copy(emit.split(emit.add64(emit.join({words[0], words[1]}), waveOffset), 2),
               words.begin());
    s.scratchDescriptor = emit.join(words);
  }
  if (s.entry.has(Input::flat_scratch_init))
    s.builder.instWithTypes(O::s_mov_b64, s.target.getType(Bank::sgpr, 2, kFlatScratch),
                            emit.add64(s.entry.getInput(Input::flat_scratch_init), waveOffset));
}

static Value selectWorkItemId(GcnSelector &s, Operation *op, Input input) {
  unsigned dimension = input == Input::workitem_id_x ? 0 : input == Input::workitem_id_y ? 1 : 2;
  s.bits.assumeAtMost(op->getResult(0), s.entry.getMaxWorkgroupSize(dimension) - 1);
  if (!s.entry.has(input))
    return s.emit.word(0);
  Value ids = s.entry.getInput(input);
  if (!s.entry.hasPackedIds())
    return ids;
  return s.emit.field(ids, kWorkItemIdBits * dimension, kWorkItemIdBits, /*isSigned=*/false);
}

Selected gcn::selectKernelInput(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  if (op->getNumResults() != 1)
    return std::nullopt;
  Value result = op->getResult(0);
  if (id == Intrinsic::amdgcn_groupstaticsize)
    return isKernel(s.sourceFunction) ? s.define(op, s.emit.word(s.entry.getLdsSize()))
                                      : GcnSelector::refuse(op) << "only a kernel knows this size";
  if (id == Intrinsic::amdgcn_wavefrontsize)
    return s.define(op, s.emit.word(kWaveSize));
  Input input = getInputOf(id);
  if (input == Input::none ||
      !(input >= Input::workgroup_id_x ? result.getType().isInteger(32)
                                       : s.getWidth(result.getType()) == 64))
    return std::nullopt;
  if (result.use_empty())
    return success();
  if (input >= Input::workitem_id_x)
    return s.define(op, selectWorkItemId(s, op, input));
  if (!s.entry.has(input))
    return GcnSelector::refuse(op) << "the function's attributes give its register to an argument";
  if (!isa<LLVM::LLVMPointerType>(result.getType()))
    return s.define(op, s.entry.getInput(input));
  unsigned offset = id == Intrinsic::amdgcn_implicitarg_ptr ? s.entry.getHiddenArgsOffset() : 0;
  definePointer(s, result, getConstantAddress(s.entry.getInput(input), offset));
  return success();
}
