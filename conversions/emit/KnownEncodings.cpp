#include "conversions/emit/KnownEncodings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace lathe;

/// The instructions that follow this directive, up to a label or another directive, are a run.
constexpr StringLiteral kRunDirective = ".lathe_run";
constexpr StringLiteral kLabelPrefix = " .LBB";

class KnownEncodings::Emitter : public MCCodeEmitter {
public:
  Emitter(KnownEncodings &known, std::unique_ptr<MCCodeEmitter> inner)
      : known(known), inner(std::move(inner)) {}

  void encodeInstruction(const MCInst &inst, SmallVectorImpl<char> &bytes,
                         SmallVectorImpl<MCFixup> &fixups,
                         const MCSubtargetInfo &subtarget) const override {
    if (!known.replacement.empty())
      return append_range(bytes, std::exchange(known.replacement, {}));
    size_t start = bytes.size(), oldFixups = fixups.size();
    inner->encodeInstruction(inst, bytes, fixups, subtarget);
    known.lastInst = inst;
    known.lastBytes.assign(bytes.begin() + start, bytes.end());
    ++known.numEncoded;
    known.numFixups += fixups.size() - oldFixups;
  }

private:
  KnownEncodings &known;
  std::unique_ptr<MCCodeEmitter> inner;
};

std::unique_ptr<MCCodeEmitter> KnownEncodings::wrap(std::unique_ptr<MCCodeEmitter> emitter) {
  return std::make_unique<Emitter>(*this, std::move(emitter));
}

void KnownEncodings::Initialize(MCAsmParser &parser) {
  MCAsmParserExtension::Initialize(parser);
  parser.addDirectiveHandler(kRunDirective,
                             {this, HandleDirective<KnownEncodings, &KnownEncodings::parseRun>});
}

static bool isInstruction(StringRef line) {
  return line.size() > 1 && line[0] == '\t' && isLower(line[1]);
}

std::string KnownEncodings::markRuns(StringRef text) const {
  std::string marked;
  marked.reserve(text.size() + (text.size() / 4));
  bool isInRun = false;
  for (StringRef line : split(text, '\n')) {
    if (!std::exchange(isInRun, isInstruction(line)) && isInRun)
      marked.append(kRunDirective).push_back('\n');
    marked.append(line).push_back('\n');
  }
  return marked;
}

/// Puts the pattern in `key`. Within brackets only the first number counts, and the pattern has
/// the distances to the others. A list of core registers is a mask, so it stays whole.
std::optional<uint64_t> KnownEncodings::findPattern(StringRef line) {
  key.clear();
  uint64_t numbers = 1;
  std::optional<unsigned> firstOfList;
  bool isInList = false;
  for (size_t at = 0; at < line.size();) {
    char c = line[at++];
    key.push_back(c);
    if (c == '{' || c == '}') {
      isInList = c == '{';
      firstOfList.reset();
    }
    if (at < 2 || isAlnum(line[at - 2]) || line[at - 2] == '_' || line[at - 2] == '.' ||
        !prefixes.contains(c) || (isInList && c == 'r'))
      continue;
    StringRef rest = line.drop_front(at);
    bool isRange = rest.consume_front("[");
    unsigned number = 0, last = 0;
    if (rest.empty() || !isDigit(rest.front()) || rest.consumeInteger(10, number) ||
        (isRange && (!rest.consume_front(":") || rest.consumeInteger(10, last))) ||
        (!rest.empty() && (isAlnum(rest.front()) || rest.front() == '_')))
      continue;
    if (number > UINT8_MAX || numbers >> 56 != 0)
      return std::nullopt;
    at = line.size() - rest.size();
    key.append({"\n", StringRef(isRange ? "[" : "")});
    if (isRange || firstOfList)
      key.push_back(static_cast<char>(isRange ? last - number : number - *firstOfList));
    if (!firstOfList)
      numbers = numbers << 8 | number;
    if (isInList && !firstOfList)
      firstOfList = number;
  }
  return numbers;
}

/// Sends one line through the target's parser.
bool KnownEncodings::assemble(StringRef line) {
  numEncoded = numFixups = 0;
  StringRef mnemonic = line.drop_front().take_until([](char c) { return c == ' '; });
  SMLoc loc = SMLoc::getFromPointer(mnemonic.begin());
  getLexer().setBuffer(getSourceManager().getMemoryBuffer(1)->getBuffer(), mnemonic.end());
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

/// A branch is an earlier one with another label.
bool KnownEncodings::emitBranch(StringRef line, size_t labelStart) {
  auto isLabel = [](const MCOperand &operand) { return operand.isExpr(); };
  Pattern &pattern = patterns[line.take_front(labelStart)];
  if (pattern.size == 0) {
    if (assemble(line))
      return true;
    if (numEncoded == 1 && numFixups == 1 && count_if(lastInst, isLabel) == 1 &&
        isa<MCSymbolRefExpr>(find_if(lastInst, isLabel)->getExpr()))
      pattern = {lastInst, static_cast<unsigned>(lastBytes.size()), {}};
    return false;
  }
  MCSymbol *label = getContext().getOrCreateSymbol(line.drop_front(labelStart));
  find_if(pattern.inst, isLabel)->setExpr(MCSymbolRefExpr::create(label, getContext()));
  getStreamer().emitInstruction(pattern.inst, getParser().getTargetParser().getSTI());
  return false;
}

bool KnownEncodings::emitLine(StringRef line) {
  if (StringRef rest = line.rtrim("0123456789_"); rest.ends_with(kLabelPrefix))
    return emitBranch(line, rest.size() - kLabelPrefix.size() + 1);
  std::optional<uint64_t> numbers = findPattern(line);
  if (!numbers)
    return assemble(line);

  Pattern &pattern = patterns[key];
  Example rest = {*numbers, 0};
  for (Example example : pattern.basis)
    if ((rest.numbers ^ example.numbers) < rest.numbers)
      rest = {rest.numbers ^ example.numbers, rest.bytes ^ example.bytes};
  char bytes[sizeof(uint64_t)] = {};
  if (rest.numbers == 0) {
    support::endian::write64le(bytes, rest.bytes);
    replacement = StringRef(bytes, pattern.size);
    getStreamer().emitInstruction(pattern.inst, getParser().getTargetParser().getSTI());
    return false;
  }

  if (assemble(line))
    return true;
  if (numEncoded != 1 || numFixups != 0 || lastBytes.size() > sizeof(bytes))
    return false;
  if (pattern.basis.empty())
    pattern = {lastInst, static_cast<unsigned>(lastBytes.size()), {}};
  copy(lastBytes, bytes);
  if (lastInst.getOpcode() == pattern.inst.getOpcode() && lastBytes.size() == pattern.size)
    pattern.basis.push_back({rest.numbers, rest.bytes ^ support::endian::read64le(bytes)});
  return false;
}

bool KnownEncodings::parseRun(StringRef, SMLoc loc) {
  StringRef text = getSourceManager().getMemoryBuffer(1)->getBuffer();
  StringRef rest = text.drop_front(loc.getPointer() - text.begin() + kRunDirective.size() + 1);
  while (isInstruction(rest)) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    if (emitLine(line))
      return true;
  }
  getLexer().setBuffer(text, rest.begin());
  Lex();
  return false;
}
