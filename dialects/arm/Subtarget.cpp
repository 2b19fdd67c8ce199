// LLVM's target parser knows what each CPU has. The tables here say what its names mean to Lathe;
// names that they lack change no code that Lathe writes.

#include "dialects/arm/Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace lathe;
using namespace lathe::arm;
using F = Feature;

template <typename... Features>
static constexpr uint64_t maskOf(Features... features) {
  return (uint64_t(0) | ... | (uint64_t(1) << static_cast<unsigned>(features)));
}

namespace {
/// `+name` gives the features `gives`, and `-name` takes away `takes`.
struct Switch {
  StringLiteral name;
  uint64_t gives, takes;
};

struct Prerequisite {
  Feature feature, needs;
};
} // namespace

static constexpr Switch simple(StringLiteral name, Feature feature) {
  return {name, maskOf(feature), maskOf(feature)};
}

constexpr Switch kSwitches[] = {
    simple("neon", F::neon),
    simple("d32", F::d32),
    simple("fp16", F::fp16),
    simple("fullfp16", F::fullfp16),
    simple("fp16fml", F::fp16fml),
    simple("bf16", F::bf16),
    simple("rdm", F::rdm),
    simple("dotprod", F::dotprod),
    simple("i8mm", F::i8mm),
    simple("aes", F::aes),
    simple("sha2", F::sha2),
    simple("sha3", F::sha3),
    simple("sm4", F::sm4),
    simple("complxnum", F::complxnum),
    simple("fptoint", F::fptoint),
    simple("crc", F::crc),
    simple("lse", F::lse),
    simple("hwdiv-arm", F::hwdiv_arm),
    simple("vfp3d16", F::vfp3),
    simple("vfp4d16", F::vfp4),
    simple("fp-armv8d16", F::fp_armv8),
    {"crypto", maskOf(F::aes, F::sha2), maskOf(F::aes, F::sha2)},
    {"sve", maskOf(F::fullfp16), 0},
    {"sve2", maskOf(F::fullfp16), 0},
    {"vfp3", maskOf(F::d32), 0},
    {"vfp4", maskOf(F::vfp4, F::d32), 0},
    {"fp-armv8", maskOf(F::fp_armv8, F::d32), 0},
    {"vfp2", 0, maskOf(F::vfp3)},
    {"vfp2sp", 0, maskOf(F::vfp3)},
    {"fp64", 0, maskOf(F::vfp3)},
    {"fpregs", 0, maskOf(F::vfp3)},
};

/// What Armv8.N adds to the level before it, by N.
constexpr uint64_t kLevels[] = {maskOf(F::hwdiv_arm),
                                maskOf(F::crc, F::rdm, F::lse),
                                maskOf(),
                                maskOf(F::complxnum),
                                maskOf(F::dotprod),
                                maskOf(F::fptoint),
                                maskOf(F::bf16, F::i8mm)};

/// A feature comes before those that it needs.
constexpr Prerequisite kPrerequisites[] = {
    {F::sm4, F::neon},      {F::complxnum, F::neon},   {F::fptoint, F::fp_armv8},
    {F::sha3, F::sha2},     {F::sha2, F::neon},        {F::aes, F::neon},
    {F::i8mm, F::neon},     {F::dotprod, F::neon},     {F::rdm, F::neon},
    {F::bf16, F::neon},     {F::fp16fml, F::fullfp16}, {F::fullfp16, F::fp_armv8},
    {F::fp_armv8, F::vfp4}, {F::vfp4, F::fp16},        {F::fp16, F::vfp3},
    {F::neon, F::d32},      {F::d32, F::vfp3},
};

static void give(Subtarget &subtarget, uint64_t features) {
  subtarget.features |= features;
  for (auto [feature, needs] : kPrerequisites)
    if (subtarget.has(feature))
      subtarget.features |= maskOf(needs);
}

static void take(Subtarget &subtarget, uint64_t features) {
  subtarget.features &= ~features;
  for (auto [feature, needs] : reverse(kPrerequisites))
    if (!subtarget.has(needs))
      subtarget.features &= ~maskOf(feature);
}

/// Takes an architecture such as `v8.2a`, `v9a` or `armv8.2-a`, and ignores any other name.
static void giveLevel(Subtarget &subtarget, StringRef name) {
  bool isWhole = name.consume_front("arm") && subtarget.has(F::a32);
  unsigned major = 0, minor = 0;
  if (!name.consume_front("v") || name.consumeInteger(10, major) || major < 8 ||
      (name.consume_front(".") && name.consumeInteger(10, minor)) ||
      !is_contained({"", "a", "-a"}, name))
    return;
  // Armv9.0 includes Armv8.5.
  for (uint64_t features : ArrayRef(kLevels).take_front(minor + 1 + (major > 8 ? 5 : 0)))
    give(subtarget, features);
  if (isWhole)
    give(subtarget, maskOf(F::fp_armv8, F::crc, F::aes, F::sha2));
}

static void apply(Subtarget &subtarget, StringRef name) {
  bool enable = !name.consume_front("-");
  name.consume_front("+");
  if (unsigned number = 0; (name.consume_front("reserve-x") || name.consume_front("reserve-r")) &&
                           !name.getAsInteger(10, number) && number < 32) {
    subtarget.reservedGprs &= ~(1U << number);
    subtarget.reservedGprs |= unsigned(enable) << number;
    return;
  }
  if (name == "fp-armv8" && !enable && subtarget.has(F::a64))
    return take(subtarget, maskOf(F::vfp3));
  for (const Switch &entry : kSwitches)
    if (entry.name == name)
      return enable ? give(subtarget, entry.gives) : take(subtarget, entry.takes);
  if (enable)
    giveLevel(subtarget, name);
}

static bool isArmv7OrLater(ARM::ArchKind arch) {
  StringRef name = ARM::getArchName(arch);
  return ARM::parseArchVersion(name) >= 7 && ARM::parseArchProfile(name) == ARM::ProfileKind::A;
}

static bool applyA32Cpu(Subtarget &subtarget, StringRef cpu, ARM::ArchKind arch) {
  if (cpu.empty() || cpu == "generic") {
    give(subtarget, maskOf(F::neon));
    giveLevel(subtarget, ARM::getArchName(arch));
    return true;
  }
  arch = ARM::parseCPUArch(cpu);
  if (arch == ARM::ArchKind::INVALID || !isArmv7OrLater(arch))
    return false;
  giveLevel(subtarget, ARM::getArchName(arch));
  std::vector<StringRef> names;
  ARM::getFPUFeatures(ARM::getDefaultFPU(cpu, arch), names);
  ARM::getExtensionFeatures(ARM::getDefaultExtensions(cpu, arch), names);
  for (StringRef name : names)
    if (name.starts_with("+"))
      apply(subtarget, name);
  return true;
}

static bool applyA64Cpu(Subtarget &subtarget, StringRef cpu) {
  give(subtarget, maskOf(F::neon, F::fp_armv8, F::hwdiv_arm));
  if (cpu.empty() || cpu == "generic")
    return true;
  std::optional<AArch64::CpuInfo> info = AArch64::parseCpu(cpu);
  if (!info)
    return false;
  AArch64::ExtensionSet extensions;
  extensions.addCPUDefaults(*info);
  std::vector<StringRef> names;
  extensions.toLLVMFeatureList(names);
  for (StringRef name : names)
    apply(subtarget, name);
  return true;
}

std::optional<bool> arm::findSwitch(StringRef features, StringRef name) {
  std::optional<bool> isOn;
  for (StringRef feature : split(features, ','))
    if (bool isOff = feature.consume_front("-"); feature.ltrim('+') == name)
      isOn = !isOff;
  return isOn;
}

std::optional<Subtarget> Subtarget::get(Feature isa, mach::TargetAttr attr,
                                        function_ref<mlir::InFlightDiagnostic()> emitError) {
  Triple triple(Triple::normalize(attr.getTriple()));
  ARM::ArchKind arch = ARM::parseArch(triple.getArchName());
  bool isA32 = (triple.isARM() || triple.isThumb()) && triple.isLittleEndian() &&
               (triple.getSubArch() == Triple::NoSubArch || isArmv7OrLater(arch));
  if (isa == F::a32 ? !isA32 : triple.getArch() != Triple::aarch64) {
    emitError() << "'" << attr.getTriple() << "' is not little-endian "
                << (isa == F::a32 ? "ARMv7-A or later" : "AArch64");
    return std::nullopt;
  }

  Subtarget subtarget;
  subtarget.features = maskOf(isa);
  if (isa == F::a32 ? !applyA32Cpu(subtarget, attr.getCpu(), arch)
                    : !applyA64Cpu(subtarget, attr.getCpu())) {
    emitError() << "unknown or unsupported CPU '" << attr.getCpu() << "' for " << attr.getTriple();
    return std::nullopt;
  }
  StringRef features = attr.getFeatures();
  for (StringRef name : {"soft-float", "execute-only"}) {
    if (findSwitch(features, name) == true) {
      emitError() << "the feature '+" << name << "' is not supported";
      return std::nullopt;
    }
  }
  for (StringRef name : split(features, ','))
    apply(subtarget, name);
  subtarget.strictAlignment = findSwitch(features, "strict-align") == true;
  subtarget.longCalls = findSwitch(features, "long-calls") == true;
  subtarget.isThumb = findSwitch(features, "thumb-mode").value_or(triple.isThumb());
  if (isa == F::a32) {
    take(subtarget, maskOf(F::lse));
    subtarget.hardFloat =
        attr.getFloatAbi().empty() ? triple.isHardFloatABI() : attr.getFloatAbi() == "hard";
  }
  subtarget.positionIndependent = attr.getRelocationModel() == "pic";
  return subtarget;
}
