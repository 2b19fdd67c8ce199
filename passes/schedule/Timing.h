// How long a target's instructions take.

#ifndef LATHE_PASSES_SCHEDULE_TIMING_H
#define LATHE_PASSES_SCHEDULE_TIMING_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// Times are in the slots in which instructions start.
struct Timing {
  /// Until the results can be read.
  uint8_t latency = 1;
  /// For an instruction of the target's one slow pipeline, until the next such can start.
  uint8_t pipelineBusy = 0;
};

/// Added to the dialect that `#mach.target` names. Without it the tables' latencies hold.
class TimingInterface : public mlir::DialectInterface::Base<TimingInterface> {
public:
  using Base::Base;

  virtual Timing getTiming(const TargetInfo &target, const Row &row, const Form &form) const = 0;
  /// How many instructions have to stand between one that writes a register of `bank` and one that
  /// reads it as its operand `operand`.
  virtual unsigned getWaitStates(const TargetInfo &target, const Form &writer, unsigned bank,
                                 const Form &reader, unsigned operand) const {
    return 0;
  }
};

} // namespace lathe::mach

#endif
