#include "conversions/raise/Outline.h"
#include "conversions/raise/Matcher.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;

static std::string getSubject(const Line &line) {
  return Cursor(line.kind == Line::Kind::Label ? line.text : line.getTail()).readName().str();
}

static uint64_t getAlignment(const Line &p2align) {
  return uint64_t(1) << (Cursor(p2align.getTail()).readInteger().value_or(0) & 31);
}

static bool hasPrefix(StringRef text, ArrayRef<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

static bool isRewritten(const Line &line) {
  StringRef head = line.getHead();
  // llc's count of each function's resources.
  if (head == ".set")
    return hasPrefix(StringRef(getSubject(line)).rsplit('.').second,
                     {"num_", "numbered_sgpr", "private_seg_size", "uses_", "has_", "max_num_"});
  return hasPrefix(head, {".cfi_", ".arch", ".amdgcn_", ".amdhsa_", ".addrsig"}) ||
         llvm::is_contained({".cantunwind", ".cpu", ".eabi_attribute", ".file", ".fnend",
                             ".fnstart", ".fpu", ".ident", ".loc", ".movsp", ".pad", ".save",
                             ".setfp", ".syntax", ".vsave", ".end_amdhsa_kernel"},
                            head) ||
         line.text == ".code 32";
}

namespace {

class Sorter {
public:
  Sorter(Outline &outline, ArrayRef<Line> lines);
  void add(const Line &line);

private:
  void enterSection(const Line &line);
  void addCode(const Line &line);
  void startFunction(StringRef name, const Line &place);

  Outline &outline;
  /// Those that are typed as functions or are not local.
  llvm::StringSet<> entries;
  /// The section, and the directive that entered it, until `rest` has that.
  std::string section = ".text";
  std::optional<Line> entrance;
  bool isCode = true, isInMetadata = false;
  /// By section: the function that goes on there, or -1, and the last alignment outside one.
  llvm::StringMap<std::pair<int, uint64_t>> open;
};

} // namespace

Sorter::Sorter(Outline &outline, ArrayRef<Line> lines) : outline(outline) {
  for (const Line &line : lines)
    if (llvm::is_contained({".globl", ".weak"}, line.getHead()) ||
        (line.getHead() == ".type" && line.getTail().ends_with("function")))
      entries.insert(getSubject(line));
}

void Sorter::enterSection(const Line &line) {
  bool isNamed = line.getHead() == ".section";
  auto [name, flags] = line.getTail().split(',');
  section = isNamed ? name.trim('"') : line.getHead();
  isCode = section == ".text" || flags.split(',').first.contains('x') ||
           StringRef(section).starts_with(".text.");
  entrance = line;
}

void Sorter::startFunction(StringRef name, const Line &place) {
  auto &[current, alignment] = open.try_emplace(section, -1, 0).first->second;
  current = static_cast<int>(outline.functions.size());
  Outline::Function &function = outline.functions.emplace_back(
      Outline::Function{name.str(), section == ".text" ? "" : section});
  function.alignment = std::exchange(alignment, 0);
  function.label = place;
}

void Sorter::addCode(const Line &line) {
  auto &[current, alignment] = open.try_emplace(section, -1, 0).first->second;
  bool isLabel = line.kind == Line::Kind::Label;
  if (isLabel && (entries.contains(getSubject(line)) ||
                  (current < 0 && !StringRef(line.text).starts_with(".L")))) {
    // The alignment before it is its own, not the end of the last function.
    if (std::vector<Line> *last = current < 0 ? nullptr : &outline.functions[current].lines;
        last && !last->empty() && last->back().getHead() == ".p2align") {
      alignment = getAlignment(last->back());
      last->pop_back();
    }
    return startFunction(getSubject(line), line);
  }
  if (current < 0 && (line.isInstruction() || isLabel))
    startFunction("code" + std::to_string(outline.functions.size()), line);
  if (current >= 0)
    outline.functions[current].lines.push_back(line);
  else if (line.getHead() == ".p2align")
    alignment = getAlignment(line);
}

void Sorter::add(const Line &line) {
  StringRef head = line.getHead();
  bool isDirective = line.kind == Line::Kind::Directive;
  if (isInMetadata || (isDirective && head == ".amdgpu_metadata")) {
    isInMetadata = head != ".end_amdgpu_metadata";
    return;
  }
  if (isDirective && llvm::is_contained({".text", ".data", ".bss", ".section"}, head))
    return enterSection(line);
  if ((isDirective && isRewritten(line)) ||
      hasPrefix(section, {".debug_", ".AMDGPU.", ".note.GNU-stack", ".eh_frame", ".ARM.ex"}))
    return;
  bool isAboutSymbol =
      isDirective && llvm::is_contained({".globl", ".weak", ".hidden", ".protected", ".local",
                                         ".type", ".size", ".set", ".comm", ".variant_pcs"},
                                        head);
  if (isCode && !isAboutSymbol)
    return addCode(line);
  if (auto found = open.find(section);
      head == ".size" && found != open.end() && found->second.first >= 0 &&
      outline.functions[found->second.first].name == getSubject(line))
    found->second.first = -1;
  if (entrance && !isAboutSymbol)
    outline.rest.push_back(*std::exchange(entrance, std::nullopt));
  outline.rest.push_back(line);
}

/// llc's labels have the names that the printer will give to blocks.
static Line renameLabels(Line line) {
  std::string text;
  StringRef rest = line.text;
  forEachName(line.text, [&](StringRef name) {
    if (!name.starts_with(".LBB") || StringRef(line.text).starts_with(".asci"))
      return;
    text += std::string(rest.begin(), name.end()) + ".raised";
    rest = rest.drop_front(name.end() - rest.begin());
  });
  line.text = text + rest.str();
  return line;
}

Outline::Outline(ArrayRef<Line> lines) {
  Sorter sorter(*this, lines);
  for (const Line &line : lines)
    sorter.add(renameLabels(line));
  // Such a function is only labels, as after the last one's size.
  llvm::erase_if(functions, [](const Function &function) {
    return function.name != getSubject(function.label) &&
           llvm::all_of(function.lines, [](const Line &x) { return x.kind == Line::Kind::Label; });
  });

  llvm::StringMap<Function *> byName;
  for (Function &function : functions)
    byName[function.name] = &function;
  llvm::erase_if(rest, [&](const Line &line) {
    Function *function =
        line.kind == Line::Kind::Directive ? byName.lookup(getSubject(line)) : nullptr;
    StringRef head = line.getHead();
    if (function && (head == ".globl" || head == ".weak"))
      function->binding = head == ".weak" ? mach::Binding::Weak : mach::Binding::Global;
    else if (function && (head == ".hidden" || head == ".protected"))
      function->exposure = head == ".hidden" ? mach::Exposure::Hidden : mach::Exposure::Protected;
    else
      return function && llvm::is_contained({".type", ".size", ".local"}, head);
    return true;
  });
}
