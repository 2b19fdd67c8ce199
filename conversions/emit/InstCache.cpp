#include "conversions/emit/InstCache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace lathe;

/// The instructions that follow this directive, up to a label or another directive, are a run.
constexpr StringLiteral kRunDirective = ".lathe_run\n";
constexpr StringLiteral kLabelPrefix = " .LBB";
/// For one pattern. They differ in which of their registers are equal.
constexpr size_t kMaxModels = 8;

class InstCache::Emitter : public MCCodeEmitter {
public:
  Emitter(InstCache &cache, std::unique_ptr<MCCodeEmitter> inner)
      : cache(cache), inner(std::move(inner)) {}

  void encodeInstruction(const MCInst &inst, SmallVectorImpl<char> &bytes,
                         SmallVectorImpl<MCFixup> &fixups,
                         const MCSubtargetInfo &subtarget) const override {
    size_t start = bytes.size(), oldFixups = fixups.size();
    inner->encodeInstruction(inst, bytes, fixups, subtarget);
    cache.lastInst = inst;
    cache.lastBytes.assign(bytes.begin() + start, bytes.end());
    ++cache.numEncoded;
    cache.numFixups += fixups.size() - oldFixups;
  }

private:
  InstCache &cache;
  std::unique_ptr<MCCodeEmitter> inner;
};

InstCache::InstCache(StringRef prefixes) {
  for (unsigned char prefix : prefixes)
    isPrefix[prefix] = true;
}

std::unique_ptr<MCCodeEmitter> InstCache::wrap(std::unique_ptr<MCCodeEmitter> emitter) {
  return std::make_unique<Emitter>(*this, std::move(emitter));
}

void InstCache::Initialize(MCAsmParser &parser) {
  MCAsmParserExtension::Initialize(parser);
  parser.addDirectiveHandler(kRunDirective.rtrim(),
                             {this, HandleDirective<InstCache, &InstCache::parseRun>});
}

static bool isInstruction(StringRef line) {
  return line.size() > 1 && line[0] == '\t' && isLower(line[1]);
}

void InstCache::markRuns(SmallVectorImpl<char> &text) {
  SmallVector<size_t, 0> starts;
  bool isInRun = false;
  for (StringRef rest = StringRef(text.data(), text.size()); !rest.empty();
       rest = rest.split('\n').second)
    if (!std::exchange(isInRun, isInstruction(rest)) && isInRun)
      starts.push_back(rest.begin() - text.begin());
  size_t end = text.size();
  text.resize_for_overwrite(end + (starts.size() * kRunDirective.size()));
  char *moved = text.end();
  for (size_t start : reverse(starts)) {
    moved = std::copy_backward(&text[start], &text[std::exchange(end, start)], moved);
    moved = std::copy_backward(kRunDirective.begin(), kRunDirective.end(), moved);
  }
}

/// The pattern has the distances from the first register of a list or range to the others.
bool InstCache::findPattern(StringRef line) {
  pattern.clear();
  numbers.clear();
  leaders = followers = 0;
  std::optional<unsigned> firstOfList;
  bool isInList = false;
  auto isInWord = [](char c) { return isAlnum(c) || c == '_'; };
  size_t copied = 0;
  for (size_t at = std::min(line.find(' '), line.size()); at < line.size();) {
    char c = line[at++];
    // A symbol that looks like a register is in quotes.
    if (c == '"' || numbers.size() == std::numeric_limits<Positions>::digits)
      return false;
    if (c == '{' || c == '}') {
      isInList = c == '{';
      firstOfList.reset();
    }
    if (!isPrefix[static_cast<unsigned char>(c)] || isInWord(line[at - 2]) || line[at - 2] == '.')
      continue;
    StringRef rest = line.drop_front(at);
    bool isRange = rest.consume_front("[");
    uint8_t number = 0, last = 0;
    if (rest.consumeInteger(10, number) ||
        (isRange && (!rest.consume_front(":") || rest.consumeInteger(10, last))) ||
        (!rest.empty() && isInWord(rest.front())))
      continue;
    pattern.append(line.slice(copied, at));
    copied = at = line.size() - rest.size();
    pattern.push_back(isRange ? '\r' : '\n');
    if (isRange || firstOfList)
      pattern.push_back(static_cast<char>(isRange ? last - number : number - *firstOfList));
    if (isInList)
      (firstOfList ? followers : leaders) |= 1U << numbers.size();
    if (isInList && !firstOfList)
      firstOfList = number;
    numbers.push_back(number);
  }
  pattern.append(line.drop_front(copied));
  return true;
}

/// Takes the first number off a name, and all that is before it.
static std::optional<unsigned> takeNumber(StringRef &name) {
  name = name.drop_until(isDigit);
  unsigned number = 0;
  return name.consumeInteger(10, number) ? std::nullopt : std::optional(number);
}

/// Whether two names, such as `D4_D6` and `D7_D9`, differ only by adding this to every number.
static bool isShifted(StringRef from, StringRef to, unsigned distance) {
  while (!from.empty() || !to.empty()) {
    if (from.take_until(isDigit) != to.take_until(isDigit))
      return false;
    std::optional<unsigned> first = takeNumber(from), second = takeNumber(to);
    if (first ? second != *first + distance : second.has_value())
      return false;
  }
  return true;
}

/// LLVM numbers the registers of a kind in order, and leaves out tuples that are not aligned.
MCRegister InstCache::renumber(MCRegister old, unsigned number) {
  auto [entry, isNew] = renumbered.try_emplace({old.id(), number});
  if (!isNew)
    return entry->second;
  const MCRegisterInfo &registers = *getContext().getRegisterInfo();
  StringRef name = registers.getName(old), rest = name;
  auto distance = static_cast<int>(number - takeNumber(rest).value_or(0));
  for (int alignment : {1, 2, 4})
    if (unsigned id = old.id() + (distance / alignment);
        id < registers.getNumRegs() && isShifted(name, registers.getName(id), distance))
      return entry->second = id;
  return {};
}

InstCache::Model InstCache::makeModel() {
  Model model = {lastInst, {numbers.begin(), numbers.end()}, {}};
  Positions explained = followers;
  bool isClear = true;
  for (auto [index, operand] : enumerate(lastInst)) {
    if (!operand.isReg() || !operand.getReg())
      continue;
    const MCRegisterInfo &registers = *getContext().getRegisterInfo();
    StringRef name = registers.getName(operand.getReg());
    bool mayBePair = name.starts_with("Q");
    std::optional<unsigned> own = takeNumber(name);
    if (!own) {
      // It may have a number in the text alone, as x30 does.
      isClear &= !is_contained(numbers, registers.getEncodingValue(operand.getReg()));
      continue;
    }
    Link link = {static_cast<unsigned>(index), 0, 0};
    for (auto [position, number] : enumerate(numbers)) {
      link.same |= number == *own ? 1U << position : 0;
      link.halved |= mayBePair && number == 2 * *own ? leaders & 1U << position : 0;
    }
    isClear &= (link.same | link.halved) != 0;
    explained |= link.same | link.halved;
    model.links.push_back(link);
  }
  if (!isClear || explained != maskTrailingOnes<Positions>(numbers.size()))
    model.links.clear();
  return model;
}

/// Fails unless all that an operand may come from agree on it.
bool InstCache::adapt(const Model &model, MCInst &inst) {
  if (model.links.empty() && ArrayRef(model.numbers) != ArrayRef(numbers))
    return false;
  inst = model.inst;
  for (Link link : model.links) {
    SmallVector<unsigned, 8> doubled;
    for (Positions rest = link.same; rest != 0; rest &= rest - 1)
      doubled.push_back(2 * numbers[countr_zero(rest)]);
    for (Positions rest = link.halved; rest != 0; rest &= rest - 1)
      doubled.push_back(numbers[countr_zero(rest)]);
    MCOperand &operand = inst.getOperand(link.operand);
    if (!all_equal(doubled) || doubled.front() % 2 != 0)
      return false;
    operand.setReg(renumber(operand.getReg(), doubled.front() / 2));
    if (!operand.getReg())
      return false;
  }
  return true;
}

/// Sends one line through the target's parser.
bool InstCache::parse(StringRef line) {
  getLexer().setBuffer(getSourceManager().getMemoryBuffer(1)->getBuffer(), line.begin() + 1);
  StringRef mnemonic = Lex().getString();
  SMLoc loc = getTok().getLoc();
  Lex();
  MCTargetAsmParser &target = getParser().getTargetParser();
  ParseInstructionInfo info;
  SmallVector<std::unique_ptr<MCParsedAsmOperand>, 8> operands;
  unsigned opcode = 0;
  uint64_t problem = 0;
  return target.parseInstruction(info, mnemonic, loc, operands) ||
         target.matchAndEmitInstruction(loc, opcode, operands, getStreamer(), problem,
                                        /*MatchingInlineAsm=*/false);
}

/// One that depends on where the line stands, through `.` say, is not.
static bool isRepeatable(const MCOperand &operand, StringRef line) {
  MCValue value;
  if (!operand.isExpr())
    return !operand.isInst();
  return operand.getExpr()->evaluateAsRelocatable(value, nullptr) && !value.getSubSym() &&
         value.getAddSym() && !value.getAddSym()->getName().empty() &&
         line.contains(value.getAddSym()->getName());
}

bool InstCache::buildOrParse(StringRef line) {
  StringRef label;
  if (StringRef rest = line.rtrim("0123456789_"); rest.ends_with(kLabelPrefix))
    label = line.drop_front(rest.size() - kLabelPrefix.size() + 1);
  if (!findPattern(line.drop_back(label.size())))
    return parse(line);
  auto isExpr = [](const MCOperand &operand) { return operand.isExpr(); };
  SmallVector<Model, 0> &known = models[pattern];
  MCInst inst;
  if (any_of(known, [&](const Model &model) { return adapt(model, inst); })) {
    if (!label.empty())
      find_if(inst, isExpr)
          ->setExpr(MCSymbolRefExpr::create(getContext().getOrCreateSymbol(label), getContext()));
    getStreamer().emitInstruction(inst, getParser().getTargetParser().getSTI());
    return false;
  }

  if (parse(line))
    return true;
  if (numEncoded != 1 || known.size() == kMaxModels ||
      !all_of(lastInst, [&](const MCOperand &operand) { return isRepeatable(operand, line); }))
    return false;
  if (label.empty() || (count_if(lastInst, isExpr) == 1 &&
                        isa<MCSymbolRefExpr>(find_if(lastInst, isExpr)->getExpr())))
    known.push_back(makeModel());
  return false;
}

bool InstCache::emitLine(StringRef line, bool startsRun) {
  auto [entry, isNew] = encodings.try_emplace(CachedHashStringRef(line));
  // The streamer marks the start of code, and of a source line, when it gets an instruction.
  if (!entry->second.empty() && !startsRun) {
    static_cast<MCObjectStreamer &>(getStreamer())
        .appendContents({entry->second.data(), entry->second.size()});
    return false;
  }
  numEncoded = numFixups = 0;
  if (buildOrParse(line))
    return true;
  if (numEncoded != 1 || numFixups != 0)
    encodings.erase(entry);
  else if (isNew)
    entry->second = lastBytes.str().copy(storage);
  return false;
}

bool InstCache::parseRun(StringRef, SMLoc loc) {
  StringRef text = getSourceManager().getMemoryBuffer(1)->getBuffer();
  StringRef rest = text.drop_front(loc.getPointer() - text.begin() + kRunDirective.size());
  for (bool startsRun = true; isInstruction(rest); startsRun = false) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    if (emitLine(line, startsRun))
      return true;
  }
  getLexer().setBuffer(text, rest.begin());
  Lex();
  return false;
}
