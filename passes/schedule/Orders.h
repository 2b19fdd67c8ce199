#ifndef LATHE_PASSES_SCHEDULE_ORDERS_H
#define LATHE_PASSES_SCHEDULE_ORDERS_H

#include "passes/schedule/Dag.h"

#include <queue>

namespace lathe::mach {

template <typename Item>
using MinHeap = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

/// The best of a few orders, by spills, then by occupancy, then by the units above `wanted`. It is
/// the input's unless another is better.
Order orderForPressure(const Dag &dag, const Limits &limits, const Pressure &wanted);

/// Starts tasks earlier than in `base` where that hides latency. Pressure rises nowhere above
/// `ceiling`.
Order orderForLatency(const Dag &dag, const Order &base, const Pressure &ceiling);

} // namespace lathe::mach

#endif
