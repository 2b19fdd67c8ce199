#include "passes/report/Locations.h"

using namespace mlir;
using namespace lathe;

static TypeID getTagId() {
  static SelfOwningTypeID id;
  return id;
}

static OpaqueLoc asTagged(Location location) {
  auto opaque = dyn_cast<OpaqueLoc>(location);
  return opaque && opaque.getUnderlyingTypeID() == getTagId() ? opaque : nullptr;
}

Location report::addTag(Location location, unsigned tag) {
  return OpaqueLoc::get(tag, getTagId(), location);
}

std::optional<unsigned> report::getTag(Location location) {
  if (OpaqueLoc tagged = asTagged(location))
    return tagged.getUnderlyingLocation();
  return std::nullopt;
}

Location report::dropTag(Location location) {
  OpaqueLoc tagged = asTagged(location);
  return tagged ? tagged.getFallbackLocation() : location;
}

void report::dropTags(mach::FuncOp func) {
  walkBlocks(func.getBody(), [](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(dropTag(argument.getLoc()));
    for (Operation &op : *block)
      op.setLoc(dropTag(op.getLoc()));
  });
}

FileLineColLoc report::findLine(Location location, Location function) {
  auto start = function->findInstanceOf<FileLineColLoc>();
  FileLineColLoc best;
  location->walk([&](Location part) {
    auto line = dyn_cast<FileLineColLoc>(part);
    if (!line || line.getLine() == 0)
      return WalkResult::advance();
    bool isOwn = !start || line.getFilename() == start.getFilename();
    if (isOwn || !best)
      best = line;
    return isOwn ? WalkResult::interrupt() : WalkResult::advance();
  });
  return best;
}
