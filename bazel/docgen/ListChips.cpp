// Prints a line for each chip: its dialect, its name and its features. The tables name features
// only, and a reader of the reference wants chips.

#include "dialects/gcn/Target.h"

using namespace lathe;

int main() {
  for (const gcn::Chip &chip : gcn::getChips()) {
    llvm::outs() << gcn::table.dialect << ' ' << chip.name;
    for (auto [bit, feature] : llvm::enumerate(gcn::table.features))
      if ((chip.features >> bit & 1) != 0)
        llvm::outs() << ' ' << feature;
    llvm::outs() << '\n';
  }
  return 0;
}
