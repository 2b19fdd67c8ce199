// Each group of rows names its source; docs/sources.md lists them. Where AMD's guides and llc 22
// differ, a row has the larger figure.

#include "passes/gcn/Hazards.h"

using namespace lathe;
using namespace lathe::gcn;

template <typename... Traits>
static constexpr uint64_t setOf(Traits... traits) {
  return ((uint64_t(1) << static_cast<unsigned>(traits)) | ...);
}

static constexpr InstClass kAny;
static constexpr InstClass kValu = {setOf(Trait::valu), setOf(Trait::mfma)};
static constexpr InstClass kValuOrMfma = {kValu.anyOf};
static constexpr InstClass kVgprValu = {kValu.anyOf, setOf(Trait::mfma, Trait::agpr_write)};
static constexpr InstClass kSalu = {setOf(Trait::salu)};
static constexpr InstClass kVmem = {setOf(Trait::vmem)};
static constexpr InstClass kMemory = {setOf(Trait::vmem, Trait::ds)};
static constexpr InstClass kValuOrMemory = {kValu.anyOf | kMemory.anyOf, kValu.noneOf};
static constexpr InstClass kDpp = {setOf(Trait::dpp)};
static constexpr InstClass kLaneAccess = {setOf(Trait::lane_access)};
static constexpr InstClass kLaneSelect = {setOf(Trait::lane_select)};
static constexpr InstClass kLaneSwap = {setOf(Trait::lane_swap)};
static constexpr InstClass kReadsM0 = {setOf(Trait::reads_m0_early)};
static constexpr InstClass kTrapReturn = {setOf(Trait::trap_return)};
static constexpr InstClass kDivFmas = {setOf(Trait::div_fmas)};
static constexpr InstClass kFmaF64 = {setOf(Trait::fma_f64)};
// LLVM gives a load to LDS the forwarding hazards of a VALU instruction.
static constexpr InstClass kValuOrDma = {setOf(Trait::valu, Trait::lds_dma), kValu.noneOf};
static constexpr InstClass kTrans = {setOf(Trait::transcendental)};
static constexpr InstClass kNotTrans = {kValuOrDma.anyOf, setOf(Trait::transcendental)};
static constexpr InstClass kPartialWrite = {setOf(Trait::partial_write, Trait::dot)};
static constexpr InstClass kDot = {setOf(Trait::dot)};
static constexpr InstClass kAgprRead = {setOf(Trait::agpr_read)};
static constexpr InstClass kAgprWrite = {setOf(Trait::agpr_write)};
static constexpr InstClass kAgprMove = {kAgprRead.anyOf | kAgprWrite.anyOf};
static constexpr InstClass kHardwareReg = {setOf(Trait::hardware_register)};
static constexpr InstClass kSetsSkip = {setOf(Trait::hardware_register, Trait::indirect)};
static constexpr InstClass kSeesSkip = {kValuOrMemory.anyOf | kHardwareReg.anyOf};
static constexpr InstClass kMfma = {setOf(Trait::mfma)};
// Matrix instructions by their inputs: f32, f64, or any narrower type.
static constexpr InstClass kMfmaF32 = {setOf(Trait::mfma_f32)};
static constexpr InstClass kMfmaF64 = {setOf(Trait::mfma_f64)};
static constexpr InstClass kMfmaF64Small = {kMfmaF64.anyOf, 0, 4, 4};
static constexpr InstClass kMfmaF64Large = {kMfmaF64.anyOf, 0, 8};
static constexpr InstClass kMfmaNotF64 = {kMfma.anyOf, kMfmaF64.anyOf};
static constexpr InstClass kMfmaNotF64Long = {kMfma.anyOf, kMfmaF64.anyOf, 8};
static constexpr InstClass kMfmaNarrow = {kMfma.anyOf, kMfmaF32.anyOf | kMfmaF64.anyOf};
static constexpr InstClass kMfmaNarrowLong = {kMfma.anyOf, kMfmaNarrow.noneOf, 4};
static constexpr InstClass kMfmaTwoPass = {kMfma.anyOf, 0, 2, 2};

/// The first instruction's passes, and `more`.
static constexpr WaitStates p(int more) { return {more, true}; }

using T = Touch;
// clang-format off
static constexpr Hazard kHazards[] = {
  // First                            Second                             900 908 90a 942 950
  // Every guide, 4.5.
  {kValu,           T::ScalarResults, kVmem,         T::Sources,           {5, 5, 5, 5, 5}},
  {kValu,           T::ScalarResults, kLaneSelect,   T::LaneSelect,        {4, 4, 4, 4, 4}},
  {kValu,           T::ScalarResults, kDivFmas,      T::Vcc,               {4, 4, 4, 4, 4}},
  {kValu,           T::ScalarResults, kDpp,          T::Exec,              {5, 5, 5, 5, 5}},
  {kValu,           T::ScalarResults, kValu,         T::ZeroFlags,         {5, 5, 5, 5, 5}},
  {kAny,            T::VectorResults, kDpp,          T::Sources,           {2, 2, 2, 2, 2}},
  {kVmem,           T::WideData,      kValuOrMfma,   T::VectorResults,     {1, 1, 1, 2, 2},
   Margin::ScalarOffset},
  {kSalu,           T::M0Result,      kReadsM0,      T::M0,                {1, 1, 1, 1, 1}},
  {kHardwareReg,    T::HardwareResult, kHardwareReg, T::HardwareRegister,  {2, 2, 2, 2, 2}},
  {kHardwareReg,    T::HardwareResult, kTrapReturn,  T::HardwareRegister,  {1, 1, 1, 1, 1}},
  // The same. llc pads neither.
  {kVmem,           T::WideData,      kMemory,       T::VectorResults,     {1, 1, 1, 1, 1},
   Margin::Always},
  {kSetsSkip,       T::SkipResult,    kSeesSkip,     T::HardwareRegister,  {2, 2, 2, 2, 2},
   Margin::Always},
  // The guides exempt a store with a scalar offset, but gfx950 does not: llvm-project#197267.
  {kVmem,           T::WideData,      kValuOrMfma,   T::VectorResults,     {0, 0, 0, 1, 1}},

  // CDNA3 and CDNA4, 4.5, and CDNA3 7.2 for a write of the other part. That a carry counts among
  // the sources is from llc.
  {kValu,           T::ScalarResults, kValu,         T::NamedSources,      {0, 0, 0, 2, 2}},
  {kValu,           T::ScalarResults, kLaneAccess,   T::Exec,              {0, 0, 0, 4, 4}},
  {kValu,           T::ScalarResults, kLaneSwap,     T::Exec,              {0, 0, 0, 0, 4}},
  {kValu,           T::VectorResults, kLaneSwap,     T::Sources,           {0, 0, 0, 0, 2}},
  {kValu,           T::VectorResults, kLaneAccess,   T::FirstSource,       {0, 0, 0, 1, 1}},
  {kTrans,          T::VectorResults, kNotTrans,     T::Sources,           {0, 0, 0, 1, 1}},
  {kPartialWrite,   T::PartialResult, kValuOrDma,    T::SourcesAndResults, {0, 0, 0, 1, 1},
   Margin::LowPart},
  {kPartialWrite,   T::PartialResult, kMfma,         T::VectorResults,     {0, 0, 0, 1, 1},
   Margin::LowPart},

  // From here to llc's own rows: CDNA1 table 29, CDNA2 table 26, CDNA3 table 37, CDNA4 table 38.
  {kValu,           T::ScalarResults, kMfma,         T::Exec,              {0, 4, 4, 4, 4}},
  {kValu,           T::ScalarResults, kAgprWrite,    T::Exec,              {0, 4, 0, 0, 0}},
  {kVgprValu,       T::VectorResults, kMfma,         T::Sources,           {0, 2, 2, 2, 2}},
  {kValu,           T::VectorResults, kAgprWrite,    T::Sources,           {0, 2, 0, 0, 0}},
  {kDot,            T::VectorResults, kAny,          T::SourcesAndResults, {0, 0, 3, 3, 3},
   {}, Pairing::OtherOpcode},
  {kDot,            T::VectorResults, kDot,          T::Factors,           {0, 0, 3, 3, 3}},
  {kAgprWrite,      T::VectorResults, kMfma,         T::Factors,           {0, 3, 2, 2, 2}},
  {kAgprWrite,      T::VectorResults, kMfma,         T::Addend,            {0, 1, 2, 2, 2}},
  {kAgprWrite,      T::VectorResults, kAgprRead,     T::Sources,           {0, 3, 0, 0, 0}},

  // Any use of a matrix result, other than as the next accumulator.
  {kMfmaF32,        T::VectorResults, kValuOrMemory, T::SourcesAndResults, {0, p(-1), p(3), p(2), p(2)}},
  {kMfmaNarrow,     T::VectorResults, kValuOrMemory, T::SourcesAndResults, {0, p(-1), p(3), p(3), p(3)}},
  {kMfma,           T::VectorResults, kValuOrMemory, T::Sources,           {0, p(2), 0,    0,    0}},
  {kMfmaNarrowLong, T::VectorResults, kValuOrMemory, T::SourcesAndResults, {0, 0,    0,    0,    p(4)}},
  {kMfmaF64Small,   T::VectorResults, kValuOrMemory, T::SourcesAndResults, {0, 0,    6,    6,    6}},
  {kMfmaF64Large,   T::VectorResults, kValuOrMemory, T::SourcesAndResults, {0, 0,    11,   11,   11}},
  {kMfmaF64Large,   T::VectorResults, kValu,         T::SourcesAndResults, {0, 0,    0,    0,    19}},
  {kMfmaF64Small,   T::VectorResults, kMemory,       T::Sources,           {0, 0,    9,    9,    9}},
  {kMfmaF64Large,   T::VectorResults, kMemory,       T::Sources,           {0, 0,    18,   18,   18}},
  {kMfmaF32,        T::VectorResults, kMfma,         T::Factors,           {0, 4,    p(3), p(2), p(2)}},
  {kMfmaNarrow,     T::VectorResults, kMfma,         T::Factors,           {0, 4,    p(3), p(3), p(3)}},
  {kMfmaNarrowLong, T::VectorResults, kMfma,         T::Factors,           {0, 0,    0,    0,    p(4)}},
  {kMfmaF64Small,   T::VectorResults, kMfma,         T::Factors,           {0, 0,    6,    6,    6}},
  {kMfmaF64Large,   T::VectorResults, kMfma,         T::Factors,           {0, 0,    11,   11,   19}},

  // The accumulator is read late. On gfx90a the first two rows are llc's, and the guide's is more.
  {kMfmaF32,        T::Addend,        kValuOrMemory, T::VectorResults,     {0, p(-3), p(-1), 0,     0}},
  {kMfmaNarrow,     T::Addend,        kValuOrMemory, T::VectorResults,     {0, p(-3), p(-1), p(-1), p(-1)}},
  {kMfmaNotF64Long, T::Addend,        kValu,         T::VectorResults,     {0, 0,     p(3),  0,     0},
   Margin::Always},

  // A result as the next accumulator. A chain is of one opcode: llvm-project#218363.
  {kMfmaTwoPass,    T::VectorResults, kMfma,         T::Addend,            {0, 0, 0,    2,    2},
   {}, Pairing::Chained},
  {kMfmaF64Small,   T::VectorResults, kMfma,         T::Addend,            {0, 0, 4,    4,    4}},
  {kMfmaF32,        T::VectorResults, kMfma,         T::Addend,            {0, 2, p(0), p(0), p(0)},
   {}, Pairing::NotChained},
  {kMfmaNarrow,     T::VectorResults, kMfma,         T::Addend,            {0, 2, p(0), p(1), p(2)},
   {}, Pairing::NotChained},
  {kMfmaNotF64,     T::VectorResults, kMfmaF64,      T::Addend,            {0, 0, p(1), 0,    0}},
  {kMfmaF64Large,   T::VectorResults, kMfma,         T::Addend,            {0, 0, 9,    9,    17},
   {}, Pairing::NotChained},

  // In no guide: llc pads these.
  {kAgprWrite,      T::VectorResults, kAgprWrite,    T::VectorResults,     {0, 3, 0, 0, 0}},
  {kAgprRead,       T::VectorResults, kMemory,       T::Sources,           {0, 2, 0, 0, 0}},
  {kValu,           T::VectorResults, kMemory,       T::Sources,           {0, 2, 0, 0, 0},
   {}, Pairing::Any, kAgprMove},
  {kValu,           T::VectorResults, kMemory,       T::Sources,           {0, 0, 2, 0, 0},
   {}, Pairing::Any, kMfmaF64},
  // This pair need share no register, so the row names one that both have.
  {kMfmaF64,        T::Exec,          kFmaF64,       T::Exec,              {0, 0, 2, 2, 2}},
};
// clang-format on
static_assert(std::size(kHazards) <= 64);

llvm::ArrayRef<Hazard> gcn::getHazards() { return kHazards; }

int gcn::getPasses(const mach::Form &form) {
  return form.hasTrait(Trait::mfma) ? form.latency - 4 : 0;
}

bool InstClass::contains(const mach::Form &form) const {
  int passes = getPasses(form);
  return (anyOf == 0 || (form.traits & anyOf) != 0) && (form.traits & noneOf) == 0 &&
         passes >= minPasses && passes <= maxPasses;
}

int WaitStates::after(const mach::Form &first) const {
  return fixed + (addsPasses ? getPasses(first) : 0);
}

Generation gcn::getGeneration(const mach::TargetInfo &target) {
  if (target.has(Feature::mfma_cdna4))
    return Generation::Cdna4;
  if (target.has(Feature::forwarding_hazards))
    return Generation::Cdna3;
  if (target.has(Feature::unified_register_file))
    return Generation::Cdna2;
  return target.has(Feature::mfma) ? Generation::Cdna1 : Generation::Gcn5;
}
