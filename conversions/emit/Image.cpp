#include "conversions/emit/Image.h"
#include "conversions/emit/AsmPrinter.h"
#include "passes/prepare/Patterns.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;

/// For data that is not all zeros, which is built in memory.
constexpr uint64_t kMaxImageBytes = uint64_t(1) << 30;
constexpr unsigned kMaxOpsInSum = 1000;

static Type getMemberType(Type aggregate, uint64_t index) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(aggregate))
    return record.getBody()[index];
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(aggregate))
    return array.getElementType();
  return cast<VectorType>(aggregate).getElementType();
}

/// Empty for a scalar, and for a vector whose lanes are not whole bytes.
static std::optional<uint64_t> countMembers(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return record.getBody().size();
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return array.getNumElements();
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || (vector.getElementType().isInteger() && vector.getElementTypeBitWidth() % 8 != 0))
    return std::nullopt;
  return vector.getNumElements();
}

InFlightDiagnostic Image::refuse() {
  return emitError(loc) << "the initialiser of '" << name << "' ";
}

LogicalResult Image::writeBytes(StringRef data, uint64_t at) {
  data = data.rtrim('\0');
  if (data.empty())
    return success();
  if (at + data.size() > kMaxImageBytes)
    return refuse() << "must be smaller than 1 GiB";
  bytes.resize(std::max<size_t>(bytes.size(), at + data.size()));
  llvm::copy(data, &bytes[at]);
  return success();
}

LogicalResult Image::writeBits(const APInt &bits, uint64_t at) {
  SmallString<16> data;
  for (unsigned bit = 0; bit < bits.getActiveBits(); bit += 8)
    data.push_back(static_cast<char>(
        bits.extractBitsAsZExtValue(std::min(8U, bits.getBitWidth() - bit), bit)));
  return writeBytes(data, at);
}

/// Elements are listed flat, however the type nests them.
LogicalResult Image::writeElements(ElementsAttr elements, Type type, uint64_t at, uint64_t &index) {
  if (std::optional<uint64_t> count = countMembers(type)) {
    for (uint64_t member = 0; member < *count; ++member)
      if (failed(writeElements(elements, getMemberType(type, member),
                               at + layout.getMemberOffset(type, member), index)))
        return failure();
    return success();
  }
  auto vector = dyn_cast<VectorType>(type);
  Type lane = vector ? vector.getElementType() : type;
  unsigned lanes = vector ? vector.getNumElements() : 1;
  if (lane == elements.getElementType() &&
      index + lanes <= static_cast<uint64_t>(elements.size())) {
    if (auto integers = elements.tryGetValues<APInt>(); integers && lane.isInteger()) {
      APInt packed(layout.getSizeInBits(type), 0);
      for (unsigned number = 0; number < lanes; ++number)
        packed.insertBits((*integers)[index++], number * lane.getIntOrFloatBitWidth());
      return writeBits(packed, at);
    }
    if (auto floats = elements.tryGetValues<APFloat>())
      return writeBits((*floats)[index++].bitcastToAPInt(), at);
  }
  return refuse() << "has elements that are no data of type " << type;
}

LogicalResult Image::write(Attribute value, Type type, uint64_t at) {
  if (isa<LLVM::ZeroAttr, LLVM::UndefAttr, LLVM::PoisonAttr>(value))
    return success();
  if (auto integer = dyn_cast<IntegerAttr>(value); integer && type.isInteger()) {
    const APInt &bits = integer.getValue();
    unsigned width = type.getIntOrFloatBitWidth();
    return writeBits(bits.getBitWidth() == 1 ? bits.zext(width) : bits.sextOrTrunc(width), at);
  }
  if (auto number = dyn_cast<FloatAttr>(value); number && number.getType() == type)
    return writeBits(number.getValue().bitcastToAPInt(), at);
  if (auto text = dyn_cast<StringAttr>(value); text && text.size() == layout.getAllocSize(type))
    return writeBytes(text.getValue(), at);
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) {
    StringRef data(dense.getRawData().data(), dense.getRawData().size());
    if (data.ltrim('\0').empty())
      return success();
    // The host is little-endian too.
    if (dense.getElementType().isIntOrFloat() &&
        8 * data.size() == dense.size() * layout.getSizeInBits(dense.getElementType()) &&
        data.size() == layout.getAllocSize(type) && !dense.getElementType().isInteger(1))
      return writeBytes(data, at);
  }
  if (auto elements = dyn_cast<ElementsAttr>(value)) {
    uint64_t index = 0;
    return writeElements(elements, type, at, index);
  }
  auto members = dyn_cast<ArrayAttr>(value);
  if (!members || countMembers(type) != members.size())
    return refuse() << "has " << value << ", which is no data of type " << type;
  for (auto [index, member] : llvm::enumerate(members))
    if (failed(write(member, getMemberType(type, index), at + layout.getMemberOffset(type, index))))
      return failure();
  return success();
}

void Image::clear(uint64_t at, uint64_t size) {
  for (uint64_t index = at; index < std::min<uint64_t>(at + size, bytes.size()); ++index)
    bytes[index] = 0;
  sums.erase(sums.lower_bound(at), sums.lower_bound(at + size));
}

/// Empty if the result would need more than one symbol of either sign.
static std::optional<Image::Sum> add(Image::Sum a, Image::Sum b, bool subtracts) {
  if (subtracts) {
    b.offset.negate();
    std::swap(b.added, b.subtracted);
  }
  for (auto [x, y] : {std::pair(&a, &b), std::pair(&b, &a)})
    if (x->added == y->subtracted)
      x->added = y->subtracted = "";
  if ((!a.added.empty() && !b.added.empty()) || (!a.subtracted.empty() && !b.subtracted.empty()))
    return std::nullopt;
  return Image::Sum{a.offset + b.offset, a.added.empty() ? b.added : a.added,
                    a.subtracted.empty() ? b.subtracted : a.subtracted};
}

std::optional<Image::Sum> Image::evaluate(Value value, Operation *&culprit, unsigned &budget) {
  Operation *op = culprit = value.getDefiningOp();
  if (!isa<IntegerType, LLVM::LLVMPointerType>(value.getType()) || budget-- == 0)
    return std::nullopt;
  unsigned bits = layout.getSizeInBits(value.getType());
  if (StringRef symbol = getNamedSymbol(op); !symbol.empty())
    return Sum{APInt(bits, 0), symbol};
  if (std::optional<APInt> number = prepare::matchInteger(value); number || isa<LLVM::ZeroOp>(op))
    return Sum{number.value_or(APInt(bits, 0))};

  SmallVector<Sum, 2> operands;
  for (Value operand : op->getOperands().take_front(isa<LLVM::GEPOp>(op) ? 1 : 2)) {
    std::optional<Sum> sum = evaluate(operand, culprit, budget);
    if (!sum)
      return std::nullopt;
    operands.push_back(*sum);
  }
  culprit = op;
  if (isa<LLVM::PtrToIntOp, LLVM::IntToPtrOp, LLVM::TruncOp, LLVM::ZExtOp>(op)) {
    Sum &sum = operands[0];
    if (sum.isNumber() || bits < sum.offset.getBitWidth())
      sum.offset = sum.offset.zextOrTrunc(bits);
    return sum;
  }
  if (llvm::any_of(operands, [&](const Sum &sum) { return sum.offset.getBitWidth() != bits; }))
    return std::nullopt;
  if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(op))
    return operands[0];
  if (isa<LLVM::AddOp, LLVM::SubOp>(op))
    return add(operands[0], operands[1], isa<LLVM::SubOp>(op));
  if (isa<LLVM::XOrOp>(op) && operands[0].isNumber() && operands[1].isNumber())
    return Sum{operands[0].offset ^ operands[1].offset};
  if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
    if (prepare::Address address = layout.decompose(gep); address.terms.empty()) {
      operands[0].offset += APInt(64, address.offset).sextOrTrunc(bits);
      return operands[0];
    }
  }
  return std::nullopt;
}

FailureOr<Image::Sum> Image::evaluate(Value value) {
  Operation *culprit = nullptr;
  unsigned budget = kMaxOpsInSum;
  std::optional<Sum> sum = evaluate(value, culprit, budget);
  if (sum &&
      (sum->isNumber() ||
       (!sum->added.empty() && llvm::is_contained({8U, 16U, 32U, 64U}, sum->offset.getBitWidth()))))
    return *sum;
  return refuse() << "has an '" << culprit->getName() << "' that no linker can compute";
}

LogicalResult Image::writeSum(Value value, uint64_t at) {
  FailureOr<Sum> sum = evaluate(value);
  if (failed(sum))
    return failure();
  if (sum->isNumber())
    return writeBits(sum->offset, at);
  sums.insert_or_assign(at, *sum);
  return success();
}

LogicalResult Image::write(Value value, uint64_t at) {
  if (auto insert = value.getDefiningOp<LLVM::InsertElementOp>()) {
    std::optional<APInt> lane = prepare::matchInteger(insert.getPosition());
    if (lane && lane->ult(countMembers(value.getType()).value_or(0))) {
      if (failed(write(insert.getVector(), at)))
        return failure();
      at += layout.getMemberOffset(value.getType(), lane->getZExtValue());
      clear(at, layout.getSizeInBits(insert.getValue().getType()) / 8);
      return write(insert.getValue(), at);
    }
  }
  SmallVector<LLVM::InsertValueOp> inserts;
  while (auto insert = value.getDefiningOp<LLVM::InsertValueOp>()) {
    inserts.push_back(insert);
    value = insert.getContainer();
  }
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast<LLVM::ConstantOp>(op)) {
    if (failed(write(constant.getValue(), value.getType(), at)))
      return failure();
  } else if (!isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op) && failed(writeSum(value, at))) {
    return failure();
  }
  for (LLVM::InsertValueOp insert : llvm::reverse(inserts)) {
    Type type = insert.getType();
    uint64_t member = at;
    for (int64_t index : insert.getPosition()) {
      member += layout.getMemberOffset(type, index);
      type = getMemberType(type, index);
    }
    clear(member, llvm::divideCeil(layout.getSizeInBits(type), 8));
    if (failed(write(insert.getValue(), member)))
      return failure();
  }
  return success();
}

bool Image::hasAddresses() const {
  return llvm::any_of(sums, [](const auto &entry) { return entry.second.subtracted.empty(); });
}

bool Image::isString(uint64_t size, unsigned unit) const {
  if (hasSymbols() || size != llvm::alignTo(bytes.size(), unit) + unit)
    return false;
  for (size_t at = 0; at < bytes.size(); at += unit)
    if (StringRef(bytes).substr(at, unit).ltrim('\0').empty())
      return false;
  return true;
}

void Image::Sum::print(raw_ostream &out) const {
  lathe::AsmPrinter::printSymbolName(out, added);
  if (!subtracted.empty())
    lathe::AsmPrinter::printSymbolName(out << '-', subtracted);
  if (!offset.isZero())
    out << (offset.isNegative() ? "" : "+") << offset.getSExtValue();
  out << '\n';
}

void Image::printBytes(raw_ostream &out, uint64_t begin, uint64_t end) const {
  constexpr size_t kBytesPerLine = 64;
  for (StringRef rest = StringRef(bytes).slice(begin, end).rtrim('\0'); !rest.empty();) {
    size_t count = rest.find_first_not_of('\0');
    if (count >= kBytesPerLine) {
      out << "\t.zero " << count << '\n';
    } else {
      count = std::min(kBytesPerLine, rest.size());
      out << "\t.ascii " << quoteForAssembler(rest.take_front(count)) << '\n';
    }
    rest = rest.drop_front(count);
    begin += count;
  }
  if (begin < end)
    out << "\t.zero " << end - begin << '\n';
}

void Image::print(raw_ostream &out, uint64_t size) const {
  constexpr StringLiteral kDirectives[] = {"byte", "short", "long", "quad"};
  uint64_t done = 0;
  for (const auto &[at, sum] : sums) {
    unsigned width = sum.offset.getBitWidth() / 8;
    printBytes(out, done, at);
    sum.print(out << "\t." << kDirectives[llvm::Log2_32(width)] << ' ');
    done = at + width;
  }
  printBytes(out, done, size);
}
