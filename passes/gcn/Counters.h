// What the wait counters count: every guide's 4.4, and CDNA3 10.2 for flat accesses.

#ifndef LATHE_PASSES_GCN_COUNTERS_H
#define LATHE_PASSES_GCN_COUNTERS_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

enum Counter : uint8_t { kVector, kScalarAndLds, kNumCounters };
constexpr Field kCounterFields[kNumCounters] = {Field::vmcnt, Field::lgkmcnt};

/// For each counter, the most operations that may stay outstanding.
using Wait = std::array<unsigned, kNumCounters>;
constexpr unsigned kNoWait = ~0U;

enum class Order : uint8_t { Kept, Lost, LostOnBothCounters };

inline bool countsOn(const mach::Form &form, unsigned counter) {
  if (counter == kVector)
    return form.hasTrait(Trait::vmem);
  return form.hasTrait(Trait::ds) || form.hasTrait(Trait::flat) || form.hasTrait(Trait::smem) ||
         form.hasTrait(Trait::message);
}

inline Order getOrder(const mach::Form &form) {
  if (form.hasTrait(Trait::flat))
    return Order::LostOnBothCounters;
  bool isOrdered =
      form.hasTrait(Trait::vmem) || (form.hasTrait(Trait::ds) && !form.hasTrait(Trait::gds));
  return isOrdered ? Order::Kept : Order::Lost;
}

/// Each counter's highest value, which means no wait, from the form of `s_waitcnt`.
inline Wait getCounterLimits(const mach::Form &wait) {
  Wait limits;
  for (auto [limit, field] : llvm::zip(limits, kCounterFields))
    limit = wait.fields[wait.findField(field)].max;
  return limits;
}

/// What an `s_waitcnt` waits for.
inline Wait getCounts(mach::InstOp wait) {
  Wait counts = getCounterLimits(wait.getForm());
  for (auto [count, field] : llvm::zip(counts, kCounterFields)) {
    unsigned written = wait.getField(field);
    count = written == count ? kNoWait : written;
  }
  return counts;
}

/// In assembly, these bits are all that tells an atomic or volatile load or store from a plain one.
inline bool hasCacheBits(mach::InstOp inst) {
  return inst.getField(Field::sc0) != 0 || inst.getField(Field::sc1) != 0 ||
         inst.getField(Field::glc) != 0;
}

} // namespace lathe::gcn

#endif
