// `shufflevector`. Lanes are first merged into the widest that the mask allows. Then come, in this
// order: whole halves, a splat, one permuting instruction, a short sequence, and a table lookup.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

constexpr int kUndefined = -1;

/// Machine values, with a mask that counts through the lanes of the first and then the second.
struct VectorSelector::Shuffle {
  std::array<Value, 2> inputs;
  unsigned inputSize;
  unsigned bits;
  Mask mask;

  unsigned size() const { return bits * mask.size(); }
  int getInputLanes() const { return static_cast<int>(inputSize / bits); }
  bool reads(int input) const {
    return llvm::any_of(mask, [&](int at) { return at >= 0 && at / getInputLanes() == input; });
  }

  /// Merges neighbouring lanes, if all move in pairs.
  bool widen() {
    if (bits == 64)
      return false;
    Mask wide;
    for (size_t index = 0; index < mask.size(); index += 2) {
      int even = mask[index];
      int odd = mask[index + 1];
      if ((even >= 0 && even % 2 != 0) || (odd >= 0 && odd % 2 != 1) ||
          (even >= 0 && odd >= 0 && odd != even + 1))
        return false;
      int known = std::max(even, odd);
      wide.push_back(known < 0 ? kUndefined : known / 2);
    }
    mask = wide;
    bits *= 2;
    return true;
  }

  /// The same shuffle with inputs and result of 128 bits, as AArch64's registers have.
  Shuffle padded() const {
    Shuffle result = {inputs, 128, bits, mask};
    for (int &at : result.mask)
      if (at >= getInputLanes())
        at += result.getInputLanes() - getInputLanes();
    result.mask.resize(128 / bits, kUndefined);
    return result;
  }

  /// Lists the 64-bit pieces of the inputs that are read, and renumbers `lanes` to count through
  /// those alone.
  SmallVector<int, 4> findHalves(Mask &lanes) const {
    int perHalf = static_cast<int>(64 / bits);
    SmallVector<int, 4> halves;
    for (int half = 0; half < 4; ++half)
      if (llvm::any_of(mask, [&](int at) { return at >= 0 && at / perHalf == half; }))
        halves.push_back(half);
    lanes = mask;
    for (int &at : lanes)
      if (at >= 0)
        at = static_cast<int>(llvm::find(halves, at / perHalf) - halves.begin()) * perHalf +
             at % perHalf;
    return halves;
  }

  /// The input that holds a 64-bit piece, and whether the piece is its high half.
  std::pair<Value, bool> locateHalf(int half) const {
    if (inputSize == 64)
      return {inputs[half], false};
    return {inputs[half / 2], half % 2 != 0};
  }

  /// The operands with which an instruction does this shuffle, given where it takes each lane from.
  /// An operand that does not matter is null.
  std::optional<std::array<Value, 2>> match(function_ref<int(int)> origin) const {
    std::array<Value, 2> operands;
    int lanes = getInputLanes();
    for (auto [index, at] : llvm::enumerate(mask)) {
      if (at < 0)
        continue;
      int from = origin(static_cast<int>(index));
      Value &operand = operands[from / lanes];
      if (from % lanes != at % lanes || (operand && operand != inputs[at / lanes]))
        return std::nullopt;
      operand = inputs[at / lanes];
    }
    return operands;
  }
};

/// The only lane that a mask reads, if there is one.
static std::optional<int> findSplatLane(ArrayRef<int> mask) {
  int lane = *llvm::max_element(mask);
  bool isSplat = lane >= 0 && llvm::all_of(mask, [&](int at) { return at < 0 || at == lane; });
  return isSplat ? std::optional(lane) : std::nullopt;
}

Value VectorSelector::selectShuffle(LLVM::ShuffleVectorOp op) {
  Shape shape = Shape::of(op.getResult());
  Shape input = Shape::of(op.getV1());
  int lanes = static_cast<int>(input.lanes);
  Shuffle shuffle = {{}, input.size(), shape.bits, Mask(op.getMask())};
  for (int &at : shuffle.mask) {
    if (at >= 2 * lanes)
      return refuse("its mask names a lane that neither operand has");
    if (at < 0 || prepare::isUndefined(op->getOperand(at / lanes)))
      at = kUndefined;
    else if (op.getV1() == op.getV2())
      at %= lanes;
  }
  if (std::optional<int> lane = findSplatLane(shuffle.mask))
    if (Value splat = selectScalarSplat(shape, op->getOperand(*lane / lanes), *lane % lanes))
      return splat;
  for (int index : {0, 1})
    if (shuffle.reads(index))
      shuffle.inputs[index] = get(op->getOperand(index));
  return buildShuffle(shuffle);
}

Value VectorSelector::buildShuffle(Shuffle shuffle) {
  if (!shuffle.reads(0) && !shuffle.reads(1))
    return buildUndef(shuffle.size());
  while (shuffle.widen()) {
  }
  if (shuffle.bits == 64)
    return buildHalfShuffle(shuffle);
  int lanes = shuffle.getInputLanes();
  if (std::optional<int> lane = findSplatLane(shuffle.mask))
    return buildDupLane(Shape::filling(shuffle.size(), shuffle.bits), shuffle.inputs[*lane / lanes],
                        *lane % lanes);
  return isA64 ? buildA64Shuffle(shuffle) : buildA32Shuffle(shuffle);
}

Value VectorSelector::buildHalfShuffle(const Shuffle &shuffle) {
  auto getHalf = [&](int half) {
    if (half < 0)
      return buildUndef(64);
    auto [input, high] = shuffle.locateHalf(half);
    return buildHalf(input, high);
  };
  int first = shuffle.mask.front();
  int last = shuffle.mask.back();
  if (shuffle.mask.size() == 1 || (isA64 && last < 0))
    return getHalf(first);
  if (!isA64)
    return buildConcat(getHalf(first), getHalf(last));

  auto [b, isHighB] = shuffle.locateHalf(last);
  auto [a, isHighA] = first < 0 ? std::pair(b, false) : shuffle.locateHalf(first);
  if (a == b && isHighA == isHighB)
    return buildDupLane({64, 2}, a, isHighA ? 1 : 0);
  if (isHighA && isHighB)
    return build(Opcode::zip2, {64, 2}, {a, b});
  if (isHighA)
    return build(Opcode::ext, {8, 16}, {a, b}, {{Field::index, 8}});
  if (isHighB)
    return a == b ? a : buildLaneInsert(64, a, 1, b, 1);
  return buildConcat(a, b);
}

/// One instruction for a shuffle whose inputs are as large as its result, or null.
Value VectorSelector::buildPermutation(const Shuffle &shuffle) {
  Shape shape = Shape::filling(shuffle.size(), shuffle.bits);
  int lanes = static_cast<int>(shape.lanes);
  auto complete = [&](std::array<Value, 2> found) -> Values {
    return {found[0] ? found[0] : found[1], found[1] ? found[1] : found[0]};
  };

  for (auto [opcode, group] : {std::pair(Opcode::rev16, 16U), std::pair(Opcode::rev32, 32U),
                               std::pair(Opcode::rev64, 64U)}) {
    int flip = static_cast<int>(group / shape.bits) - 1;
    if (flip > 0)
      if (auto found = shuffle.match([&](int lane) { return lane ^ flip; }))
        return build(opcode, shape, {(*found)[0]});
  }
  for (int start = 1; start < lanes; ++start)
    if (auto found = shuffle.match([&](int lane) { return lane + start; }))
      return build(Opcode::ext, shape, complete(*found), {{Field::index, start * shape.bits / 8}});

  // `second` is 1 for the second of the two results. With two lanes all three are the first row.
  static constexpr struct {
    Opcode a32, a64[2];
    int (*origin)(int lane, int lanes, int second);
  } kPairs[] = {
      {Opcode::vtrn,
       {Opcode::trn1, Opcode::trn2},
       [](int lane, int count, int second) { return (lane & ~1) + second + lane % 2 * count; }},
      {Opcode::vzip,
       {Opcode::zip1, Opcode::zip2},
       [](int lane, int count, int second) {
         return (lane + second * count) / 2 + lane % 2 * count;
       }},
      {Opcode::vuzp, {Opcode::uzp1, Opcode::uzp2}, [](int lane, int, int second) {
         return 2 * lane + second;
       }}};
  for (const auto &pair : kPairs) {
    for (int second : {0, 1}) {
      auto found = shuffle.match([&](int lane) { return pair.origin(lane, lanes, second); });
      if (!found)
        continue;
      if (isA64)
        return build(pair.a64[second], shape, complete(*found));
      for (Value &operand : *found)
        operand = operand ? operand : buildUndef(shape.size());
      return builder.inst(shape.getForm(pair.a32), *found)->getResult(second);
    }
  }
  return {};
}

/// One instruction for a 64-bit result that reads at most two halves, or null.
Value VectorSelector::buildPermutationOfHalves(const Shuffle &shuffle) {
  Shuffle narrow = {{}, 64, shuffle.bits, {}};
  SmallVector<int, 4> halves = shuffle.findHalves(narrow.mask);
  if (halves.size() > 2)
    return {};
  for (auto [index, half] : llvm::enumerate(halves)) {
    auto [input, high] = shuffle.locateHalf(half);
    narrow.inputs[index] = buildHalf(input, high);
  }
  return buildPermutation(narrow);
}

/// Replaces the lanes of one input that are not in place, or returns null if those are many.
Value VectorSelector::buildInserts(const Shuffle &shuffle) {
  int lanes = shuffle.getInputLanes();
  auto isInPlace = [&](int index, int input) {
    return shuffle.mask[index] < 0 || shuffle.mask[index] == input * lanes + index;
  };
  auto indices = llvm::seq(static_cast<int>(shuffle.mask.size()));
  auto countMoves = [&](int input) {
    return llvm::count_if(indices, [&](int index) { return !isInPlace(index, input); });
  };
  int kept = !shuffle.reads(0) || countMoves(1) < countMoves(0) ? 1 : 0;
  // A lookup takes three instructions, one of them a load.
  if (countMoves(kept) > 3)
    return {};
  Value result = shuffle.inputs[kept];
  for (int index : indices)
    if (int at = shuffle.mask[index]; !isInPlace(index, kept))
      result = buildLaneInsert(shuffle.bits, result, index, shuffle.inputs[at / lanes], at % lanes);
  return result;
}

/// The mask counts through the lanes of `table`.
Value VectorSelector::buildLookup(Value table, const Shuffle &shuffle) {
  unsigned bytes = shuffle.bits / 8;
  SmallVector<uint64_t, 16> indices;
  for (int at : shuffle.mask)
    for (unsigned byte = 0; byte < bytes; ++byte)
      indices.push_back(at < 0 ? 0xff : at * bytes + byte);
  static constexpr Opcode kA32[] = {Opcode::vtbl1, Opcode::vtbl2, Opcode::vtbl3, Opcode::vtbl4};
  unsigned units = mach::getRegType(table).getUnits();
  Opcode opcode = !isA64 ? kA32[units / 2 - 1] : units == 1 ? Opcode::tbl1 : Opcode::tbl2;
  Shape shape = Shape::filling(shuffle.size(), 8);
  return build(opcode, shape, {table, buildConstant(shape, indices)});
}

Value VectorSelector::buildA64Shuffle(const Shuffle &shuffle) {
  bool isNarrow = shuffle.inputSize == 64 && shuffle.size() == 64;
  Shuffle wide = shuffle.padded();
  if (Value result = buildPermutation(isNarrow ? shuffle : wide))
    return result;
  if (shuffle.size() == 64 && !isNarrow)
    if (Value result = buildPermutationOfHalves(shuffle))
      return result;

  // One instruction and an exchange of the halves, as in a reversal.
  if (shuffle.size() == 128) {
    Shuffle exchanged = wide;
    std::rotate(exchanged.mask.begin(), exchanged.mask.begin() + exchanged.mask.size() / 2,
                exchanged.mask.end());
    if (Value result = buildPermutation(exchanged))
      return build(Opcode::ext, {8, 16}, {result, result}, {{Field::index, 8}});
  }
  if (Value result = buildInserts(wide))
    return result;

  if (!shuffle.reads(0) || !shuffle.reads(1)) {
    Shuffle single = shuffle;
    for (int &at : single.mask)
      at = at < 0 ? at : at % shuffle.getInputLanes();
    return buildLookup(shuffle.inputs[shuffle.reads(0) ? 0 : 1], single);
  }
  if (shuffle.inputSize == 128)
    return buildLookup(builder.pack(shuffle.inputs), shuffle);
  return buildShuffle(
      {{buildConcat(shuffle.inputs[0], shuffle.inputs[1]), {}}, 128, shuffle.bits, shuffle.mask});
}

Value VectorSelector::buildA32Shuffle(const Shuffle &shuffle) {
  if (shuffle.size() == 128) {
    if (Value result = shuffle.inputSize == 128 ? buildPermutation(shuffle) : Value())
      return result;
    auto buildPart = [&](ArrayRef<int> mask) {
      return buildShuffle({shuffle.inputs, shuffle.inputSize, shuffle.bits, Mask(mask)});
    };
    ArrayRef<int> mask = shuffle.mask;
    Value low = buildPart(mask.take_front(mask.size() / 2));
    return buildConcat(low, buildPart(mask.take_back(mask.size() / 2)));
  }

  // Unlike vuzp, a narrowing move leaves its operand intact.
  Shape shape = Shape::filling(64, shuffle.bits);
  if (shuffle.inputSize == 128) {
    if (auto found = shuffle.match([](int lane) { return 2 * lane; }))
      return build(Opcode::xtn, shape, {(*found)[0]});
    if (auto found = shuffle.match([](int lane) { return 2 * lane + 1; }))
      return buildShift(Opcode::shrn, shape, {(*found)[0]}, shape.bits);
  }
  if (Value result = buildPermutationOfHalves(shuffle))
    return result;

  Shuffle packed = {{}, 64, shuffle.bits, {}};
  Values halves;
  for (int half : shuffle.findHalves(packed.mask)) {
    auto [input, high] = shuffle.locateHalf(half);
    halves.push_back(buildHalf(input, high));
  }
  if (shuffle.bits == 32) {
    // What is left is the first lane of one half with the second of another.
    Value second = halves[packed.mask[1] / 2];
    return buildShift(Opcode::sli, {64, 1},
                      {halves[packed.mask[0] / 2], build(Opcode::rev64, shape, {second})}, 32);
  }
  return buildLookup(builder.pack(halves), packed);
}
