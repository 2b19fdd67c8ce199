// Scalar and vector comparisons. A vector one gives zero in the lanes that are off.

#include "tools/lathe-sim/semantics/OpcodeTable.h"

using namespace llvm;

namespace lathe::sim {
namespace {

template <typename A, typename B>
struct Predicate {
  StringRef name;
  bool (*holds)(A, B);
};

/// The predicates that every type has. Vector integer instructions spell `lg` as `ne`.
template <typename A, typename B = A>
std::array<Predicate<A, B>, 6> orderings() {
  return {{
      {"lt", [](A a, B b) { return a < b; }},
      {"le", [](A a, B b) { return a <= b; }},
      {"gt", [](A a, B b) { return a > b; }},
      {"ge", [](A a, B b) { return a >= b; }},
      {"eq", [](A a, B b) { return a == b; }},
      {"lg", [](A a, B b) { return a < b || a > b; }},
  }};
}

template <typename A, typename B>
void addVector(OpcodeTable &t, Predicate<A, B> predicate, StringRef type, Flags flags = 0) {
  t.add("v_cmp_" + predicate.name + "_" + type, predicate.holds, flags);
  t.add("v_cmpx_" + predicate.name + "_" + type, predicate.holds, flags | WritesExec);
}

template <typename T>
void addIntegers(OpcodeTable &t, StringRef type) {
  for (auto [name, holds] : orderings<T>()) {
    addVector<T, T>(t, {name == "lg" ? "ne" : name, holds}, type);
    t.add("s_cmp_" + name + "_" + type, holds);
  }
  addVector<T, T>(t, {"f", [](T, T) { return false; }}, type);
  addVector<T, T>(t, {"t", [](T, T) { return true; }}, type);
}

/// The mask has two bits for NaNs, then four for the negative classes from infinity to zero, then
/// four for the positive ones from zero to infinity.
template <typename T>
bool isInClass(T value, U32 mask) {
  constexpr FloatFormat format = formatOf<T>;
  U64 bits = toBits(value), magnitude = bits & ~format.sign;
  if (format.isNan(bits))
    return mask >> (format.isSignaling(bits) ? 0 : 1) & 1;
  unsigned rank = (magnitude > 0) + (magnitude > format.fraction) + (magnitude == format.exponent);
  return mask >> (bits & format.sign ? 5 - rank : 6 + rank) & 1;
}

template <typename T>
bool isOrdered(T a, T b) {
  return a < b || a >= b;
}

template <typename T>
void addFloats(OpcodeTable &t, StringRef type) {
  const Predicate<T, T> others[] = {
      {"nlt", [](T a, T b) { return !(a < b); }},
      {"nle", [](T a, T b) { return !(a <= b); }},
      {"ngt", [](T a, T b) { return !(a > b); }},
      {"nge", [](T a, T b) { return !(a >= b); }},
      {"neq", [](T a, T b) { return a != b; }},
      {"nlg", [](T a, T b) { return !(a < b || a > b); }},
      {"o", isOrdered<T>},
      {"u", [](T a, T b) { return !isOrdered(a, b); }},
      {"f", [](T, T) { return false; }},
      {"tru", [](T, T) { return true; }},
  };
  for (Predicate<T, T> predicate : orderings<T>())
    addVector(t, predicate, type);
  for (Predicate<T, T> predicate : others)
    addVector(t, predicate, type);
  addVector<T, U32>(t, {"class", isInClass<T>}, type, KeepsDenormals);
}

} // namespace

void addCompareOpcodes(OpcodeTable &t) {
  addIntegers<I16>(t, "i16");
  addIntegers<U16>(t, "u16");
  addIntegers<I32>(t, "i32");
  addIntegers<U32>(t, "u32");
  addIntegers<I64>(t, "i64");
  addIntegers<U64>(t, "u64");
  addFloats<Half>(t, "f16");
  addFloats<float>(t, "f32");
  addFloats<double>(t, "f64");
  for (auto [name, holds] : orderings<I32, I16>())
    t.add("s_cmpk_" + name + "_i32", holds);
  for (auto [name, holds] : orderings<U32, U16>())
    t.add("s_cmpk_" + name + "_u32", holds);
}

} // namespace lathe::sim
