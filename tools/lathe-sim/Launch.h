// Does what a runtime does before a kernel starts: checks the launch, and lays out the arguments
// and the dispatch packet in device memory.

#ifndef LATHE_TOOLS_LATHE_SIM_LAUNCH_H
#define LATHE_TOOLS_LATHE_SIM_LAUNCH_H

#include "tools/lathe-sim/CodeObject.h"

namespace lathe::sim {

/// What the user asks for.
struct LaunchRequest {
  Dim3 grid{};
  Dim3 block{};
  uint32_t dynamicLdsBytes = 0;
  /// Such as `buf:PATH` and `i32:N`.
  std::vector<std::string> arguments;
};

struct Launch {
  struct FileBuffer {
    std::string path;
    const Region *region;
  };

  Dim3 grid{};
  Dim3 block{};
  uint32_t ldsBytes = 0;
  uint32_t scratchPerLane = 0;
  Region *arguments = nullptr;
  uint64_t packetAddress = 0;
  uint64_t queueAddress = 0;
  uint64_t scratchAddress = 0;
  std::vector<FileBuffer> buffers;

  unsigned blockSize() const { return block[0] * block[1] * block[2]; }
  /// Writes the buffers that the kernel stored to back to their files.
  llvm::Error saveBuffers() const;
};

llvm::Expected<Launch> prepareLaunch(const CodeObject &object, const LaunchRequest &request,
                                     Memory &memory);

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_LAUNCH_H
