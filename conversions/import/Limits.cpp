#include "conversions/import/Limits.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace lathe;

constexpr unsigned kMaxAliasChain = 256;
constexpr uint64_t kMaxDepth = 4096, kMaxTypeParts = 1 << 22;

std::optional<Refusal> lathe::findLongAliasChain(const Module &module) {
  for (const GlobalAlias &first : module.aliases()) {
    unsigned length = 0;
    for (const GlobalAlias *alias = &first; alias && alias->getAliasee();
         alias = dyn_cast<GlobalAlias>(alias->getAliasee()->stripInBoundsOffsets()))
      if (++length > kMaxAliasChain)
        return Refusal{&first, "starts a cycle of aliases, or a chain of more than 256"};
  }
  return std::nullopt;
}

/// Merges each loop into its header, the inner ones first. Side entries are ignored.
const char *lathe::checkLoopDepth(const Function &function) {
  if (function.getMaxBlockNumber() <= kMaxDepth)
    return nullptr;
  struct Node {
    const BasicBlock *block;
    /// What the search reached from this node lies before `end`.
    unsigned end, leader;
    uint64_t depth = 0;
  };
  std::vector<Node> nodes;
  std::vector<unsigned> numbers(function.getMaxBlockNumber(), UINT_MAX), path;
  for (auto at = df_begin(&function), last = df_end(&function); at != last; ++at) {
    unsigned number = numbers[at->getNumber()] = nodes.size();
    while (path.size() >= at.getPathLength()) {
      nodes[path.back()].end = number;
      path.pop_back();
    }
    path.push_back(number);
    nodes.push_back({*at, UINT_MAX, number});
  }
  for (unsigned header = nodes.size(); header-- > 0;) {
    for (SmallVector<unsigned> pending = {header}; !pending.empty();)
      for (const BasicBlock *from : predecessors(nodes[pending.pop_back_val()].block)) {
        unsigned inner = numbers[from->getNumber()];
        if (inner < header || inner >= nodes[header].end)
          continue;
        while (nodes[inner].leader != inner)
          inner = std::exchange(nodes[inner].leader, nodes[nodes[inner].leader].leader);
        uint64_t depth = inner == header ? 1 : nodes[inner].depth + 1;
        nodes[header].depth = std::max(nodes[header].depth, depth);
        if (inner != header) {
          nodes[inner].leader = header;
          pending.push_back(inner);
        }
      }
    if (nodes[header].depth > kMaxDepth)
      return "has loops that nest more than 4096 deep";
  }
  return nullptr;
}

NestingLimits::Extent NestingLimits::measure(const Type *type, uint64_t level) {
  if (type->getNumContainedTypes() == 0 || level > kMaxDepth)
    return {};
  if (auto known = types.find(type); known != types.end())
    return known->second;
  Extent extent;
  for (const Type *member : type->subtypes()) {
    Extent inner = measure(member, level + 1);
    extent = {std::max(extent.depth, inner.depth + 1), SaturatingAdd(extent.parts, inner.parts)};
  }
  return types[type] = extent;
}

const char *NestingLimits::checkComposite(const Type *type) {
  Extent extent = measure(type, 0);
  if (extent.depth > kMaxDepth)
    return "has a type that nests more than 4096 deep";
  return extent.parts > kMaxTypeParts ? "has a type of more than 2^22 fields in all" : nullptr;
}

uint64_t NestingLimits::measure(const Constant *constant, uint64_t level) {
  if (!isComposite(constant) || level > kMaxDepth)
    return 0;
  if (auto known = depths.find(constant); known != depths.end())
    return known->second;
  uint64_t depth = 0;
  for (const Value *operand : constant->operand_values())
    depth = std::max(depth, measure(cast<Constant>(operand), level + 1) + 1);
  return depths[constant] = depth;
}

const char *NestingLimits::checkComposite(const Constant *constant) {
  return measure(constant, 0) > kMaxDepth ? "has a constant that nests more than 4096 deep"
                                          : nullptr;
}
