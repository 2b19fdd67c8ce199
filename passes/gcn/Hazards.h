// The pairs of instructions that need wait states between them.

#ifndef LATHE_PASSES_GCN_HAZARDS_H
#define LATHE_PASSES_GCN_HAZARDS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// 0 for all but matrix instructions.
int getPasses(const mach::Form &form);

/// A class of instructions. One that names no trait in `anyOf` starts from all of them.
struct InstClass {
  uint64_t anyOf = 0, noneOf = 0;
  /// Bounds on a matrix instruction's passes.
  uint8_t minPasses = 0, maxPasses = UINT8_MAX;

  bool contains(const mach::Form &form) const;
};

/// Some of the registers that an instruction uses: first its results, then others that it names.
enum class Touch : uint8_t {
  ScalarResults,
  VectorResults,
  /// A vector result of which, with the instruction's fields, only a part is written.
  PartialResult,
  /// With EXEC, for all but scalar instructions.
  Sources,
  /// Without that EXEC.
  NamedSources,
  SourcesAndResults,
  /// Operand 2 of a multiply-add is its addend, and all the others count as factors.
  Factors,
  Addend,
  FirstSource,
  LaneSelect,
  /// VCC and EXEC, if it may take `vccz` or `execz` as a source, which only inline assembly can.
  ZeroFlags,
  /// The data of a store, if it is more than 64 bits.
  WideData,
  Vcc,
  Exec,
  M0,
  M0Result,
  /// The hardware register that is read or written, and the one that is written.
  HardwareRegister,
  HardwareResult,
  /// MODE, if its bit VSKIP is written.
  SkipResult,
};

enum class Pairing : uint8_t {
  Any,
  OtherOpcode,
  /// The same opcode, on exactly the same registers.
  Chained,
  NotChained,
};

/// Where Lathe pads, though code that does not is no fault.
enum class Margin : uint8_t {
  Never,
  Always,
  /// After a buffer access whose scalar offset is a register.
  ScalarOffset,
  /// After a result that lands at bit 0.
  LowPart,
};

/// The generations that differ in hazards, which are the columns of the table.
enum class Generation : uint8_t { Gcn5, Cdna1, Cdna2, Cdna3, Cdna4 };
constexpr unsigned kNumGenerations = 5;
Generation getGeneration(const mach::TargetInfo &target);

/// A number of wait states, which may grow with the passes of the first instruction.
struct WaitStates {
  constexpr WaitStates(int fixed, bool addsPasses = false) : fixed(fixed), addsPasses(addsPasses) {}

  int after(const mach::Form &first) const;

  int fixed;
  bool addsPasses;
};

/// The hazard exists if `firstTouch` and `secondTouch` have a register in common.
struct Hazard {
  InstClass first;
  Touch firstTouch;
  InstClass second;
  Touch secondTouch;
  std::array<WaitStates, kNumGenerations> waitStates;
  Margin margin = Margin::Never;
  Pairing pairing = Pairing::Any;
  /// If it names a trait, the hazard also needs such an instruction just before the second.
  InstClass between = {};
};

/// At most 64.
llvm::ArrayRef<Hazard> getHazards();

} // namespace lathe::gcn

#endif
