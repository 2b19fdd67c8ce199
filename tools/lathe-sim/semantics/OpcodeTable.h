// Every instruction that the simulator knows, by mnemonic. Each family adds its own rows.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_OPCODETABLE_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_OPCODETABLE_H

#include "tools/lathe-sim/Wave.h"
#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

#include <limits>
#include <optional>

namespace lathe::sim {

/// Read the sources, apply the opcode's function and write the results.
void executeScalar(Wave &wave, const Instruction &inst);
void executeVector(Wave &wave, const Instruction &inst);

inline void doNothing(Wave & /*wave*/, const Instruction & /*inst*/) {}

/// Describes and stores what a function returns.
template <typename T>
struct Returned {
  static void declare(Opcode &opcode) { opcode.results = {typeOf<T>}; }
  static void store(LaneValues &values, unsigned lane, T result) {
    if constexpr (std::is_same_v<T, bool>)
      values.flags |= uint64_t{result} << lane;
    else
      values.results[lane] = toBits(result);
  }
};

template <typename T>
struct Returned<Flagged<T>> {
  static void declare(Opcode &opcode) { opcode.results = {typeOf<T>, Type::Flag}; }
  static void store(LaneValues &values, unsigned lane, Flagged<T> result) {
    Returned<T>::store(values, lane, result.value);
    Returned<bool>::store(values, lane, result.flag);
  }
};

template <typename T>
struct Returned<Exact<T>> {
  static void declare(Opcode &opcode) {
    opcode.results = {typeOf<T>};
    opcode.flags |= Saturates;
  }
  static void store(LaneValues &values, unsigned lane, Exact<T> result) {
    using Limits = std::numeric_limits<T>;
    if (values.saturate)
      result = std::clamp<I128>(result.value, Limits::min(), Limits::max());
    Returned<T>::store(values, lane, static_cast<T>(result.value));
  }
};

/// A function returns nothing for operands whose result no document gives.
template <typename T>
struct Returned<std::optional<T>> {
  static void declare(Opcode &opcode) { Returned<T>::declare(opcode); }
  static void store(LaneValues &values, unsigned lane, std::optional<T> result) {
    values.isUnsettled |= !result;
    Returned<T>::store(values, lane, result.value_or(T{}));
  }
};

class OpcodeTable {
public:
  explicit OpcodeTable(const Chip &chip);

  const Opcode *find(llvm::StringRef mnemonic) const;

  /// Adds arithmetic that `function` defines for one lane. A `bool` is a lane mask in a `v_`
  /// instruction and SCC in an `s_` one.
  template <typename Function>
  Opcode &add(const llvm::Twine &mnemonic, Function function, Flags flags = 0) {
    return addFunction(mnemonic, +function, flags);
  }

  /// Adds an instruction that acts on the wave itself.
  Opcode &add(const llvm::Twine &mnemonic, Unit unit, llvm::ArrayRef<Type> results,
              llvm::ArrayRef<Type> sources, Opcode::Execute execute, Flags flags = 0);

  Opcode &addMemory(const llvm::Twine &mnemonic, Unit unit, llvm::StringRef layout, Access access,
                    Opcode::Execute execute, Flags flags = 0);

private:
  template <typename Result, typename... Sources, size_t... Indices>
  static void applyToLanes(Result (*function)(Sources...), LaneValues &values,
                           std::index_sequence<Indices...> /*indices*/) {
    values.flags = 0;
    for (unsigned lane : LanesOf{values.lanes})
      Returned<Result>::store(values, lane,
                              function(fromBits<Sources>(values.sources[Indices][lane])...));
  }

  template <typename Result, typename... Sources>
  LLVM_ATTRIBUTE_NOINLINE Opcode &addFunction(const llvm::Twine &mnemonic,
                                              Result (*function)(Sources...), Flags flags) {
    Opcode &opcode = addArithmetic(mnemonic, {typeOf<Sources>...}, flags);
    Returned<Result>::declare(opcode);
    if (opcode.has(TestsResult))
      opcode.results.push_back(Type::Flag);
    opcode.function = reinterpret_cast<void (*)()>(function);
    opcode.apply = [](void (*erased)(), LaneValues &values) {
      applyToLanes(reinterpret_cast<Result (*)(Sources...)>(erased), values,
                   std::index_sequence_for<Sources...>());
    };
    return opcode;
  }

  Opcode &addArithmetic(const llvm::Twine &mnemonic, llvm::ArrayRef<Type> sources, Flags flags);

  llvm::StringMap<Opcode> opcodes;
};

void addScalarOpcodes(OpcodeTable &table);
void addControlOpcodes(OpcodeTable &table);
void addIntegerOpcodes(OpcodeTable &table);
void addFloatOpcodes(OpcodeTable &table);
void addCompareOpcodes(OpcodeTable &table);
void addCrossLaneOpcodes(OpcodeTable &table);
void addMatrixOpcodes(OpcodeTable &table, const Chip &chip);
void addConversionOpcodes(OpcodeTable &table, const Chip &chip);
void addFlatOpcodes(OpcodeTable &table);
void addBufferOpcodes(OpcodeTable &table);
void addLdsOpcodes(OpcodeTable &table);
void addScalarMemoryOpcodes(OpcodeTable &table);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_OPCODETABLE_H
