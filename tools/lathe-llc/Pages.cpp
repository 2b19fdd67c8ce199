// Pages are never given back to the system, which would only have to clear them again.

#include "tools/lathe-llc/Pages.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/Alignment.h"

#include <algorithm>
#include <mutex>
#include <sys/mman.h>

using namespace lathe;

constexpr size_t kHugePage = 1 << 21, kMaxPages = (size_t(1) << 38) / kPage, kWordBits = 64;

static std::mutex mutex;
static size_t numMapped;
/// A bit for each page that is taken.
static uint64_t taken[(kMaxPages / kWordBits) + 1];
/// For each N, no run of 2^N free pages starts before this one.
static size_t firstFree[kWordBits];

/// Far above a static program, and far below what the system maps. Reserving the whole area would
/// break under a limit on address space.
static char *getArea() {
  return reinterpret_cast<char *>(uintptr_t(1) << 33); // NOLINT(performance-no-int-to-ptr)
}

/// The first page from `page` on that is taken, or free. It is at least `end` if there is none.
static size_t findPage(bool isTaken, size_t page, size_t end) {
  for (; page < end; page = (page | (kWordBits - 1)) + 1)
    if (uint64_t word = (taken[page / kWordBits] ^ (isTaken ? 0 : ~0ULL)) >> page % kWordBits)
      return page + llvm::countr_zero(word);
  return end;
}

static void flip(size_t first, size_t count) {
  for (size_t page = first; page < first + count; ++page)
    taken[page / kWordBits] ^= uint64_t(1) << page % kWordBits;
}

static bool mapUpTo(size_t end) {
  size_t bytes = llvm::alignTo((end - numMapped) * kPage, 4 * kHugePage);
  char *start = getArea() + (numMapped * kPage);
  if (end > kMaxPages || mmap(start, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != start)
    return false;
  madvise(start, bytes, MADV_HUGEPAGE);
  numMapped += bytes / kPage;
  return true;
}

char *lathe::takePages(size_t count) {
  if (count > kMaxPages)
    return nullptr;
  std::scoped_lock lock(mutex);
  unsigned order = llvm::Log2_64(count);
  size_t first = firstFree[order], firstOfOrder = kMaxPages;
  while (true) {
    first = findPage(/*isTaken=*/false, first, numMapped);
    size_t end = findPage(/*isTaken=*/true, first, std::min(first + count, numMapped));
    if (end >= numMapped || (end - first) >> order != 0)
      firstOfOrder = std::min(firstOfOrder, first);
    if (end >= numMapped || end - first >= count)
      break;
    first = end;
  }
  firstFree[order] = firstOfOrder;
  if (first + count > numMapped && !mapUpTo(first + count))
    return nullptr;
  flip(first, count);
  return getArea() + (first * kPage);
}

void lathe::returnPages(char *start, size_t count) {
  std::scoped_lock lock(mutex);
  size_t first = (start - getArea()) / kPage;
  flip(first, count);
  for (unsigned order = 0; kMaxPages >> order != 0; ++order)
    firstFree[order] =
        std::min(firstFree[order], first + 1 - std::min(first + 1, size_t(1) << order));
}
