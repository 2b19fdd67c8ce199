#include "conversions/emit/DataPrinter.h"
#include "conversions/emit/AsmPrinter.h"
#include "passes/prepare/Patterns.h"
#include "passes/prepare/TypeLayout.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace mlir;
using namespace lathe;

/// For data that is not all zeros, which is built in memory.
constexpr uint64_t kMaxImageBytes = uint64_t(1) << 30;

namespace {
/// The contents of one global. Bytes past the end of `bytes` are zero.
class Image {
public:
  struct Pointer {
    StringRef symbol;
    int64_t offset;
    uint64_t size;

    void print(raw_ostream &out) const {
      lathe::AsmPrinter::printSymbolName(out, symbol);
      if (offset != 0)
        out << (offset > 0 ? "+" : "") << offset;
      out << '\n';
    }
  };

  Image(prepare::TypeLayout &layout, Location loc) : layout(layout), loc(loc) {}

  LogicalResult write(Attribute value, Type type, uint64_t at);
  LogicalResult write(Value value, uint64_t at);
  bool isZero() const { return bytes.empty() && pointers.empty(); }
  bool hasPointers() const { return !pointers.empty(); }
  const Pointer &getFirstPointer() const { return pointers.begin()->second; }
  void print(raw_ostream &out, uint64_t size) const;

private:
  LogicalResult writeBits(const APInt &bits, uint64_t at);
  LogicalResult writeElements(ElementsAttr elements, Type type, uint64_t at, uint64_t &index);
  LogicalResult writePointer(Value value, uint64_t at);
  void clear(uint64_t at, uint64_t size);
  void printBytes(raw_ostream &out, uint64_t begin, uint64_t end) const;

  prepare::TypeLayout &layout;
  Location loc;
  std::vector<uint8_t> bytes;
  std::map<uint64_t, Pointer> pointers;
};
} // namespace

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

LogicalResult Image::writeBits(const APInt &bits, uint64_t at) {
  unsigned size = llvm::divideCeil(bits.getActiveBits(), 8);
  if (size == 0)
    return success();
  if (at + size > kMaxImageBytes)
    return emitError(loc, "initialised data must be smaller than 1 GiB");
  bytes.resize(std::max<size_t>(bytes.size(), at + size));
  for (unsigned bit = 0; bit < 8 * size; bit += 8)
    bytes[at++] = bits.extractBitsAsZExtValue(std::min(8U, bits.getBitWidth() - bit), bit);
  return success();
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
  if (type == elements.getElementType() && index < static_cast<uint64_t>(elements.size())) {
    if (auto integers = elements.tryGetValues<APInt>(); integers && type.isInteger())
      return writeBits((*integers)[index++], at);
    if (auto floats = elements.tryGetValues<APFloat>())
      return writeBits((*floats)[index++].bitcastToAPInt(), at);
  }
  return emitError(loc) << "cannot print these elements as data of type " << type;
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
    return success(llvm::all_of(text.getValue().bytes(), [&](uint8_t byte) {
      return succeeded(writeBits(APInt(8, byte), at++));
    }));
  if (auto elements = dyn_cast<ElementsAttr>(value)) {
    uint64_t index = 0;
    return writeElements(elements, type, at, index);
  }
  auto members = dyn_cast<ArrayAttr>(value);
  if (!members || countMembers(type) != members.size())
    return emitError(loc) << "cannot print " << value << " as data of type " << type;
  for (auto [index, member] : llvm::enumerate(members))
    if (failed(write(member, getMemberType(type, index), at + layout.getMemberOffset(type, index))))
      return failure();
  return success();
}

void Image::clear(uint64_t at, uint64_t size) {
  for (uint64_t index = at; index < std::min<uint64_t>(at + size, bytes.size()); ++index)
    bytes[index] = 0;
  pointers.erase(pointers.lower_bound(at), pointers.lower_bound(at + size));
}

/// Empty unless `op` gives a symbol's address.
static StringRef getNamedSymbol(Operation *op) {
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return address.getGlobalName();
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1)
    if (auto symbol = op->getOperand(0).getDefiningOp<mach::SymbolOp>())
      return symbol.getSymbol();
  return {};
}

/// A symbol or a number, plus constants, through casts that keep the size.
LogicalResult Image::writePointer(Value value, uint64_t at) {
  uint64_t bits = layout.getSizeInBits(value.getType());
  int64_t offset = 0;
  for (; layout.getSizeInBits(value.getType()) == bits;
       value = value.getDefiningOp()->getOperand(0)) {
    Operation *op = value.getDefiningOp();
    if (StringRef name = getNamedSymbol(op); !name.empty() && (bits == 32 || bits == 64)) {
      pointers[at] = {name, offset, bits / 8};
      return success();
    }
    if (std::optional<APInt> number = prepare::matchInteger(value); number || isa<LLVM::ZeroOp>(op))
      return writeBits(number.value_or(APInt(bits, 0)) + offset, at);
    if (auto gep = dyn_cast<LLVM::GEPOp>(op); gep && !isa<VectorType>(gep.getType())) {
      prepare::Address address = layout.decompose(gep);
      if (!address.terms.empty())
        break;
      offset += address.offset;
    } else if (isa<LLVM::AddOp, LLVM::SubOp>(op) && bits <= 64) {
      std::optional<APInt> step = prepare::matchInteger(op->getOperand(1));
      if (!step)
        break;
      offset += (isa<LLVM::AddOp>(op) ? *step : -*step).getSExtValue();
    } else if (!isa<LLVM::PtrToIntOp, LLVM::IntToPtrOp, LLVM::AddrSpaceCastOp>(op)) {
      break;
    }
  }
  return emitError(loc) << "cannot compute '" << value.getDefiningOp()->getName()
                        << "' in an initialiser";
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
  } else if (!isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op) &&
             failed(writePointer(value, at))) {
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

void Image::printBytes(raw_ostream &out, uint64_t begin, uint64_t end) const {
  constexpr uint64_t kBytesPerLine = 16;
  uint64_t stored = std::clamp<uint64_t>(bytes.size(), begin, end);
  for (; begin < stored; begin += kBytesPerLine) {
    out << "\t.byte ";
    llvm::interleave(
        ArrayRef(bytes).slice(begin, std::min(kBytesPerLine, stored - begin)), out,
        [&](unsigned byte) { out << byte; }, ",");
    out << '\n';
  }
  if (stored < end)
    out << "\t.zero " << end - stored << '\n';
}

void Image::print(raw_ostream &out, uint64_t size) const {
  uint64_t done = 0;
  for (const auto &[at, pointer] : pointers) {
    printBytes(out, done, at);
    out << (pointer.size == 8 ? "\t.quad " : "\t.long ");
    pointer.print(out);
    done = at + pointer.size;
  }
  printBytes(out, done, size);
}

static void printSection(raw_ostream &out, LLVM::GlobalOp global, const Image &image) {
  // The dynamic linker writes the pointers.
  bool isWritable = !global.getConstant() || image.hasPointers();
  StringRef name = image.isZero() ? ".bss" : ".data";
  if (global.getConstant())
    name = isWritable ? ".data.rel.ro" : ".rodata";
  name = global.getSection().value_or(name);
  out << "\t.section ";
  lathe::AsmPrinter::printSymbolName(out, name);
  out << (isWritable ? ",\"aw\"\n" : ",\"a\"\n");
}

template <typename Op>
static void printLinkageOf(raw_ostream &out, Op op) {
  using LLVM::Linkage;
  auto binding = op.getLinkage() == Linkage::External ? mach::Binding::Global : mach::Binding::Weak;
  if (op.getLinkage() == Linkage::Private || op.getLinkage() == Linkage::Internal)
    binding = mach::Binding::Local;
  // The two enumerations agree.
  lathe::AsmPrinter::printLinkage(out, op.getSymName(), binding,
                                  static_cast<mach::Exposure>(op.getVisibility_()));
}

static LogicalResult printAlias(raw_ostream &out, LLVM::AliasOp alias,
                                prepare::TypeLayout &layout) {
  Image image(layout, alias.getLoc());
  if (failed(image.write(alias.getInitializerBlock().getTerminator()->getOperand(0), 0)))
    return failure();
  if (!image.hasPointers())
    return emitError(alias.getLoc(), "an alias must name a symbol");
  printLinkageOf(out, alias);
  out << "\t.set ";
  lathe::AsmPrinter::printSymbolName(out, alias.getSymName());
  image.getFirstPointer().print(out << ", ");
  return success();
}

static LogicalResult printGlobal(raw_ostream &out, LLVM::GlobalOp global,
                                 prepare::TypeLayout &layout) {
  using LLVM::Linkage;
  StringRef name = global.getSymName();
  Linkage linkage = global.getLinkage();
  Block *initializer = global.getInitializerBlock();
  if (linkage == Linkage::ExternWeak)
    printLinkageOf(out, global);
  // Lists such as llvm.used are notes for the optimiser.
  if (linkage == Linkage::ExternWeak || linkage == Linkage::AvailableExternally ||
      (linkage == Linkage::External && !initializer && !global.getValueOrNull()) ||
      global.getSection() == "llvm.metadata")
    return success();
  if (global.getThreadLocal_() || linkage == Linkage::Appending)
    return emitError(global.getLoc(), "thread-local and appending globals are not supported");

  Image image(layout, global.getLoc());
  if (initializer ? failed(image.write(initializer->getTerminator()->getOperand(0), 0))
                  : global.getValueOrNull() &&
                        failed(image.write(global.getValueOrNull(), global.getType(), 0)))
    return failure();
  uint64_t size = layout.getAllocSize(global.getType());
  uint64_t alignment = global.getAlignment().value_or(0);
  printSection(out, global, image);
  printLinkageOf(out, global);
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  lathe::AsmPrinter::printSymbolName(stream, name);
  out << "\t.p2align "
      << llvm::Log2_64(alignment ? alignment : layout.getAlignment(global.getType()))
      << "\n\t.type " << symbol << ",%object\n"
      << symbol << ":\n";
  image.print(out, std::max<uint64_t>(size, 1));
  out << "\t.size " << symbol << ", " << size << '\n';
  return success();
}

bool lathe::isData(Operation *op) {
  if (auto func = dyn_cast<LLVM::LLVMFuncOp>(op))
    return func.isExternal();
  return isa<LLVM::GlobalOp, LLVM::AliasOp, LLVM::ComdatOp, LLVM::ModuleFlagsOp>(op);
}

LogicalResult lathe::printData(ModuleOp module, raw_ostream &out) {
  for (auto declaration : module.getOps<LLVM::LLVMFuncOp>())
    if (declaration.getLinkage() == LLVM::Linkage::ExternWeak ||
        declaration.getVisibility_() != LLVM::Visibility::Default)
      printLinkageOf(out, declaration);
  auto globals = module.getOps<LLVM::GlobalOp>();
  auto aliases = module.getOps<LLVM::AliasOp>();
  if (globals.empty() && aliases.empty())
    return success();
  if (failed(prepare::TypeLayout::verify(module)))
    return failure();
  prepare::TypeLayout layout(module);
  for (LLVM::AliasOp alias : aliases)
    if (failed(printAlias(out, alias, layout)))
      return failure();
  return success(llvm::all_of(
      globals, [&](LLVM::GlobalOp global) { return succeeded(printGlobal(out, global, layout)); }));
}
