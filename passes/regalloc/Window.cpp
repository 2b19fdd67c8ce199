#include "passes/regalloc/Window.h"

using namespace mlir;
using namespace lathe::mach;

void lathe::mach::collectWindows(const FlatCode &code, unsigned step,
                                 SmallVectorImpl<Window> &windows) {
  const FlatCode::Step &info = code.getSteps()[step];
  windows.clear();
  for (const FlatCode::Ref &def : code.getDefs(step)) {
    Window &window = windows.emplace_back();
    window.out = def.atom;
    window.units = def.units;
    window.bank = def.bank;
    window.align = def.align;
    window.limit = def.limit;
    window.fixed = code[def.atom].pin >= 0 ? code[def.atom].pin : def.fixed;
    window.earlyClobber = def.earlyClobber;
    window.isSparse = !info.op || info.isPack;
  }
  for (const FlatCode::Ref &use : code.getUses(step)) {
    if (use.parameter != kNoAtom)
      continue;
    Window &window = use.tiedTo >= 0 ? windows[use.tiedTo] : windows.emplace_back();
    window.in = use.atom;
    window.units = use.units;
    window.bank = use.bank;
    window.align = std::max<int>(window.align, use.align);
    if (window.limit == 0 || (use.limit != 0 && use.limit < window.limit))
      window.limit = use.limit;
    if (window.fixed < 0)
      window.fixed = use.fixed;
  }
}
