#include "conversions/emit/Summary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace lathe;

static void printOccupancy(raw_ostream &out, const Summary::Occupancy &occupancy) {
  out << "Occupancy: " << occupancy.waves << " of " << occupancy.maxWaves << " waves";
  ListSeparator separator(" and ");
  if (occupancy.waves < occupancy.maxWaves)
    out << "; one more needs ";
  for (const Summary::Resource &resource : occupancy.resources)
    if (resource.excess != 0)
      out << separator << resource.excess << " fewer " << resource.unit;
  out << '\n';
}

void Summary::print(raw_ostream &out, StringRef marker) const {
  auto startLine = [&]() -> raw_ostream & { return out << marker << ' '; };
  auto printCounts = [&](StringRef title, ArrayRef<Count> counts) {
    auto used = make_filter_range(counts, [](const Count &own) { return own.count != 0; });
    if (used.empty())
      return;
    startLine() << title << ": ";
    interleaveComma(used, out, [&](const Count &own) { out << own.count << ' ' << own.bank; });
    out << '\n';
  };
  printCounts("Registers", registers);
  if (occupancy)
    printOccupancy(startLine(), *occupancy);
  printCounts("Spilled units", spilled);
  if (stackBytes != 0 || hasDynamicStack)
    startLine() << "Stack: " << stackBytes << (hasDynamicStack ? " bytes or more\n" : " bytes\n");
  if (ldsBytes.value_or(0) != 0)
    startLine() << "LDS: " << ldsBytes.value_or(0) << " bytes\n";
}
