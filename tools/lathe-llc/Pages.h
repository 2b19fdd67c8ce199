// The memory under Heap.cpp: runs of pages in one growing area, which any thread may take.

#ifndef LATHE_TOOLS_LATHE_LLC_PAGES_H
#define LATHE_TOOLS_LATHE_LLC_PAGES_H

#include <cstddef>

namespace lathe {

/// The size and the alignment of a page.
constexpr size_t kPage = 1 << 14;

/// The first free run of that length, or null.
char *takePages(size_t count);
void returnPages(char *start, size_t count);

} // namespace lathe

#endif
