#include "tools/lathe-sim/Launch.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lathe::sim {
namespace {

/// What a kernel that recurses or calls through pointers gets beyond its fixed frame.
constexpr uint32_t dynamicStackBytes = 16 << 10;
/// The hardware's limit: 8191 KiB for a wave.
constexpr uint32_t maxScratchPerLane = 8191 * 1024 / waveSize;
/// That many take minutes even if they end at once, so more are a mistake.
constexpr uint64_t maxWaves = 1 << 24;

/// An HSA kernel dispatch packet.
struct DispatchPacket {
  uint16_t header;
  uint16_t dimensions;
  std::array<uint16_t, 3> blockSize;
  uint16_t reserved;
  Dim3 gridSize;
  uint32_t scratchPerLane;
  uint32_t ldsBytes;
  uint64_t descriptor;
  uint64_t arguments;
  std::array<uint64_t, 2> reservedAndSignal;
};
static_assert(sizeof(DispatchPacket) == 64);

/// The part of `amd_queue_t` that compiled code reads.
struct Queue {
  std::array<uint32_t, 16> unused;
  uint32_t sharedApertureHigh;
  uint32_t privateApertureHigh;
};

template <typename T>
std::vector<uint8_t> bytesOf(const T &value) {
  const auto *first = reinterpret_cast<const uint8_t *>(&value);
  return {first, first + sizeof(T)};
}

/// Accepts the signed and the unsigned range.
std::optional<uint64_t> parseInteger(StringRef text, unsigned bits) {
  unsigned radix = text.contains_insensitive('x') ? 0 : 10;
  if (uint64_t value = 0; !text.getAsInteger(radix, value) && isUIntN(bits, value))
    return value;
  if (int64_t value = 0; !text.getAsInteger(radix, value) && isIntN(bits, value))
    return value;
  return std::nullopt;
}

class LaunchBuilder {
public:
  LaunchBuilder(const CodeObject &object, const LaunchRequest &request, Memory &memory)
      : chip(*object.chip), kernel(object.kernel), request(request), memory(memory),
        ldsBytes(uint64_t{kernel.descriptor.group_segment_fixed_size} + request.dynamicLdsBytes) {}

  Expected<Launch> build();

private:
  Error checkShape() const;
  Error passArguments();
  Error pass(const Parameter &parameter, StringRef spec);
  Error passFile(const Parameter &parameter, StringRef path);
  uint64_t hiddenValue(StringRef kind) const;
  uint16_t numDimensions() const;

  void store(const Parameter &parameter, uint64_t value) {
    std::memcpy(launch.arguments->bytes.data() + parameter.offset, &value,
                std::min<size_t>(parameter.size, sizeof(value)));
  }

  const Chip &chip;
  const Kernel &kernel;
  const LaunchRequest &request;
  Memory &memory;
  uint64_t ldsBytes;
  Launch launch;
};

Error LaunchBuilder::checkShape() const {
  uint64_t size = 1;
  for (auto [groups, items] : zip(request.grid, request.block)) {
    if (!isUInt<32>(uint64_t{groups} * items))
      return createStringError("the grid has 2^32 or more work-items along one axis");
    size = SaturatingMultiply<uint64_t>(size, items);
  }
  if (size > kernel.maxBlockSize)
    return createStringError(
        formatv("the block has {0} work-items; the kernel allows {1}", size, kernel.maxBlockSize));
  if (const auto &block = kernel.requiredBlock; block && *block != request.block)
    return createStringError(
        formatv("the kernel requires --block {0},{1},{2}", (*block)[0], (*block)[1], (*block)[2]));
  uint64_t waves = divideCeil(size, waveSize);
  for (uint64_t groups : request.grid)
    waves = SaturatingMultiply(waves, groups);
  if (waves > maxWaves)
    return createStringError(formatv("the grid has more than {0} waves", maxWaves));
  return Error::success();
}

uint16_t LaunchBuilder::numDimensions() const {
  uint16_t count = 3;
  while (count > 1 && request.grid[count - 1] == 1 && request.block[count - 1] == 1)
    --count;
  return count;
}

uint64_t LaunchBuilder::hiddenValue(StringRef kind) const {
  size_t axis = StringRef("xyz").find(kind.back());
  if (kind.starts_with("hidden_block_count_"))
    return request.grid[axis];
  if (kind.starts_with("hidden_group_size_"))
    return request.block[axis];
  // Offsets and remainders are zero. So are the pointers to services such as printf, whose use is
  // then an access out of bounds.
  return StringSwitch<uint64_t>(kind)
      .Case("hidden_grid_dims", numDimensions())
      .Case("hidden_dynamic_lds_size", ldsBytes - kernel.descriptor.group_segment_fixed_size)
      .Case("hidden_shared_base", sharedAperture >> 32)
      .Case("hidden_private_base", privateAperture >> 32)
      .Case("hidden_queue_ptr", launch.queueAddress)
      .Default(0);
}

Error LaunchBuilder::passFile(const Parameter &parameter, StringRef path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  ArrayRef<uint8_t> bytes = arrayRefFromStringRef((*file)->getBuffer());
  if (parameter.kind == "by_value") {
    if (bytes.size() != parameter.size)
      return createStringError(formatv("the kernel takes {0} bytes by value; the file has {1}",
                                       parameter.size, bytes.size()));
    copy(bytes, launch.arguments->bytes.data() + parameter.offset);
    return Error::success();
  }
  if (parameter.kind != "global_buffer")
    return createStringError("a file cannot be passed as " + parameter.kind);

  // One file is one buffer, however often it is named.
  for (const Launch::FileBuffer &buffer : launch.buffers)
    if (sys::fs::equivalent(buffer.path, path)) {
      store(parameter, buffer.region->base);
      return Error::success();
    }
  Region &region = memory.allocate(("'" + path + "'").str(), Permission::Write, bytes.vec());
  launch.buffers.push_back({path.str(), &region});
  store(parameter, region.base);
  return Error::success();
}

Error LaunchBuilder::pass(const Parameter &parameter, StringRef spec) {
  auto [type, text] = spec.split(':');
  if (type == "buf")
    return passFile(parameter, text);
  if (!is_contained({"i32", "i64", "f32", "f64"}, type))
    return createStringError("expected buf:PATH, i32:N, i64:N, f32:X or f64:X");

  // `i32` also serves for 8-bit and 16-bit parameters.
  uint64_t size = type.ends_with("64") ? 8 : 4;
  if (type == "i32" && (parameter.size == 1 || parameter.size == 2))
    size = parameter.size;
  if (size != parameter.size || (type[0] == 'f' && parameter.kind != "by_value"))
    return createStringError(
        formatv("the kernel takes a {0} of {1} bytes here", parameter.kind, parameter.size));

  std::optional<uint64_t> value;
  if (type[0] == 'i')
    value = parseInteger(text, size * 8);
  else if (float single = 0; size == 4 && !text.empty() && to_float(text, single))
    value = bit_cast<uint32_t>(single);
  else if (double real = 0; !text.empty() && to_float(text, real))
    value = bit_cast<uint64_t>(real);
  if (!value)
    return createStringError(formatv("not a number that fits {0} bytes", size));

  if (parameter.kind == "dynamic_shared_pointer") {
    // As in OpenCL, the argument is the size of the array.
    uint64_t start = alignTo(ldsBytes, parameter.pointeeAlignment);
    ldsBytes = start + Lo_32(*value);
    value = start;
  }
  store(parameter, *value);
  return Error::success();
}

Error LaunchBuilder::passArguments() {
  size_t expected = count_if(kernel.parameters, [](const Parameter &p) { return !p.isHidden(); });
  if (expected != request.arguments.size())
    return createStringError(
        formatv("the kernel takes {0} arguments, not {1}", expected, request.arguments.size()));

  // The ABI aligns the segment to 16 bytes, and a load may be widened up to that boundary.
  std::vector<uint8_t> bytes(alignTo(kernel.argumentBytes, 16));
  Garbage().fill(bytes.data(), bytes.size());
  launch.arguments = &memory.allocate("the kernel arguments", Permission::Read, std::move(bytes));

  const std::string *spec = request.arguments.data();
  for (const Parameter &parameter : kernel.parameters) {
    if (parameter.isHidden())
      continue;
    if (Error error = pass(parameter, *spec))
      return createStringError("--arg " + *spec + ": " + toString(std::move(error)));
    ++spec;
  }
  for (const Parameter &parameter : kernel.parameters)
    if (parameter.isHidden() && parameter.kind != "hidden_none")
      store(parameter, hiddenValue(parameter.kind));
  return Error::success();
}

Expected<Launch> LaunchBuilder::build() {
  if (Error error = checkShape())
    return error;
  launch.grid = request.grid;
  launch.block = request.block;
  Queue queue{{}, sharedAperture >> 32, privateAperture >> 32};
  launch.queueAddress = memory.allocate("the queue", Permission::Read, bytesOf(queue)).base;
  if (Error error = passArguments())
    return error;

  if (ldsBytes > chip.ldsBytes)
    return createStringError(formatv("the workgroup needs {0} bytes of LDS; {1} has {2}", ldsBytes,
                                     chip.name, chip.ldsBytes));
  launch.ldsBytes = ldsBytes;

  const auto &descriptor = kernel.descriptor;
  if (descriptor.private_segment_fixed_size > maxScratchPerLane)
    return createStringError(
        formatv("each lane needs {0} bytes of scratch memory; the limit is {1}",
                descriptor.private_segment_fixed_size, maxScratchPerLane));
  if (descriptor.compute_pgm_rsrc2 & amdhsa::COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT) {
    launch.scratchPerLane = alignTo(descriptor.private_segment_fixed_size, 4);
    if (descriptor.kernel_code_properties & amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK)
      launch.scratchPerLane += dynamicStackBytes;
  }
  launch.scratchAddress = memory.reserve() - 256;

  constexpr uint16_t kernelDispatchType = 2;
  DispatchPacket packet{};
  packet.header = kernelDispatchType;
  packet.dimensions = numDimensions();
  for (unsigned axis = 0; axis < 3; ++axis) {
    packet.blockSize[axis] = request.block[axis];
    packet.gridSize[axis] = request.grid[axis] * request.block[axis];
  }
  packet.scratchPerLane = launch.scratchPerLane;
  packet.ldsBytes = launch.ldsBytes;
  packet.descriptor = kernel.descriptorAddress;
  packet.arguments = launch.arguments->base;
  launch.packetAddress =
      memory.allocate("the dispatch packet", Permission::Read, bytesOf(packet)).base;
  return std::move(launch);
}

} // namespace

Error Launch::saveBuffers() const {
  std::vector<OutputFile> files;
  for (const FileBuffer &buffer : buffers)
    if (!buffer.region->storeStamps.empty())
      files.push_back({buffer.path, toStringRef(buffer.region->bytes)});
  outs().flush();
  return writeFiles(files);
}

Expected<Launch> prepareLaunch(const CodeObject &object, const LaunchRequest &request,
                               Memory &memory) {
  return LaunchBuilder(object, request, memory).build();
}

} // namespace lathe::sim
