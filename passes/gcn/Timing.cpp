// The latencies of each generation of chips, and their hazards as the scheduler sees them.

#include "passes/schedule/Timing.h"
#include "passes/gcn/Hazards.h"
#include "passes/gcn/Passes.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

namespace {

/// The vector instructions with one of `parts` in their names.
struct SlowKind {
  std::array<StringRef, 4> parts;
  std::array<uint8_t, kNumGenerations> latency;
};

struct GcnTiming : mach::TimingInterface {
  explicit GcnTiming(Dialect *dialect) : TimingInterface(dialect) {}

  mach::Timing getTiming(const mach::TargetInfo &target, const mach::Row &row,
                         const mach::Form &form) const override;
  unsigned getWaitStates(const mach::TargetInfo &target, const mach::Form &writer, unsigned bank,
                         const mach::Form &reader, unsigned operand) const override;
};

} // namespace

// The first row that matches holds. A full-rate instruction takes 1.
// clang-format off
static constexpr SlowKind kSlowKinds[] = {
  //                                               900 908 90a 942 950
  {{"rcp_f64", "rsq_f64", "sqrt_f64"},             {16, 16, 4,  4,  4}},
  {{"div_scale", "div_fmas"},                      {16, 16, 1,  1,  1}},
  {{"cvt_f64", "32_f64"},                          {4,  4,  1,  1,  1}},
  {{"_f64"},                                       {8,  8,  1,  1,  1}},
  {{"mul_lo_u32", "mul_hi_", "mad_u64", "mad_i64"}, {4,  4,  1,  1,  1}},
  {{"cvt_f32_", "32_f32", "cvt_f16_"},             {4,  4,  4,  4,  4}},
  {{"_b64", "_i64", "_u64"},                       {2,  2,  1,  1,  1}},
};
// clang-format on
static constexpr uint8_t kTranscendentalLatency = 4;

mach::Timing GcnTiming::getTiming(const mach::TargetInfo &target, const mach::Row &row,
                                  const mach::Form &form) const {
  if (form.hasTrait(Trait::mfma))
    return {form.latency, static_cast<uint8_t>(getPasses(form))};
  if (!form.hasTrait(Trait::valu))
    return {form.latency};
  auto isInName = [&](StringRef part) { return !part.empty() && row.name.contains(part); };
  for (const SlowKind &kind : kSlowKinds)
    if (llvm::any_of(kind.parts, isInName))
      return {kind.latency[static_cast<unsigned>(getGeneration(target))]};
  return {form.hasTrait(Trait::transcendental) ? kTranscendentalLatency : form.latency};
}

static bool isRead(Touch touch, const mach::Form &reader, unsigned operand) {
  switch (touch) {
  case Touch::Sources:
  case Touch::NamedSources:
  case Touch::SourcesAndResults:
    return true;
  case Touch::Factors:
    return operand != 2;
  case Touch::Addend:
    return operand == 2;
  case Touch::FirstSource:
    return operand == 0;
  case Touch::LaneSelect:
    return operand == 1;
  case Touch::Vcc:
    return operand < reader.operands.size() &&
           reader.operands[operand].fixed == static_cast<int>(kVcc);
  default:
    return false;
  }
}

unsigned GcnTiming::getWaitStates(const mach::TargetInfo &target, const mach::Form &writer,
                                  unsigned bank, const mach::Form &reader, unsigned operand) const {
  if (bank > Bank::agpr)
    return 0;
  Touch written = bank == Bank::sgpr ? Touch::ScalarResults : Touch::VectorResults;
  auto column = static_cast<unsigned>(getGeneration(target));
  // An instruction that reads its like is taken to accumulate in place.
  Pairing excluded = &writer == &reader ? Pairing::NotChained : Pairing::Chained;
  int most = 0;
  for (const Hazard &hazard : getHazards())
    if (hazard.firstTouch == written && hazard.between.anyOf == 0 && hazard.pairing != excluded &&
        (hazard.pairing != Pairing::OtherOpcode || &writer != &reader) &&
        hazard.first.contains(writer) && hazard.second.contains(reader) &&
        isRead(hazard.secondTouch, reader, operand))
      most = std::max(most, hazard.waitStates[column].after(writer));
  return most;
}

void gcn::registerTiming(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, GcnDialect *dialect) { dialect->addInterfaces<GcnTiming>(); });
}
