// Brings the steps of Demand and the points of Allocation to the instructions of the assembly, by
// which a report counts.

#include "conversions/report/FunctionReport.h"

#include "passes/report/Locations.h"

#include <map>

using namespace mlir;
using namespace lathe;
using namespace lathe::report;
namespace json = llvm::json;

constexpr unsigned kNone = Allocation::kNone;

/// Replaces each kNone by the next number, or at the end by the last.
static void fillGaps(MutableArrayRef<unsigned> numbers) {
  auto last = llvm::find_if(llvm::reverse(numbers), [](unsigned n) { return n != kNone; });
  unsigned next = last == numbers.rend() ? 0 : *last;
  for (unsigned &number : llvm::reverse(numbers))
    next = number = number == kNone ? next : number;
}

static json::Value toJSON(ArrayRef<Summary::Count> counts) {
  json::Object object;
  for (auto [bank, count] : counts)
    object[bank] = count;
  return object;
}

static void writeSummary(json::OStream &json, const Summary &summary) {
  json.attribute("registers", toJSON(summary.registers));
  json.attribute("spilled", toJSON(summary.spilled));
  json.attribute("stackBytes", summary.stackBytes);
  json.attribute("dynamicStack", summary.hasDynamicStack);
  json.attribute("ldsBytes", summary.ldsBytes);
  if (!summary.occupancy)
    return json.attribute("occupancy", nullptr);
  json::Array resources;
  for (const Summary::Resource &own : summary.occupancy->resources)
    resources.push_back(json::Object{{"name", own.name},
                                     {"unit", own.unit},
                                     {"used", own.used},
                                     {"waves", own.waves},
                                     {"excess", own.excess},
                                     {"spare", own.spare}});
  json.attribute("occupancy", json::Object{{"waves", summary.occupancy->waves},
                                           {"maxWaves", summary.occupancy->maxWaves},
                                           {"resources", std::move(resources)}});
}

namespace {

/// Writes what only a function that has been watched through allocation has.
class AllocationWriter {
public:
  AllocationWriter(json::OStream &json, mach::FuncOp func, const FunctionRecord &record,
                   const Allocation &allocation, Sources &sources);

  void writeLoops();
  void writeBanks();
  void writeTransfers();

private:
  /// The first and the last instruction.
  using Range = std::pair<unsigned, unsigned>;

  json::Value getSource(Location location) { return toJSON(sources.find(location, func.getLoc())); }
  void findNamedUnits();
  bool isHeld(unsigned bank, unsigned unit) const {
    return unit < allocation.spans[bank].size() && !allocation.spans[bank][unit].empty();
  }
  unsigned findInstruction(const Allocation::Transfer &transfer) const;
  void writeDemand(unsigned bank);
  void writePeak(const Demand::Peak &peak);
  void writeRow(unsigned bank, unsigned unit);

  json::OStream &json;
  mach::FuncOp func;
  const mach::TargetInfo &target;
  ArrayRef<FunctionRecord::Instruction> instructions;
  const Demand *demand;
  const Allocation &allocation;
  Sources &sources;
  /// By instruction. One that has no point of its own, in a prologue say, has the next one's.
  std::vector<unsigned> points;
  /// The instruction of each point and step, or the next if it has none.
  std::vector<unsigned> ofPoints, ofSteps;
  /// By bank and unit, the instructions that name it.
  std::array<std::vector<std::vector<unsigned>>, mach::kMaxBanks> named;
};

} // namespace

AllocationWriter::AllocationWriter(json::OStream &json, mach::FuncOp func,
                                   const FunctionRecord &record, const Allocation &allocation,
                                   Sources &sources)
    : json(json), func(func), target(*mach::TargetInfo::lookup(func)),
      instructions(record.instructions), demand(record.demand ? &*record.demand : nullptr),
      allocation(allocation), sources(sources), ofPoints(allocation.points.size(), kNone),
      ofSteps(demand ? demand->getNumSteps() : 0, kNone) {
  for (const FunctionRecord::Instruction &instruction : instructions)
    points.push_back(getTag(instruction.op->getLoc()).value_or(kNone));
  // A wait has the tag of what it stands before, so a point's own instruction is its last.
  for (auto [index, point] : llvm::enumerate(points)) {
    if (point == kNone)
      continue;
    if (ofPoints[point] == kNone || ofPoints[point] + 1 == index)
      ofPoints[point] = index;
  }
  for (auto [point, instruction] : llvm::zip(allocation.points, ofPoints))
    if (point.step != kNone && instruction != kNone)
      ofSteps[point.step] = instruction;
  fillGaps(points);
  fillGaps(ofPoints);
  fillGaps(ofSteps);
  findNamedUnits();
}

void AllocationWriter::findNamedUnits() {
  for (auto [info, units] : llvm::zip(target.getBanks(), named))
    units.resize(info.slotBank < 0 ? 0 : info.numUnits);
  for (auto [index, instruction] : llvm::enumerate(instructions))
    for (Type type :
         llvm::concat<Type>(instruction.op->getOperandTypes(), instruction.op->getResultTypes())) {
      auto reg = dyn_cast<mach::RegType>(type);
      if (!reg || named[target.getBank(reg)].empty() || target.isReserved(reg))
        continue;
      for (std::vector<unsigned> &users :
           MutableArrayRef(named[target.getBank(reg)]).slice(reg.getFirst(), reg.getUnits()))
        users.push_back(index);
    }
}

void AllocationWriter::writeLoops() {
  std::vector<Range> ranges(allocation.loops.size(), {kNone, 0});
  for (auto [index, point] : llvm::enumerate(points))
    for (unsigned loop = allocation.points[point].loop; loop != kNone;
         loop = allocation.loops[loop].outer)
      ranges[loop] = {std::min<unsigned>(ranges[loop].first, index), index};
  for (auto [loop, range] : llvm::zip(allocation.loops, ranges))
    if (range.first != kNone)
      json.value(json::Object{{"first", range.first},
                              {"last", range.second},
                              {"depth", loop.depth},
                              {"source", getSource(loop.location)}});
}

void AllocationWriter::writePeak(const Demand::Peak &peak) {
  struct Group {
    std::optional<Sources::Line> line;
    unsigned units = 0;
    json::Array values;
  };
  std::map<std::optional<Sources::Line>, Group> byLine;
  for (const Demand::LiveValue &value : peak.values) {
    std::optional<Sources::Line> line = sources.find(value.location, func.getLoc());
    Group &group = byLine[line];
    group.line = line;
    group.units += value.units;
    group.values.push_back(json::Object{
        {"op", value.op}, {"units", value.units}, {"instruction", ofSteps[value.step]}});
  }
  SmallVector<Group *> groups(llvm::make_pointer_range(llvm::make_second_range(byLine)));
  llvm::sort(groups, [](const Group *a, const Group *b) {
    return std::tie(b->units, a->line) < std::tie(a->units, b->line);
  });
  json::Array lines;
  for (Group *group : groups)
    lines.push_back(json::Object{{"source", toJSON(group->line)},
                                 {"units", group->units},
                                 {"values", std::move(group->values)}});
  json.attribute("peak", json::Object{{"units", peak.units},
                                      {"instruction", ofSteps[peak.step]},
                                      {"source", getSource(demand->getLocation(peak.step))},
                                      {"lines", std::move(lines)}});
}

void AllocationWriter::writeDemand(unsigned bank) {
  if (!demand) {
    json.attribute("withheld", 0);
    json.attribute("before", nullptr);
    return json.attribute("peak", nullptr);
  }
  json.attribute("withheld", std::max(demand->getBudget(bank), allocation.budgets[bank]) -
                                 allocation.budgets[bank]);
  std::vector<unsigned> before;
  for (unsigned point : points) {
    unsigned step = allocation.points[point].step;
    before.push_back(step == kNone ? 0 : demand->getUnits(step, bank));
  }
  for (auto [step, instruction] : llvm::enumerate(ofSteps))
    before[instruction] = std::max(before[instruction], demand->getUnits(step, bank));
  json.attribute("before", before);
  writePeak(demand->getPeak(bank));
}

void AllocationWriter::writeRow(unsigned bank, unsigned unit) {
  json.attribute("unit", unit);
  json.attribute("name", target.describe(target.getType(bank, 1, static_cast<int>(unit))));
  json.attribute("late", !isHeld(bank, unit));
  json.attributeArray("spans", [&] {
    auto write = [&](unsigned first, unsigned last, unsigned definition) {
      json.value({first, last, definition == kNone ? json::Value(nullptr) : ofPoints[definition]});
    };
    if (!isHeld(bank, unit))
      return write(named[bank][unit].front(), named[bank][unit].back(), kNone);
    ArrayRef<Allocation::Span> spans = allocation.spans[bank][unit];
    std::optional<Allocation::Span> open;
    for (auto [index, point] : llvm::enumerate(points)) {
      const Allocation::Span *span = llvm::partition_point(
          spans, [point = point](const Allocation::Span &own) { return own.last < point; });
      if (span == spans.end() || span->first > point) {
        // A later pass has merged the instruction with a neighbour, whose span is the nearest.
        if (!llvm::binary_search(named[bank][unit], index))
          continue;
        if (span == spans.end() ||
            (span != spans.begin() && point - span[-1].last < span->first - point))
          --span;
      }
      if (open && (open->last + 1 != index || open->definition != span->definition)) {
        write(open->first, open->last, open->definition);
        open.reset();
      }
      open = {open ? open->first : unsigned(index), unsigned(index), span->definition};
    }
    if (open)
      write(open->first, open->last, open->definition);
  });
}

void AllocationWriter::writeBanks() {
  for (unsigned bank : llvm::seq(target.getBanks().size())) {
    auto units =
        llvm::filter_to_vector(llvm::seq<unsigned>(named[bank].size()), [&](unsigned unit) {
          return isHeld(bank, unit) || !named[bank][unit].empty();
        });
    if (units.empty())
      continue;
    json.object([&] {
      json.attribute("name", target.getBanks()[bank].name);
      json.attribute("unitsPerRegister", target.getBanks()[bank].unitsPerRegister);
      json.attribute("budget", allocation.budgets[bank]);
      writeDemand(bank);
      json.attributeArray("after", [&] {
        for (unsigned point : points)
          json.value(allocation.points[point].units[bank]);
      });
      json.attributeArray("map", [&] {
        for (unsigned unit : units)
          json.object([&] { writeRow(bank, unit); });
      });
    });
  }
}

/// The moves of a parallel copy share a point. The last to name a register writes it.
unsigned AllocationWriter::findInstruction(const Allocation::Transfer &transfer) const {
  unsigned last = ofPoints[transfer.point];
  const auto &units = named[target.getBank(transfer.to)];
  if (units.empty())
    return last;
  ArrayRef<unsigned> users = units[transfer.to.getFirst()];
  const unsigned *next = llvm::upper_bound(users, last);
  return next != users.begin() && points[next[-1]] == transfer.point ? next[-1] : last;
}

void AllocationWriter::writeTransfers() {
  SmallVector<std::pair<unsigned, const Allocation::Transfer *>> transfers;
  for (const Allocation::Transfer &transfer : allocation.transfers)
    transfers.emplace_back(findInstruction(transfer), &transfer);
  llvm::sort(transfers);
  for (auto [instruction, transfer] : transfers) {
    const mach::BankInfo &own = target.getBanks()[target.getBank(transfer->to)];
    const Cause &cause = transfer->cause;
    json.value(json::Object{
        {"kind", transfer->kind},
        {"instruction", instruction},
        {"bank", own.holdsSlots() ? target.getBanks()[own.slotsOf].name : own.name},
        {"units", transfer->to.getUnits()},
        {"from", transfer->from ? json::Value(target.describe(transfer->from)) : nullptr},
        {"to", target.describe(transfer->to)},
        {"value", getSource(transfer->value)},
        {"cause", cause.name},
        {"explanation", toText(cause.explanation)},
        {"at", cause.step ? json::Value(ofSteps[*cause.step]) : nullptr}});
  }
}

void report::writeFunction(json::OStream &json, mach::FuncOp func, const FunctionRecord &record,
                           Sources &sources) {
  std::optional<AllocationWriter> writer;
  if (record.allocation && !record.instructions.empty())
    writer.emplace(json, func, record, *record.allocation, sources);
  auto writeArray = [&](StringRef name, void (AllocationWriter::*write)()) {
    json.attributeArray(name, [&] {
      if (writer)
        (*writer.*write)();
    });
  };
  json.object([&] {
    json.attribute("name", toText(func.getSymName()));
    json.attribute("source", toJSON(sources.find(func.getLoc(), func.getLoc())));
    writeSummary(json, record.summary);
    json.attributeArray("instructions", [&] {
      for (const auto &[op, label, text] : record.instructions) {
        json::Object object{{"text", toText(text)},
                            {"source", toJSON(sources.find(op->getLoc(), func.getLoc()))}};
        if (!label.empty())
          object["label"] = toText(label);
        json.value(std::move(object));
      }
    });
    writeArray("loops", &AllocationWriter::writeLoops);
    writeArray("banks", &AllocationWriter::writeBanks);
    writeArray("transfers", &AllocationWriter::writeTransfers);
  });
}
