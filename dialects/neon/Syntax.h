// What the modifiers in the neon table's assembly text mean. The printers of both ISAs call these.

#ifndef LATHE_DIALECTS_NEON_SYNTAX_H
#define LATHE_DIALECTS_NEON_SYNTAX_H

#include "dialects/neon/Neon.h"

namespace lathe::neon {

/// Prints a register of the vector bank, or a core register with the modifier `writeback`.
///
/// | AArch64 |            | ARMv7         |                                              |
/// |---------|------------|---------------|----------------------------------------------|
/// | s       | s1         | none          | s1, d1 or q1; d16[1] for a unit with no name |
/// | .4s     | v1.4s      | low, high     | The halves of a Q register                   |
/// | list.s  | {v1.s, ..} | lane16        | d1[3]: the field `lane` within a unit        |
/// |         |            | list          | {d0, d1, d2, d3}                             |
/// |         |            | lows, highs   | {d0, d2} and {d1, d3}                        |
/// |         |            | all, lanes    | {d0[], ..} and {d0[lane], ..}                |
/// |         |            | all_lows, ... | {d0[], d2[]} and {d1[], d3[]}                |
/// |         |            | spaced16      | {d1[3], d3[3]} for `lane` 7 of Q registers   |
/// |         |            | move, swap    | All the instructions of a `b32` move or swap |
/// |         |            | writeback     | , r1                                         |
void printRegister(llvm::raw_ostream &out, const mach::TargetInfo &target, mach::InstOp inst,
                   mach::RegType type, llvm::StringRef modifier);

/// Prints `#value`, or `!` with the modifier `writeback`.
void printImm(llvm::raw_ostream &out, mach::InstOp inst, int64_t value, llvm::StringRef modifier);

/// Prints the constant that a `byte` stands for (`shifted`, `ones`, `mask`, `float`), the offset
/// of a Q register's `high` half, or the hint that an `align` allows.
void printField(llvm::raw_ostream &out, mach::InstOp inst, const mach::FieldDesc &field,
                int32_t value, llvm::StringRef modifier);

} // namespace lathe::neon

#endif
