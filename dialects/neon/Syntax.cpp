#include "dialects/neon/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
using llvm::formatv;

/// The units of ARMv7 that are S registers.
constexpr unsigned kNamedUnits = 32;

static void printA64Register(raw_ostream &out, mach::RegType type, StringRef modifier) {
  if (modifier.consume_front("list")) {
    llvm::ListSeparator comma;
    out << '{';
    for (unsigned member = 0; member < type.getUnits(); ++member)
      out << comma << 'v' << type.getFirst() + member << modifier;
    out << '}';
  } else if (modifier.starts_with(".")) {
    out << 'v' << type.getFirst() << modifier;
  } else {
    out << modifier << type.getFirst();
  }
}

/// Prints every `stride`th D register of a tuple, from its `start`th.
static void printA32List(raw_ostream &out, mach::RegType type, unsigned start, unsigned stride,
                         const Twine &suffix = "") {
  llvm::ListSeparator comma;
  out << '{';
  for (unsigned member = start; member < type.getUnits() / 2; member += stride)
    out << comma << 'd' << type.getFirst() / 2 + member << suffix;
  out << '}';
}

/// Prints one lane of each Q register of a tuple, as lanes of the halves that hold them.
static void printSpacedLanes(raw_ostream &out, mach::RegType type, unsigned lane,
                             unsigned perHalf) {
  printA32List(out, type, lane / perHalf, 2, "[" + Twine(lane % perHalf) + "]");
}

static void printUnitMove(raw_ostream &out, unsigned to, unsigned from) {
  if (to < kNamedUnits && from < kNamedUnits) {
    out << formatv("vmov.f32 s{0}, s{1}", to, from);
    return;
  }
  if (to == from) {
    out << formatv("vmov d{0}, d{0}", to / 2);
    return;
  }
  if (to / 2 == from / 2) {
    out << formatv("vdup.32 d{0}, d{0}[{1}]", to / 2, from % 2);
    return;
  }
  // By the half that is written, and then by the half that is read.
  static constexpr const char *kSequences[2][2] = {
      {"vext.32 d{0}, d{0}, d{1}, #1\n\tvrev64.32 d{0}, d{0}", "vsri.64 d{0}, d{1}, #32"},
      {"vsli.64 d{0}, d{1}, #32", "vext.32 d{0}, d{1}, d{0}, #1\n\tvrev64.32 d{0}, d{0}"}};
  out << formatv(kSequences[to % 2][from % 2], to / 2, from / 2);
}

static void printUnitSwap(raw_ostream &out, unsigned a, unsigned b) {
  if (a / 2 == b / 2) {
    out << formatv("vrev64.32 d{0}, d{0}", a / 2);
    return;
  }
  // vtrn exchanges the high half of its first operand with the low half of its second.
  static constexpr const char *kSequences[2][2] = {
      {"vrev64.32 d{0}, d{0}\n\tvtrn.32 d{0}, d{1}\n\tvrev64.32 d{0}, d{0}", "vtrn.32 d{1}, d{0}"},
      {"vtrn.32 d{0}, d{1}", "vrev64.32 d{1}, d{1}\n\tvtrn.32 d{0}, d{1}\n\tvrev64.32 d{1}, d{1}"}};
  out << formatv(kSequences[a % 2][b % 2], a / 2, b / 2);
}

static void printA32Name(raw_ostream &out, unsigned first, unsigned units) {
  if (units > 1)
    out << (units == 4 ? 'q' : 'd') << first / units;
  else if (first < kNamedUnits)
    out << 's' << first;
  else
    out << 'd' << first / 2 << '[' << first % 2 << ']';
}

static void printA32Register(raw_ostream &out, mach::InstOp inst, mach::RegType type,
                             StringRef modifier) {
  auto first = static_cast<unsigned>(type.getFirst());
  auto getSource = [&](unsigned index) {
    return static_cast<unsigned>(mach::getRegType(inst->getOperand(index)).getFirst());
  };
  unsigned laneBits = 0;
  if (modifier.empty())
    printA32Name(out, first, type.getUnits());
  else if (modifier == "low" || modifier == "high")
    printA32Name(out, modifier == "low" ? first : first + 2, 2);
  else if (modifier == "list")
    printA32List(out, type, 0, 1);
  else if (modifier == "lows" || modifier == "highs")
    printA32List(out, type, modifier == "lows" ? 0 : 1, 2);
  else if (modifier == "all")
    printA32List(out, type, 0, 1, "[]");
  else if (modifier == "all_lows" || modifier == "all_highs")
    printA32List(out, type, modifier == "all_lows" ? 0 : 1, 2, "[]");
  else if (modifier.consume_front("spaced") && llvm::to_integer(modifier, laneBits))
    printSpacedLanes(out, type, inst.getField(Field::lane), 64 / laneBits);
  else if (modifier == "lanes")
    printA32List(out, type, 0, 1, "[" + Twine(inst.getField(Field::lane)) + "]");
  else if (modifier == "move")
    printUnitMove(out, first, getSource(0));
  else if (modifier == "swap")
    printUnitSwap(out, first, getSource(1));
  else if (modifier.consume_front("lane") && llvm::to_integer(modifier, laneBits))
    out << 'd' << first / 2 << '[' << first % 2 * (32 / laneBits) + inst.getField(Field::lane)
        << ']';
  else
    llvm_unreachable("the table has an unknown modifier");
}

void neon::printRegister(raw_ostream &out, const mach::TargetInfo &target, mach::InstOp inst,
                         mach::RegType type, StringRef modifier) {
  if (modifier == "writeback")
    out << ", " << target.getRegisterName(type);
  else if (target.has(arm::Feature::a64))
    printA64Register(out, type, modifier);
  else
    printA32Register(out, inst, type, modifier);
}

void neon::printImm(raw_ostream &out, mach::InstOp, int64_t value, StringRef modifier) {
  if (modifier == "writeback")
    out << '!';
  else
    out << '#' << value;
}

/// `range` gives the least and the most bytes that the form can encode, as in `8to32`.
static void printAlignmentHint(raw_ostream &out, uint64_t alignment, StringRef range) {
  uint64_t least = 0, most = 0;
  auto [first, second] = range.split("to");
  if (!llvm::to_integer(first, least) || !llvm::to_integer(second, most))
    llvm_unreachable("the table has an unknown modifier");
  if (uint64_t bytes = llvm::MinAlign(alignment, most); bytes >= least)
    out << ':' << bytes * 8;
}

void neon::printField(raw_ostream &out, mach::InstOp inst, const mach::FieldDesc &field,
                      int32_t value, StringRef modifier) {
  auto byte = static_cast<uint64_t>(value);
  if (field.id == static_cast<unsigned>(Field::align)) {
    printAlignmentHint(out, value, modifier);
  } else if (modifier == "high") {
    out << value + 8;
  } else if (modifier == "float") {
    out << llvm::format("%.7f", expandFloatByte(value));
  } else if (modifier == "mask") {
    uint64_t mask = 0;
    for (unsigned bit = 0; bit < 8; ++bit)
      mask |= (byte >> bit & 1) * 0xff << bit * 8;
    out << llvm::format_hex(mask, 1);
  } else {
    unsigned shift = inst.getField(Field::shift);
    uint64_t below = modifier == "ones" ? llvm::maskTrailingOnes<uint64_t>(shift) : 0;
    out << llvm::format_hex(byte << shift | below, 1);
  }
}
