#include "tools/lathe-sim/semantics/Accesses.h"

#include "tools/lathe-sim/semantics/FloatOrder.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace lathe::sim {
namespace {

constexpr TransferRow transferRows[] = {
    {"load_ubyte", "read_u8", {Access::Load, 1}},
    {"load_sbyte", "read_i8", {Access::Load, 1, true}},
    {"load_ushort", "read_u16", {Access::Load, 2}},
    {"load_sshort", "read_i16", {Access::Load, 2, true}},
    {"load_dword", "read_b32", {Access::Load, 4}},
    {"load_dwordx2", "read_b64", {Access::Load, 8}},
    {"load_dwordx3", "read_b96", {Access::Load, 12}},
    {"load_dwordx4", "read_b128", {Access::Load, 16}},
    {"load_ubyte_d16", "read_u8_d16", {Access::Load, 1, false, Access::LowHalf}},
    {"load_sbyte_d16", "read_i8_d16", {Access::Load, 1, true, Access::LowHalf}},
    {"load_short_d16", "read_u16_d16", {Access::Load, 2, false, Access::LowHalf}},
    {"load_ubyte_d16_hi", "read_u8_d16_hi", {Access::Load, 1, false, Access::HighHalf}},
    {"load_sbyte_d16_hi", "read_i8_d16_hi", {Access::Load, 1, true, Access::HighHalf}},
    {"load_short_d16_hi", "read_u16_d16_hi", {Access::Load, 2, false, Access::HighHalf}},
    {"store_byte", "write_b8", {Access::Store, 1}},
    {"store_short", "write_b16", {Access::Store, 2}},
    {"store_dword", "write_b32", {Access::Store, 4}},
    {"store_dwordx2", "write_b64", {Access::Store, 8}},
    {"store_dwordx3", "write_b96", {Access::Store, 12}},
    {"store_dwordx4", "write_b128", {Access::Store, 16}},
    {"store_byte_d16_hi", "write_b8_d16_hi", {Access::Store, 1, false, Access::HighHalf}},
    {"store_short_d16_hi", "write_b16_d16_hi", {Access::Store, 2, false, Access::HighHalf}},
};

/// An `AtomicRow` before its width is known.
struct Row {
  StringRef name, ldsOperation, ldsType;
  Access::Update update;
  bool hasSecondLdsOperand = false;
};

template <typename T>
bool isBelow(U64 a, U64 b) {
  return fromBits<T>(a) < fromBits<T>(b);
}

template <typename Signed>
std::array<Row, 16> integerAtomics() {
  // clang-format off
  return {{
      {"swap", "wrxchg", "b", [](U64, U64 a, U64) { return a; }},
      {"add", "add", "u", [](U64 old, U64 a, U64) { return old + a; }},
      {"sub", "sub", "u", [](U64 old, U64 a, U64) { return old - a; }},
      {"", "rsub", "u", [](U64 old, U64 a, U64) { return a - old; }},
      {"smin", "min", "i", [](U64 old, U64 a, U64) { return isBelow<Signed>(a, old) ? a : old; }},
      {"smax", "max", "i", [](U64 old, U64 a, U64) { return isBelow<Signed>(old, a) ? a : old; }},
      {"umin", "min", "u", [](U64 old, U64 a, U64) { return std::min(old, a); }},
      {"umax", "max", "u", [](U64 old, U64 a, U64) { return std::max(old, a); }},
      {"and", "and", "b", [](U64 old, U64 a, U64) { return old & a; }},
      {"or", "or", "b", [](U64 old, U64 a, U64) { return old | a; }},
      {"xor", "xor", "b", [](U64 old, U64 a, U64) { return old ^ a; }},
      {"inc", "inc", "u", [](U64 old, U64 a, U64) { return old >= a ? 0 : old + 1; }},
      {"dec", "dec", "u", [](U64 old, U64 a, U64) { return old == 0 || old > a ? a : old - 1; }},
      {"cmpswap", "", "", [](U64 old, U64 a, U64 b) { return old == b ? a : old; }},
      {"", "cmpst", "b", [](U64 old, U64 a, U64 b) { return old == a ? b : old; }, true},
      {"", "mskor", "b", [](U64 old, U64 a, U64 b) { return (old & ~a) | b; }, true},
  }};
  // clang-format on
}

template <typename T>
U64 addFloats(U64 old, U64 a, U64 /*unused*/) {
  if constexpr (std::is_same_v<T, Bfloat>)
    return toBits(toBfloat(fromBits<T>(old) + fromBits<T>(a)));
  else
    return toBits<T>(fromBits<T>(old) + fromBits<T>(a));
}

template <typename T>
U64 addPairs(U64 old, U64 a, U64 /*unused*/) {
  return addFloats<T>(old, a, 0) | addFloats<T>(old >> 16, a >> 16, 0) << 16;
}

template <typename T, bool IsMax>
U64 selectFloat(U64 old, U64 a, U64 /*unused*/) {
  return toBits(selectNumber<T, IsMax>(fromBits<T>(old), fromBits<T>(a)));
}

template <typename T>
U64 storeIfEqual(U64 old, U64 a, U64 b) {
  return fromBits<T>(old) == fromBits<T>(a) ? b : old;
}

U64 wrapAround(U64 old, U64 a, U64 b) { return old >= a ? old - a : old + b; }

/// Each word with its top bit set is stored, without that bit.
U64 exchangeMarked(U64 old, U64 a, U64 /*unused*/) {
  U64 marks = a & 0x8000000080000000, stored = (marks >> 31) * 0xffffffff;
  return (old & ~stored) | (a & stored & ~marks);
}

} // namespace

ArrayRef<TransferRow> getTransferRows() { return transferRows; }

std::vector<AtomicRow> getAtomicRows() {
  std::vector<AtomicRow> rows;
  auto add = [&](const Row &row, uint8_t bytes, Type flushed = Type::U32, StringRef suffix = "",
                 StringRef ldsSuffix = "") {
    rows.push_back({row.name.empty() ? "" : ("atomic_" + row.name + suffix).str(),
                    row.ldsOperation,
                    (row.ldsType + ldsSuffix).str(),
                    {Access::Atomic, bytes, false, Access::Whole, row.update, 0, flushed},
                    row.hasSecondLdsOperand});
  };
  for (const Row &row : integerAtomics<I32>())
    add(row, 4, Type::U32, "", "32");
  for (const Row &row : integerAtomics<I64>())
    add(row, 8, Type::U32, "_x2", "64");
  add({"", "wrap", "b32", wrapAround, true}, 4);
  add({"", "condxchg32", "b64", exchangeMarked}, 8);

  add({"add_f32", "add", "f32", addFloats<float>}, 4, Type::F32);
  add({"", "min", "f32", selectFloat<float, false>}, 4);
  add({"", "max", "f32", selectFloat<float, true>}, 4);
  add({"", "cmpst", "f32", storeIfEqual<float>, true}, 4, Type::F32);
  add({"pk_add_f16", "pk_add", "f16", addPairs<Half>}, 4, Type::F16x2);
  add({"pk_add_bf16", "pk_add", "bf16", addPairs<Bfloat>}, 4, Type::Bf16x2);
  add({"add_f64", "add", "f64", addFloats<double>}, 8);
  add({"min_f64", "min", "f64", selectFloat<double, false>}, 8);
  add({"max_f64", "max", "f64", selectFloat<double, true>}, 8);
  add({"", "cmpst", "f64", storeIfEqual<double>, true}, 8, Type::F64);
  return rows;
}

} // namespace lathe::sim
