#include "conversions/import/Limits.h"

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
