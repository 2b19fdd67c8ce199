// LLVM's streamer of text does the normalising. With its encodings shown, each instruction passes
// through a code emitter, which is the place to see it whole.

#include "conversions/raise/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;
using namespace lathe::raise;

namespace {

class Recorder : public MCCodeEmitter {
public:
  Recorder(MCCodeEmitter *encoder, const SourceMgr &sources, std::vector<Line> &seen)
      : encoder(encoder), sources(sources), seen(seen) {}

  void encodeInstruction(const MCInst &inst, SmallVectorImpl<char> &bytes,
                         SmallVectorImpl<MCFixup> &fixups,
                         const MCSubtargetInfo &subtarget) const override {
    encoder->encodeInstruction(inst, bytes, fixups, subtarget);
    Line &line = seen.emplace_back(Line{Line::Kind::Instruction, ""});
    line.inst = inst;
    line.bytes.assign(bytes.begin(), bytes.end());
    std::tie(line.line, line.column) = locate(inst.getLoc());
  }

private:
  /// The text of a macro or a repetition is in a buffer that knows no parent, so such an
  /// instruction takes the place of the one before it.
  std::pair<unsigned, unsigned> locate(SMLoc loc) const {
    unsigned buffer = sources.FindBufferContainingLoc(loc);
    while (buffer > sources.getMainFileID() && sources.getParentIncludeLoc(buffer).isValid()) {
      loc = sources.getParentIncludeLoc(buffer);
      buffer = sources.FindBufferContainingLoc(loc);
    }
    if (buffer == sources.getMainFileID())
      return sources.getLineAndColumn(loc, buffer);
    return {seen.size() > 1 ? seen[seen.size() - 2].line : 1, 1};
  }

  std::unique_ptr<MCCodeEmitter> encoder;
  const SourceMgr &sources;
  std::vector<Line> &seen;
};

} // namespace

static std::string tidy(StringRef text) {
  std::string result = text.trim().str();
  replace(result, '\t', ' ');
  return result;
}

Listing::Listing(const AssemblerJob &job) : mc(job) {
  auto createPrinter = [&] {
    return std::unique_ptr<MCInstPrinter>(mc.target.createMCInstPrinter(
        job.triple, mc.syntax->getAssemblerDialect(), *mc.syntax, *mc.instructions, *mc.registers));
  };
  printer = createPrinter();
  mc.options.ShowMCEncoding = mc.options.AsmVerbose = true;
  mc.context.setUseNamesOnTempLabels(true);
  std::string text;
  raw_string_ostream stream(text);
  std::vector<Line> instructions;
  std::unique_ptr<MCStreamer> streamer(mc.target.createAsmStreamer(
      mc.context, std::make_unique<formatted_raw_ostream>(stream), createPrinter(),
      std::make_unique<Recorder>(mc.target.createMCCodeEmitter(*mc.instructions, mc.context),
                                 mc.sources, instructions),
      std::unique_ptr<MCAsmBackend>(
          mc.target.createMCAsmBackend(*mc.subtarget, *mc.registers, mc.options))));
  subtarget = mc.parse(*streamer);
  streamer.reset();
  addLines(text, instructions);
}

/// A string may hold the marker.
static StringRef dropComment(StringRef text, StringRef marker) {
  bool isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!isQuoted && text.drop_front(at).starts_with(marker) && (at == 0 || isSpace(text[at - 1])))
      return text.take_front(at);
    isQuoted ^= text[at] == '"';
    at += text[at] == '\\' ? 1 : 0;
  }
  return text;
}

void Listing::addLines(StringRef text, MutableArrayRef<Line> instructions) {
  StringRef marker = mc.syntax->getCommentString();
  Line place = {Line::Kind::Label, "", 1, 1};
  for (StringRef whole : split(text, '\n')) {
    StringRef code = dropComment(whole, marker);
    if (!instructions.empty())
      std::tie(place.line, place.column) = std::tie(instructions[0].line, instructions[0].column);
    // The encoding may follow other comments, on a line of its own.
    if (whole.drop_front(code.size()).contains(" encoding: [") && !instructions.empty()) {
      std::string spelling = tidy(code);
      if (spelling.empty() && !lines.empty()) {
        spelling = lines.back().text;
        lines.pop_back();
      }
      lines.push_back(std::move(instructions.consume_front()));
      lines.back().text = spelling;
    } else if (code = code.rtrim(); !code.empty()) {
      bool isLabel = !isSpace(code.front()) && code.consume_back(":");
      lines.push_back({isLabel ? Line::Kind::Label : Line::Kind::Directive, tidy(code), place.line,
                       place.column});
    }
  }
}

std::string Listing::spell(const MCInst &inst) const {
  std::string text;
  raw_string_ostream stream(text);
  printer->printInst(&inst, /*Address=*/0, /*Annot=*/"", subtarget ? *subtarget : *mc.subtarget,
                     stream);
  return tidy(text);
}
