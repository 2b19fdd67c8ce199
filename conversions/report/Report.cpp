#include "conversions/report/Report.h"

#include "conversions/report/FunctionReport.h"
#include "passes/report/Locations.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::report;

#include "conversions/report/Page.inc"

constexpr unsigned kFormatVersion = 1;

namespace {

struct Probe : PassWrapper<Probe, OperationPass<mach::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Probe)

  Probe(Recorder &recorder, mach::Stage stage) : recorder(recorder), stage(stage) {}

  StringRef getArgument() const final { return "lathe-report-probe"; }

  void runOnOperation() final {
    mach::FuncOp func = getOperation();
    const mach::TargetInfo *target = mach::TargetInfo::lookup(func);
    // The next pass says what is wrong.
    if (!target || func.getStage() != stage)
      return;
    FunctionRecord &record = recorder.getRecord(func);
    if (stage == mach::Stage::Virtual)
      record.demand.emplace(func, *target);
    else
      record.allocation.emplace(func, *target, record.demand ? &*record.demand : nullptr);
  }

  Recorder &recorder;
  mach::Stage stage;
};

/// Takes the instructions from the printer's text.
class Listing : public lathe::AsmPrinter::Listener {
public:
  explicit Listing(Recorder &recorder) : recorder(recorder) {}

  void noteCode(Operation *op, uint64_t start) final;
  void noteSummary(mach::FuncOp func, const Summary &summary) final {
    recorder.getRecord(func).summary = summary;
  }

  SmallString<0> text;

private:
  Recorder &recorder;
  /// Where the last op ended, and the label that no instruction has followed yet.
  uint64_t end = 0;
  std::string label;
};

} // namespace

void Listing::noteCode(Operation *op, uint64_t start) {
  FunctionRecord &record = recorder.getRecord(op->getParentOfType<mach::FuncOp>());
  for (StringRef line : llvm::split(text.str().slice(end, start), '\n'))
    if (line.starts_with(".LBB"))
      label += (label.empty() ? "" : " ") + line.str();
  for (StringRef line : llvm::split(text.str().drop_front(start), '\n'))
    if (!line.trim().empty())
      record.instructions.push_back({op, std::exchange(label, ""), line.trim().str()});
  end = text.size();
  if (op == &op->getParentRegion()->back().back())
    label.clear();
}

Recorder::Recorder() = default;
Recorder::~Recorder() = default;

std::unique_ptr<Pass> Recorder::createDemandProbe() {
  return std::make_unique<Probe>(*this, mach::Stage::Virtual);
}

std::unique_ptr<Pass> Recorder::createAllocationProbe() {
  return std::make_unique<Probe>(*this, mach::Stage::Allocated);
}

FunctionRecord &Recorder::getRecord(mach::FuncOp func) {
  std::scoped_lock lock(mutex);
  std::unique_ptr<FunctionRecord> &record = records[func.getSymNameAttr()];
  if (!record)
    record = std::make_unique<FunctionRecord>();
  return *record;
}

FailureOr<std::string> Recorder::finish(ModuleOp module, PrinterFactory createPrinter,
                                        llvm::MemoryBufferRef input) {
  Listing listing(*this);
  llvm::raw_svector_ostream assembly(listing.text);
  std::unique_ptr<lathe::AsmPrinter> printer = createPrinter(module, assembly);
  if (!printer)
    return failure();
  printer->addSummaries(&listing);
  if (failed(printer->print(module)))
    return failure();

  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out);
  Sources sources;
  auto target = module->getAttrOfType<mach::TargetAttr>(mach::kTargetAttrName);
  json.object([&] {
    json.attribute("version", kFormatVersion);
    json.attribute("triple", toText(target.getTriple()));
    json.attribute("cpu", toText(target.getCpu()));
    json.attributeArray("functions", [&] {
      for (mach::FuncOp func : module.getOps<mach::FuncOp>()) {
        writeFunction(json, func, getRecord(func), sources);
        dropTags(func);
      }
    });
    json.attributeBegin("files");
    sources.write(json, input);
    json.attributeEnd();
  });
  return text;
}

std::optional<Format> report::getFormat(StringRef path) {
  if (path.ends_with_insensitive(".html"))
    return Format::Html;
  return path.ends_with_insensitive(".json") ? std::optional(Format::Json) : std::nullopt;
}

std::string report::render(StringRef json, Format format) {
  if (format == Format::Json)
    return (json + "\n").str();
  // Nothing but a `<` can end the element that holds the data, and JSON has it only in strings.
  std::string data = llvm::join(llvm::split(json, '<'), "\\u003c");
  std::string page;
  StringRef rest = kMarkup;
  for (auto [marker, part] : {std::pair<StringRef, StringRef>("@STYLE@", kStyle),
                              std::pair<StringRef, StringRef>("@DATA@", data),
                              std::pair<StringRef, StringRef>("@SCRIPT@", kScript)}) {
    auto [before, after] = rest.split(marker);
    page.append(before).append(part);
    rest = after;
  }
  return page.append(rest);
}
