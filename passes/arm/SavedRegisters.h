// The part of a prologue and an epilogue in which the two ISAs differ.

#ifndef LATHE_PASSES_ARM_SAVEDREGISTERS_H
#define LATHE_PASSES_ARM_SAVEDREGISTERS_H

#include "dialects/arm/Frame.h"
#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// For the core and the vector bank, a bit for each unit.
using UnitSets = std::array<uint64_t, 2>;

/// Builds at the builder's insertion point, with an UnwindNote on each instruction that needs one.
class SavedRegisters {
public:
  /// Saves those of `written` that belong to the caller. If `makesCalls`, the function's callees
  /// write all that theirs may.
  static std::unique_ptr<SavedRegisters> create(mach::InstBuilder &builder,
                                                const TargetInfo &target, const FrameInfo &info,
                                                UnitSets written, bool makesCalls);
  virtual ~SavedRegisters() = default;

  /// With the function's `pushedBytes`.
  virtual uint64_t getBytes() const = 0;
  bool overlaps(mach::RegType reg) const;
  virtual void buildSaves() = 0;
  /// Points the frame pointer at the record among the saved registers, right after the saves.
  virtual void buildLink() = 0;
  /// If `mayReturn`, the last of these may also return; the result says whether it does.
  virtual bool buildRestores(bool mayReturn) = 0;
  /// Pushes a second frame record, and points the frame pointer at that.
  virtual void buildRecord() = 0;

protected:
  explicit SavedRegisters(const TargetInfo &target) : target(target) {}
  virtual UnitSets getUnits() const = 0;

  const TargetInfo &target;
};

/// Adds to the note of the op before the insertion point.
inline void annotateLast(mach::InstBuilder &builder, const UnwindNote &note) {
  note.attachTo(&*std::prev(builder.getInsertionPoint()));
}

/// Moves the stack pointer down by `bytes`, or up if that is negative.
void growStack(mach::InstBuilder &builder, const TargetInfo &target, int64_t bytes);

} // namespace lathe::arm

#endif
