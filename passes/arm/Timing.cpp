// The latencies of the cores that `-mcpu` can name.

#include "passes/schedule/Timing.h"
#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/neon/Neon.h"
#include "passes/arm/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;

namespace {

enum Kind : uint8_t {
  kMultiply,
  kDivide,
  kLoad,
  kVectorLoad,
  kStructureLoad,
  kVector,
  kVectorMultiply,
  kFloat,
  kFloatMultiply,
  kMultiplyAdd,
  kFloatDivide,
  kNumKinds,
};

struct Core {
  /// The names of the cores that are scheduled alike.
  StringLiteral names;
  /// The instructions that it takes to fill a cycle. A core that reorders finds its own.
  uint8_t slotsPerCycle;
  std::array<uint8_t, kNumKinds> cycles;
};

struct ArmTiming : mach::TimingInterface {
  explicit ArmTiming(Dialect *dialect) : TimingInterface(dialect) {}

  mach::Timing getTiming(const mach::TargetInfo &target, const mach::Row &row,
                         const mach::Form &form) const override;
};

} // namespace

// The first row serves all other cores.
// clang-format off
static constexpr Core kCores[] = {
  //                                        mul div ldr ld1 ld2 add mul fadd fmul fma fdiv
  {"cortex-a57",                         1, {3,  20, 4,  5,  8,  3,  5,  5,   5,   9,  17}},
  {"cortex-a72",                         1, {3,  12, 4,  5,  8,  3,  4,  4,   4,   7,  11}},
  {"cortex-a53 cortex-a55 cortex-a35",   2, {3,  12, 3,  3,  6,  2,  4,  4,   4,   8,  13}},
  {"neoverse-n1 cortex-a76 cortex-a77",  1, {2,  12, 4,  5,  7,  2,  4,  2,   3,   4,  10}},
};
// clang-format on

static const Core &findCore(StringRef cpu) {
  const Core *core = llvm::find_if(kCores, [&](const Core &core) {
    return llvm::is_contained(llvm::split(core.names, ' '), cpu);
  });
  return core == std::end(kCores) ? kCores[0] : *core;
}

/// Empty for a simple instruction of the core, or a store.
static std::optional<Kind> classify(const mach::Row &row, const mach::Form &form) {
  StringRef name = row.getMnemonic();
  auto hasAny = [&](std::initializer_list<StringRef> parts) {
    return llvm::any_of(parts, [&](StringRef part) { return name.contains(part); });
  };
  if (form.has(mach::Flag::MayStore))
    return std::nullopt;
  bool isVector = row.table == &neon::table;
  if (form.has(mach::Flag::MayLoad))
    return !isVector ? kLoad : hasAny({"ld2", "ld3", "ld4"}) ? kStructureLoad : kVectorLoad;
  bool multiplies = hasAny({"mul", "mla", "mls", "madd", "msub", "dot"});
  if (!isVector)
    return hasAny({"div"}) ? kDivide : multiplies ? std::optional(kMultiply) : std::nullopt;
  if (!name.starts_with("f") && !hasAny({"cvt"}))
    return multiplies ? kVectorMultiply : kVector;
  if (hasAny({"div", "fsqrt"}))
    return kFloatDivide;
  if (hasAny({"mov", "neg", "abs", "sel"}))
    return kVector;
  return hasAny({"mul"}) ? kFloatMultiply : multiplies ? kMultiplyAdd : kFloat;
}

mach::Timing ArmTiming::getTiming(const mach::TargetInfo &target, const mach::Row &row,
                                  const mach::Form &form) const {
  const Core &core = findCore(target.getAttr().getCpu());
  std::optional<Kind> kind = classify(row, form);
  return {static_cast<uint8_t>(core.slotsPerCycle * (kind ? core.cycles[*kind] : form.latency))};
}

void arm::registerTiming(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, a32::A32Dialect *dialect) { dialect->addInterfaces<ArmTiming>(); });
  registry.addExtension(
      +[](MLIRContext *, a64::A64Dialect *dialect) { dialect->addInterfaces<ArmTiming>(); });
}
