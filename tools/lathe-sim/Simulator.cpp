#include "tools/lathe-sim/Simulator.h"

#include "tools/lathe-sim/Decoder.h"
#include "tools/lathe-sim/Definedness.h"
#include "tools/lathe-sim/EntryState.h"
#include "tools/lathe-sim/Hazards.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>
#include <numeric>

using namespace llvm;

namespace lathe::sim {
namespace {

/// A long turn lets one wave run far ahead, which exposes a missing barrier. It must still end, for
/// a wave that spins until another has stored.
constexpr unsigned stepsPerTurn = 1 << 14;

/// In the order of `Unit`.
constexpr std::array<StringLiteral, numUnits> unitNames = {
    "scalar", "control", "vector", "matrix", "scalar-memory", "vector-memory", "lds"};

/// Moves an operand up its bank.
void displace(const Wave &wave, Operand &operand, uint32_t distance) {
  RegisterRange &range = operand.registers;
  unsigned bankEnd = range.isVector() ? reg::firstAgpr : reg::numSgprs;
  if (operand.kind != Operand::Register || uint64_t{range.end()} + distance > bankEnd)
    wave.fail(Rule::RegisterCount, formatv("the index {0} leads outside the registers", distance));
  range.first += distance;
}

/// Returns `inst` with the registers that M0 makes it use.
Instruction resolveIndexing(const Wave &wave, Instruction inst) {
  uint32_t m0 = wave.scalars[reg::m0];
  bool isRelative = inst.has(RelativeSource | RelativeDestination);
  wave.requireDefined("the register's index", reg::m0, 0, isRelative ? ~0U : 0xf0ff);
  if (isRelative) {
    displace(wave, inst.has(RelativeSource) ? inst.sources[0] : inst.results[0], m0);
  } else {
    unsigned enableBit = 12;
    for (Operand *operand :
         {&inst.sources[0], &inst.sources[1], &inst.sources[2], &inst.results[0]})
      if ((m0 >> enableBit++ & 1) && operand->registers.isVector())
        displace(wave, *operand, m0 & 0xff);
  }
  inst.collectRegisters();
  return inst;
}

class Simulator {
public:
  Simulator(const CodeObject &object, const Launch &launch, Memory &memory,
            const RunOptions &options)
      : launch(launch), options(options), decoder(*object.chip, memory),
        registerCounts(*object.chip, object.kernel), group{object, memory},
        hazards(object, divideCeil(launch.blockSize(), waveSize)) {
    group.ldsMonitor = LdsMonitor(launch.ldsBytes, !options.allowsLdsRaces);
    for (unsigned index = 0; index * waveSize < launch.blockSize(); ++index)
      waves.emplace_back(group, index);
  }

  void runWorkgroup(Dim3 id);
  void printStatistics() const;

private:
  bool releaseBarrier();
  const Instruction &fetch(Wave &wave);
  void step(Wave &wave);

  const Launch &launch;
  const RunOptions &options;
  Decoder decoder;
  RegisterCounts registerCounts;
  Garbage garbage;
  Workgroup group;
  HazardChecker hazards;
  std::deque<Wave> waves;
  uint64_t numWavesStarted = 0;
  std::array<uint64_t, numUnits> executed{};
};

const Instruction &Simulator::fetch(Wave &wave) {
  if (const Instruction *known = wave.pc % 4 ? nullptr : decoder.lookup(wave.pc))
    return *(wave.current = known);

  Instruction unknown;
  unknown.address = wave.pc;
  Expected<const Instruction *> decoded = decoder.decode(wave.pc, unknown.text);
  if (!decoded) {
    // A jump into the void is the fault of the jump.
    bool isCode = !decoder.isOutsideCode(wave.pc);
    if (isCode || !wave.current)
      wave.current = &unknown;
    wave.fail(isCode ? Rule::Unsupported : Rule::OutOfBounds, toString(decoded.takeError()));
  }
  wave.current = *decoded;
  registerCounts.check(wave, **decoded);
  return **decoded;
}

void Simulator::step(Wave &wave) {
  const Instruction &inst = fetch(wave);
  if (options.trace)
    outs() << formatv("{0},{1},{2} wave {3} exec {4:x-16} {5}: {6}\n", group.id[0], group.id[1],
                      group.id[2], wave.index, wave.exec(), group.object.describe(inst.address),
                      inst.text);
  if (++group.steps > options.maxSteps)
    wave.fail(Rule::StepLimit,
              formatv("the workgroup has not ended after {0} instructions; see --max-steps",
                      options.maxSteps));
  ++executed[static_cast<unsigned>(inst.unit())];
  wave.pc += inst.size;

  auto run = [&](const Instruction &resolved) {
    wave.counters.checkRegisters(wave, resolved);
    hazards.check(wave, inst);
    executeAndTrackDefinedness(wave, resolved);
  };
  if (inst.has(RelativeSource | RelativeDestination) ||
      (wave.indexesVgprs && inst.unit() == Unit::Vector)) {
    Instruction resolved = resolveIndexing(wave, inst);
    registerCounts.check(wave, resolved);
    run(resolved);
  } else {
    run(inst);
  }
  if (inst.unit() >= Unit::ScalarMemory && !inst.has(Uncounted))
    wave.counters.issue(inst);
}

/// Called when no wave can run. Returns false if all have ended.
bool Simulator::releaseBarrier() {
  auto findWave = [&](Wave::State state) {
    return find_if(waves, [&](const Wave &wave) { return wave.state == state; });
  };
  auto waiting = findWave(Wave::State::AtBarrier);
  if (waiting == waves.end())
    return false;
  if (auto ended = findWave(Wave::State::Ended); ended != waves.end())
    waiting->fail(Rule::Barrier,
                  formatv("wave {0} ended without reaching this barrier", ended->index));
  for (Wave &wave : waves) {
    wave.state = Wave::State::Running;
    group.ldsMonitor.synchronize(wave);
  }
  ++group.epoch;
  return true;
}

void Simulator::runWorkgroup(Dim3 id) {
  group.id = id;
  group.firstEpoch = ++group.epoch;
  group.lds.reset(launch.ldsBytes, garbage);
  for (Wave &wave : waves) {
    startWave(wave, launch, garbage);
    group.ldsMonitor.synchronize(wave);
  }
  hazards.startWorkgroup();
  numWavesStarted += waves.size();
  group.steps = 0;

  bool canRun = true;
  while (canRun || releaseBarrier()) {
    canRun = false;
    for (Wave &wave : waves) {
      for (unsigned i = 0; i < stepsPerTurn && wave.state == Wave::State::Running; ++i)
        step(wave);
      if (wave.state == Wave::State::Sleeping)
        wave.state = Wave::State::Running;
      canRun |= wave.state == Wave::State::Running;
    }
  }
}

void Simulator::printStatistics() const {
  outs() << "waves " << numWavesStarted << "\n";
  outs() << "instructions " << std::accumulate(executed.begin(), executed.end(), uint64_t{0})
         << "\n";
  for (auto [name, count] : zip(unitNames, executed))
    outs() << name << " " << count << "\n";
}

} // namespace

void simulate(const CodeObject &object, const Launch &launch, Memory &memory,
              const RunOptions &options) {
  Simulator simulator(object, launch, memory, options);
  for (uint32_t z = 0; z < launch.grid[2]; ++z)
    for (uint32_t y = 0; y < launch.grid[1]; ++y)
      for (uint32_t x = 0; x < launch.grid[0]; ++x)
        simulator.runWorkgroup({x, y, z});
  if (options.stats)
    simulator.printStatistics();
}

} // namespace lathe::sim
