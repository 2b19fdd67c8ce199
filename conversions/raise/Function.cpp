// Makes blocks of a function's labels and branches, in the text's order.
//
// What the dialects cannot say in as many instructions, such as a conditional return, gets ops that
// mean the same and a spelling that prints the original.

#include "conversions/raise/Function.h"
#include "conversions/raise/Raiser.h"
#include "passes/raised/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;
using Kind = Syntax::Transfer::Kind;

namespace {

class FunctionRaiser {
public:
  FunctionRaiser(const Outline::Function &source, mach::FuncOp func, const Listing &listing,
                 const Syntax &syntax)
      : lines(source.lines), func(func), listing(listing), syntax(syntax),
        builder(func, *mach::TargetInfo::lookup(func)), raiser(listing, syntax, builder) {}

  LogicalResult run(function_ref<bool(StringRef)> isNamedOutside);

private:
  Location locate(const Line &line) const {
    return FileLineColLoc::get(cast<FileLineColLoc>(func->getLoc()).getFilename(), line.line,
                               line.column);
  }
  bool mayTransfer(const Line &line) const;
  LogicalResult labelDistances();
  LogicalResult sortLabels(function_ref<bool(StringRef)> isNamedOutside);
  LogicalResult addDirective(const Line &line);
  LogicalResult addInstruction(ArrayRef<Line> &rest);
  bool addTransfer(StringRef text, const Line &line);
  void addOpaque(const Line &line);
  void enter(Block *block);
  void endText();
  void spell(Operation *op, StringRef text) {
    op->setAttr(kSpellingAttrName, builder.getStringAttr(text));
  }

  std::vector<Line> lines;
  mach::FuncOp func;
  const Listing &listing;
  const Syntax &syntax;
  mach::InstBuilder builder;
  Raiser raiser;
  /// The labels that are branched to.
  llvm::StringMap<Block *> blocks;
  /// Those whose address is used, so that a computed branch may go there.
  llvm::SetVector<Block *> landings;
  /// The others that are used, with the data that follows each.
  llvm::StringMap<std::string> kept;
  /// Blocks that print nothing, and so can come last.
  Region silent;
};

} // namespace

static bool isEnded(Block *block) {
  return !block->empty() && block->back().hasTrait<OpTrait::IsTerminator>();
}

static bool isData(const Line &line) {
  return line.kind == Line::Kind::Directive && !line.getHead().starts_with(".p2align");
}

bool FunctionRaiser::mayTransfer(const Line &line) const {
  return listing.mc.instructions->get(line.inst.getOpcode())
      .mayAffectControlFlow(line.inst, *listing.mc.registers);
}

/// Gives a label to the target of each branch that has a number in place of one.
LogicalResult FunctionRaiser::labelDistances() {
  for (size_t index = 0; index < lines.size(); ++index) {
    std::optional<int64_t> distance =
        lines[index].isInstruction() ? syntax.getDistance(lines[index]) : std::nullopt;
    if (!distance)
      continue;
    size_t at = index;
    auto isMeasured = [&](size_t other) {
      return other < lines.size() && lines[other].kind != Line::Kind::Directive;
    };
    while (*distance > 0 && isMeasured(at))
      *distance -= static_cast<int64_t>(lines[at++].bytes.size());
    while (at <= index && *distance < 0 && isMeasured(at - 1))
      *distance += static_cast<int64_t>(lines[--at].bytes.size());
    if (*distance != 0)
      return emitError(locate(lines[index]), "cannot tell where this branch goes: give it a label");
    Line label = {Line::Kind::Label, ".Ldistance" + std::to_string(lines.size()),
                  lines[index].line};
    lines[index].text = (lines[index].getHead() + " " + label.text).str();
    lines.insert(lines.begin() + static_cast<ptrdiff_t>(at), label);
    // A label before the branch has moved it on.
    index += at <= index ? 1 : 0;
  }
  return success();
}

LogicalResult FunctionRaiser::sortLabels(function_ref<bool(StringRef)> isNamedOutside) {
  llvm::StringSet<> branchedTo;
  llvm::StringSet<> mentioned, mayBeTargets;
  for (const Line &line : lines) {
    bool branches = line.isInstruction() && mayTransfer(line) &&
                    !listing.mc.instructions->get(line.inst.getOpcode()).isCall();
    forEachName(line.kind == Line::Kind::Label ? "" : line.getTail(), [&](StringRef name) {
      (branches ? branchedTo : mentioned).insert(name);
      // An address that is only subtracted is where something counts from.
      StringRef before(line.text.data(), name.data() - line.text.data());
      if (!branches && !before.rtrim("( ").ends_with("-"))
        mayBeTargets.insert(name);
    });
  }
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (line.kind != Line::Kind::Label)
      continue;
    StringRef name = Cursor(line.text).readName();
    ArrayRef<Line> next = ArrayRef(lines).drop_front(index).drop_while(
        [](const Line &x) { return !x.isInstruction() && !isData(x); });
    bool isCode = !next.empty() && next.front().isInstruction();
    bool isOutside = isNamedOutside(name);
    bool isLanding = isCode && (isOutside || mayBeTargets.contains(name) ||
                                (mentioned.contains(name) && branchedTo.contains(name)));
    if (!isCode && isOutside)
      return emitError(locate(line)) << "the label '" << name << "' is used outside its function";
    if (isLanding || branchedTo.contains(name))
      blocks[name] = &silent.emplaceBlock();
    if (isLanding)
      landings.insert(blocks[name]);
    if (isLanding || !mentioned.contains(name))
      continue;
    std::string &data = kept[name];
    StringRef ownLabel;
    for (const Line &item : ArrayRef(lines).drop_front(index + 1)) {
      // A table may go on past a label, unless it is one of llc's single constants.
      if (item.kind == Line::Kind::Label && (data.empty() || !name.starts_with(".LCPI"))) {
        ownLabel = item.text;
        continue;
      }
      if (!isData(item))
        break;
      // A constant that counts from its own address must do so wherever it is copied.
      std::string text = item.text;
      forEachName(item.getTail(), [&](StringRef other) {
        if (other == ownLabel && text == item.text)
          text.replace(other.data() - item.text.data(), other.size(), ".");
      });
      data += "\n\t" + text;
      ownLabel = "";
    }
  }
  if (branchedTo.contains(func.getSymName()))
    enter(blocks[func.getSymName()] = &silent.emplaceBlock());
  return success();
}

/// Goes on in `block`, which is in `silent` so far, at the end of the function.
void FunctionRaiser::enter(Block *block) {
  if (!isEnded(builder.getBlock()))
    mach::BranchOp::create(builder, builder.getLoc(), ValueRange(), block);
  block->moveBefore(&func.getBody(), func.getBody().end());
  builder.setInsertionPointToEnd(block);
}

/// The code may end without leaving, as after a call that does not return.
void FunctionRaiser::endText() {
  enter(&silent.emplaceBlock());
  spell(mach::BranchOp::create(builder, builder.getLoc(), ValueRange(), builder.getBlock()), "");
}

LogicalResult FunctionRaiser::addDirective(const Line &line) {
  StringRef head = line.getHead();
  auto size = llvm::StringSwitch<int64_t>(head)
                  .Case(".byte", 1)
                  .Cases({".short", ".hword"}, 2)
                  .Cases({".long", ".word"}, 4)
                  .Cases({".quad", ".xword"}, 8)
                  .Cases({".zero", ".p2align", ".p2alignl"},
                         Cursor(line.getTail()).readInteger().value_or(-1))
                  .Default(-1);
  bool aligns = !isData(line);
  if (size < 0 || size > (aligns ? 16 : INT32_MAX))
    return emitError(locate(line))
           << "cannot raise the directive '" << line.text << "' inside a function";
  // Such bytes would run as instructions, of which nothing is known.
  Block *block = builder.getBlock();
  if (!aligns && (block->isEntryBlock() || !block->hasNoPredecessors() ||
                  llvm::is_contained(llvm::make_second_range(blocks), block)))
    return emitError(locate(line))
           << "cannot raise the data '" << line.text << "', which stands among instructions";
  buildText(builder, line.text, aligns ? 1 << size : size);
  return success();
}

/// Returns false if `text` is no such instruction that is understood.
bool FunctionRaiser::addTransfer(StringRef text, const Line &line) {
  Location loc = builder.getLoc();
  auto [kind, to] = syntax.getTransfer(text);
  if (Block *target = blocks.lookup(to.symbol); kind == Kind::Jump && target && to.number == 0) {
    mach::BranchOp::create(builder, loc, ValueRange(), target);
    // A branch to the next block would print nothing.
    enter(&silent.emplaceBlock());
    return true;
  }
  if (kind == Kind::Computed && to.reg && !landings.empty()) {
    auto entries = llvm::to_vector(llvm::seq(static_cast<int32_t>(landings.size())));
    spell(mach::TableBranchOp::create(builder, loc, builder.physReg(to.reg), entries, nullptr,
                                      landings.getArrayRef()),
          text);
    return true;
  }
  if (kind == Kind::Return) {
    spell(mach::ReturnOp::create(builder, loc), text);
    return true;
  }
  if (kind == Kind::Call) {
    Value callee =
        to.reg ? builder.physReg(to.reg) : builder.symbol(to.symbol, *to.number, to.relocation);
    mach::CallOp::create(builder, loc, TypeRange(), callee, ValueRange(),
                         builder.getFunctionType({}, {}));
    return true;
  }
  std::optional<Match> found = raiser.match(text, line, [&](const Match &match) {
    return match.form->has(mach::Flag::IsExit) ||
           (match.form->has(mach::Flag::IsBranch) && blocks.contains(match.label));
  });
  if (!found)
    return false;
  Block *next = found->label.empty() ? nullptr : &silent.emplaceBlock();
  found->build(builder, blocks.lookup(found->label), next);
  if (next)
    enter(next);
  return true;
}

/// One that reads a constant from the function gets a second text, which carries the constant
/// along.
void FunctionRaiser::addOpaque(const Line &line) {
  mach::InlineAsmOp op = raiser.buildOpaque(line);
  forEachName(line.getTail(), [&](StringRef name) {
    if (name == "pc")
      op->setAttr(kImmovableAttrName, builder.getUnitAttr());
    std::string data = kept.lookup(name);
    if (data.empty())
      return;
    size_t at = name.begin() - line.text.data();
    std::string text = escapeText(line.text.substr(0, at)) + ".Lconstant${:uid}" +
                       escapeText(line.text.substr(at + name.size()));
    op->setAttr(kMovableTextAttrName,
                builder.getStringAttr(text +
                                      "\n\tb .Lpast${:uid}\n\t.p2align 4\n.Lconstant${:uid}:" +
                                      escapeText(data) + "\n\t.p2align 2\n.Lpast${:uid}:"));
  });
}

LogicalResult FunctionRaiser::addInstruction(ArrayRef<Line> &rest) {
  const Line &line = rest.front();
  bool readsPool = false;
  forEachName(line.getTail(), [&](StringRef name) { readsPool |= kept.contains(name); });
  if (size_t count = readsPool ? 0 : raiser.raise(rest)) {
    rest = rest.drop_front(count);
    return success();
  }
  rest = rest.drop_front();
  if (!readsPool && addTransfer(line.text, line)) {
    if (!builder.getBlock()->empty() && isa<mach::CallOp>(builder.getBlock()->back()) &&
        llvm::any_of(rest.take_until(std::mem_fn(&Line::isInstruction)), isData))
      endText();
    return success();
  }
  if (!mayTransfer(line)) {
    addOpaque(line);
    return success();
  }

  std::optional<Syntax::Conditional> parts = syntax.splitCondition(line, listing);
  Block *side = &silent.emplaceBlock(), *next = &silent.emplaceBlock();
  if (parts) {
    spell(parts->branch.build(builder, side, next), line.text);
    builder.setInsertionPointToEnd(side);
  }
  if (!parts || !addTransfer(parts->text, line))
    return emitError(locate(line)) << "cannot tell where '" << line.text << "' goes";
  if (!isEnded(side))
    mach::BranchOp::create(builder, builder.getLoc(), ValueRange(), next);
  for (Operation &op : *side)
    spell(&op, "");
  enter(next);
  return success();
}

LogicalResult FunctionRaiser::run(function_ref<bool(StringRef)> isNamedOutside) {
  builder.setInsertionPointToEnd(&func.front());
  LogicalResult result =
      success(succeeded(labelDistances()) && succeeded(sortLabels(isNamedOutside)));
  for (ArrayRef<Line> rest = lines; succeeded(result) && !rest.empty();) {
    const Line &line = rest.front();
    builder.setLoc(locate(line));
    StringRef name = line.kind == Line::Kind::Label ? Cursor(line.text).readName() : "";
    if (line.kind == Line::Kind::Label && !kept.contains(name)) {
      if (Block *block = blocks.lookup(name))
        enter(block);
      if (landings.contains(blocks.lookup(name)))
        buildText(builder, line.text + ":", 0)->setAttr(kImmovableAttrName, builder.getUnitAttr());
      rest = rest.drop_front();
      continue;
    }
    if (isEnded(builder.getBlock()))
      enter(&silent.emplaceBlock());
    if (line.isInstruction()) {
      result = addInstruction(rest);
      continue;
    }
    rest = rest.drop_front();
    if (line.kind == Line::Kind::Directive) {
      result = addDirective(line);
    } else if (!rest.empty() && rest.front().isInstruction() && !mayTransfer(rest.front())) {
      // The label marks the instruction's own address, so nothing may come between them.
      mach::InlineAsmOp op = raiser.buildOpaque(rest.consume_front());
      op.setText(escapeText(line.text) + ":\n\t" + op.getText().str());
      op.setIsVolatile(true);
    } else {
      buildText(builder, line.text + ":", 0);
    }
  }

  if (!isEnded(builder.getBlock()))
    endText();
  func.getBody().getBlocks().splice(func.getBody().end(), silent.getBlocks());
  if (failed(result))
    return failure();
  raiser.confirm([&](ArrayRef<Line> wrong) {
    for (const Line &line : wrong)
      addOpaque(line);
  });
  return success();
}

LogicalResult raise::raiseFunction(const Outline::Function &source, mach::FuncOp func,
                                   const Listing &listing, const Syntax &syntax,
                                   function_ref<bool(StringRef)> isNamedOutside) {
  return FunctionRaiser(source, func, listing, syntax).run(isNamedOutside);
}
