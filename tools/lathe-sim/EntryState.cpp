// AMDGPUUsage, "Kernel Descriptor" and "Initial Kernel Execution State".

#include "tools/lathe-sim/EntryState.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::amdhsa;

namespace lathe::sim {

/// Code that preloads arguments starts with a prologue of this size for firmware that cannot.
constexpr unsigned preloadPrologueBytes = 256;
constexpr unsigned maxUserSgprs = 16;

static unsigned fieldOf(uint32_t word, uint32_t mask) { return (word & mask) >> countr_zero(mask); }

RegisterCounts::RegisterCounts(const Chip &chip, const Kernel &kernel) {
  uint32_t rsrc1 = kernel.descriptor.compute_pgm_rsrc1;
  unsigned vectorBlocks = fieldOf(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1;
  sgprs = (fieldOf(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT) + 1) * 8;
  vgprs = agprs = vectorBlocks * 4;
  if (chip.hasUnifiedVectorFile()) {
    unsigned total = vectorBlocks * 8;
    uint32_t rsrc3 = kernel.descriptor.compute_pgm_rsrc3;
    vgprs = std::min(total, (fieldOf(rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) + 1) * 4);
    agprs = std::min(total - vgprs, 256U);
  }
}

/// A wave owns SGPRs in sixteens. From the top, they hold vcc, xnack_mask and flat_scratch (CDNA3
/// 3.1 and 3.6.2).
void RegisterCounts::checkAliases(const Wave &wave, RegisterRange range) {
  if (wave.chip().hasArchitectedScratch() || range.overlaps({reg::flatScratch, 2}))
    named = 6;
  else if (wave.group.object.allowsReplay)
    named = std::max(named, 4U);
  else if (range.overlaps({reg::vcc, 2}))
    named = std::max(named, 2U);
  if (range.first < reg::numSgprs)
    numbered = std::max(numbered, range.end());
  if (uint64_t owned = alignTo(sgprs, 16); numbered + named > owned)
    wave.fail(Rule::RegisterCount,
              formatv("{0} is among the last {1} of the wave's {2} SGPRs, which hold vcc, "
                      "xnack_mask or flat_scratch",
                      registerName(numbered - 1), named, owned));
}

void RegisterCounts::check(const Wave &wave, const Instruction &inst) {
  auto checkBank = [&](RegisterRange range, unsigned first, unsigned count, StringRef bank) {
    if (range.end() > first + count)
      wave.fail(Rule::RegisterCount,
                formatv("{0} is beyond the {1} {2} that the kernel descriptor declares",
                        registerName(range.end() - 1), count, bank));
  };
  for (RegisterRange range : concat<const RegisterRange>(inst.reads, inst.writes)) {
    if (range.first >= reg::firstAgpr)
      checkBank(range, reg::firstAgpr, agprs, "AGPRs");
    else if (range.first >= reg::firstVgpr)
      checkBank(range, reg::firstVgpr, vgprs, "VGPRs");
    else if (range.first < reg::numSgprs)
      checkBank(range, 0, sgprs, "SGPRs");
    checkAliases(wave, range);
  }
}

/// The user SGPRs before the preloaded arguments.
static SmallVector<uint32_t, maxUserSgprs> enabledUserSgprs(const Kernel &kernel,
                                                            const Launch &launch) {
  SmallVector<uint32_t, maxUserSgprs> words;
  auto add = [&](uint32_t property, std::initializer_list<uint32_t> values) {
    if (kernel.descriptor.kernel_code_properties & property)
      words.append(values);
  };
  auto addPair = [&](uint32_t property, uint64_t value) {
    add(property, {Lo_32(value), Hi_32(value)});
  };
  add(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
      {Lo_32(launch.scratchAddress), Hi_32(launch.scratchAddress) | scratchDescriptorWords[0],
       scratchDescriptorWords[1], scratchDescriptorWords[2]});
  addPair(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, launch.packetAddress);
  addPair(KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, launch.queueAddress);
  addPair(KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, launch.arguments->base);
  addPair(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 0);
  addPair(KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, launch.scratchAddress);
  add(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, {launch.scratchPerLane});
  return words;
}

Error checkDescriptor(const CodeObject &object, const Launch &launch) {
  const kernel_descriptor_t &descriptor = object.kernel.descriptor;
  unsigned preloaded = fieldOf(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
  unsigned preloadEnd =
      fieldOf(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET) + preloaded;
  if (size_t{preloadEnd} * 4 > launch.arguments->bytes.size())
    return createStringError("the kernel descriptor preloads more than the kernel's arguments");

  unsigned enabled = enabledUserSgprs(object.kernel, launch).size() + preloaded;
  unsigned declared =
      fieldOf(descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  if (enabled > declared || declared > maxUserSgprs)
    return createStringError(
        formatv("the kernel descriptor enables {0} user SGPRs and declares {1}; the limit is {2}",
                enabled, declared, maxUserSgprs));

  // A workgroup runs on the four SIMDs of one compute unit.
  RegisterCounts counts(*object.chip, object.kernel);
  bool isUnified = object.chip->hasUnifiedVectorFile();
  unsigned perWave = isUnified ? counts.vgprs + counts.agprs : counts.vgprs;
  unsigned wavesPerSimd = divideCeil(launch.blockSize(), waveSize * 4);
  if (wavesPerSimd * perWave > (isUnified ? 512 : 256))
    return createStringError(
        formatv("a block of {0} work-items with {1} vector registers does not fit a compute unit",
                launch.blockSize(), perWave));
  return Error::success();
}

static void setScalarRegisters(Wave &wave, const Launch &launch, uint32_t scratchOffset) {
  const Kernel &kernel = wave.group.object.kernel;
  unsigned next = 0;
  auto append = [&](uint32_t value) { wave.write(next++, 0, value); };
  for_each(enabledUserSgprs(kernel, launch), append);
  uint16_t preload = kernel.descriptor.kernarg_preload;
  if (size_t count = fieldOf(preload, KERNARG_PRELOAD_SPEC_LENGTH)) {
    size_t first = fieldOf(preload, KERNARG_PRELOAD_SPEC_OFFSET);
    for (size_t word = first; word < first + count; ++word)
      append(support::endian::read32le(&launch.arguments->bytes[word * 4]));
    wave.pc += preloadPrologueBytes;
  }

  uint32_t rsrc2 = kernel.descriptor.compute_pgm_rsrc2;
  next = fieldOf(rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << axis)
      append(wave.group.id[axis]);
  if (rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO)
    append((wave.index == 0 ? 1U << 31 : 0) | divideCeil(launch.blockSize(), waveSize));
  if ((rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT) && !wave.chip().hasArchitectedScratch())
    append(scratchOffset);
}

static void setWorkItemIds(Wave &wave, const Launch &launch) {
  unsigned lastAxis = fieldOf(wave.group.object.kernel.descriptor.compute_pgm_rsrc2,
                              COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  unsigned numLanes = std::min(waveSize, launch.blockSize() - wave.index * waveSize);
  wave.writePair(reg::exec, maskTrailingOnes<uint64_t>(numLanes));
  for (unsigned lane = 0; lane < numLanes; ++lane) {
    unsigned rest = wave.index * waveSize + lane;
    for (unsigned axis = 0; axis <= std::min(lastAxis, 2U); ++axis) {
      uint32_t id = rest % launch.block[axis];
      rest /= launch.block[axis];
      if (axis > 0 && wave.chip().hasPackedWorkItemIds())
        wave.vector(reg::firstVgpr)[lane] |= id << (10 * axis);
      else
        wave.write(reg::firstVgpr + axis, lane, id);
    }
  }
}

void startWave(Wave &wave, const Launch &launch, Garbage &garbage) {
  const Kernel &kernel = wave.group.object.kernel;
  RegisterCounts counts(wave.chip(), kernel);
  garbage.fill(wave.scalars.data(), sizeof(wave.scalars));
  wave.scalars[reg::scc] &= 1;
  garbage.fill(&wave.vector(reg::firstVgpr), counts.vgprs * sizeof(VectorRegister));
  garbage.fill(&wave.vector(reg::firstAgpr), counts.agprs * sizeof(VectorRegister));
  wave.undefined.reset(counts.vgprs, counts.agprs);

  wave.scratchPerLane = launch.scratchPerLane;
  wave.scratch.reset(size_t{launch.scratchPerLane} * waveSize, garbage);
  // No wave has the offset 0, so that a prologue which forgets to add it always fails.
  uint32_t scratchOffset = (wave.index + 1) * wave.scratch.size();
  wave.scratchAddress = launch.scratchAddress + scratchOffset;
  if (wave.chip().hasArchitectedScratch())
    wave.writePair(reg::flatScratch, wave.scratchAddress);

  // The rounding and denormal fields lie side by side, in the same order as in MODE.
  uint32_t rsrc1 = kernel.descriptor.compute_pgm_rsrc1;
  wave.mode.bits = (rsrc1 >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT & 0xff) |
                   fieldOf(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) << 8 |
                   fieldOf(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) << 9 |
                   fieldOf(rsrc1, COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL) << 23;

  wave.state = Wave::State::Running;
  wave.indexesVgprs = false;
  wave.trapStatus = 0;
  wave.counters.wait(0);
  wave.pc = kernel.descriptorAddress + kernel.descriptor.kernel_code_entry_byte_offset;
  setScalarRegisters(wave, launch, scratchOffset);
  setWorkItemIds(wave, launch);
}

} // namespace lathe::sim
