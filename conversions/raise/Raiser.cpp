#include "conversions/raise/Raiser.h"
#include "dialects/mach/CodeSize.h"
#include "passes/raised/Attributes.h"

#include "llvm/ADT/StringExtras.h"

#include <set>
#include <thread>

using namespace mlir;
using namespace lathe;
using namespace lathe::raise;

std::unique_ptr<Syntax> Syntax::create(const mach::TargetInfo &target) {
  StringRef dialect = target.getAttr().getTargetDialect();
  if (dialect == "gcn")
    return createGcnSyntax(target);
  return dialect == "a32" || dialect == "a64" ? createArmSyntax(target) : nullptr;
}

static void ignore(const llvm::SMDiagnostic &, llvm::MCContext &) {}

AssemblerJob raise::getJob(StringRef text, const mach::TargetInfo &target) {
  mach::TargetAttr attr = target.getAttr();
  return {text, llvm::Triple(attr.getTriple()), attr.getCpu(), attr.getFeatures(), ignore, nullptr};
}

std::optional<Match> Raiser::match(StringRef text, const Line &line,
                                   function_ref<bool(const Match &)> isWanted) const {
  auto matchAs = [&](StringRef spelling) -> std::optional<Match> {
    for (Match &found : findMatches(spelling, syntax.getTables(), builder.getTarget(), syntax))
      if (syntax.accepts(found) && isWanted(found))
        return std::move(found);
    return std::nullopt;
  };
  std::optional<Match> found = matchAs(text);
  if (!found)
    for (const std::string &spelling : syntax.respell(text, line))
      if (found = matchAs(spelling); found)
        break;
  return found;
}

void Raiser::erase(Guess guess) {
  SmallVector<Value> operands(guess.inst->getOperands());
  guess.inst->erase();
  if (guess.guard)
    guess.guard->erase();
  for (Value operand : operands)
    if (auto symbol = operand.getDefiningOp<mach::SymbolOp>())
      symbol.erase();
}

static bool isValid(mach::InstOp inst, const mach::TargetInfo &target) {
  // Other threads' messages must still be heard.
  ScopedDiagnosticHandler silencer(inst->getContext(),
                                   [own = std::this_thread::get_id()](Diagnostic &) {
                                     return success(own == std::this_thread::get_id());
                                   });
  return succeeded(mach::verifyInstruction(inst, &target, mach::Stage::Final));
}

bool Raiser::tryToBuild(StringRef text, ArrayRef<Line> lines, const Match *guard) {
  auto build = [&](const Match &found) {
    if (found.form->has(mach::Flag::IsBranch) || found.form->has(mach::Flag::IsExit))
      return false;
    Guess guess = {lines, nullptr, found.build(builder)};
    if (guard) {
      OpBuilder::InsertionGuard place(builder);
      builder.setInsertionPoint(guess.inst);
      guess.guard = guard->build(builder);
    }
    if (isValid(guess.inst, builder.getTarget()) &&
        (!guard || isValid(guess.guard, builder.getTarget()))) {
      guesses.push_back(guess);
      return true;
    }
    erase(guess);
    return false;
  };
  return match(text, lines.front(), build).has_value();
}

size_t Raiser::raise(ArrayRef<Line> lines) {
  const Line &line = lines.front();
  ArrayRef<Line> sequence = lines.take_front(syntax.getSequenceLength(line.getHead()))
                                .take_while(std::mem_fn(&Line::isInstruction));
  auto texts = llvm::map_range(sequence, [](const Line &each) { return StringRef(each.text); });
  if (sequence.size() > 1 && tryToBuild(llvm::join(texts, "\n"), sequence, nullptr))
    return sequence.size();
  if (tryToBuild(line.text, line, nullptr))
    return 1;
  if (std::string other = syntax.findEquivalent(line.text);
      !other.empty() && tryToBuild(other, line, nullptr)) {
    guesses.back().inst->setAttr(kSpellingAttrName, builder.getStringAttr(line.text));
    return 1;
  }
  std::optional<Syntax::Conditional> parts = syntax.splitCondition(line, listing);
  return parts && tryToBuild(parts->text, line, &parts->guard) ? 1 : 0;
}

void Raiser::confirm(function_ref<void(ArrayRef<Line>)> replace) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto printer = syntax.createPrinter(builder.getFunction()->getParentOfType<ModuleOp>(), out);
  for (Guess guess : guesses) {
    // One that has a spelling is printed as that, and needs no proof.
    if (!guess.inst->hasAttr(kSpellingAttrName))
      (void)printer->printAlone(guess.inst);
    out << "\t.ident \"\"\n";
  }
  Listing again(getJob(text, builder.getTarget()));
  ArrayRef<Line> rest = again.lines;
  for (Guess guess : std::exchange(guesses, {})) {
    ArrayRef<Line> own = rest.take_until([](const Line &x) { return x.getHead() == ".ident"; });
    rest = rest.drop_front(std::min(own.size() + 1, rest.size()));
    if (guess.inst->hasAttr(kSpellingAttrName) ||
        llvm::equal(llvm::make_filter_range(own, std::mem_fn(&Line::isInstruction)), guess.lines,
                    [](const Line &a, const Line &b) { return a.bytes == b.bytes; })) {
      guesses.push_back(guess);
      continue;
    }
    builder.moveBefore(guess.guard ? guess.guard : guess.inst);
    replace(guess.lines);
    builder.setInsertionPointAfter(guess.inst);
    erase(guess);
  }
}

void Raiser::discard() { llvm::for_each(std::exchange(guesses, {}), erase); }

std::string raise::escapeText(StringRef text) { return llvm::join(llvm::split(text, '$'), "$$"); }

static void setSize(mach::InlineAsmOp op, size_t bytes) {
  op->setAttr(mach::kBytesAttrName, Builder(op).getI64IntegerAttr(static_cast<int64_t>(bytes)));
}

mach::InlineAsmOp raise::buildText(mach::InstBuilder &builder, StringRef text, unsigned bytes) {
  auto op = mach::InlineAsmOp::create(builder, builder.getLoc(), TypeRange(), ValueRange(),
                                      escapeText(text), ArrayRef<mach::Place>(),
                                      /*isVolatile=*/true, /*touchesMemory=*/false);
  setSize(op, bytes);
  return op;
}

mach::InlineAsmOp Raiser::buildOpaque(const Line &line) {
  const mach::TargetInfo &target = builder.getTarget();
  const llvm::MCRegisterInfo &names = *listing.mc.registers;
  const llvm::MCInstrDesc &desc = listing.mc.instructions->get(line.inst.getOpcode());
  // Single units, since a tuple here need not be aligned as Lathe's are.
  std::set<std::pair<unsigned, int>> reads, writes;
  bool isVolatile = desc.hasUnmodeledSideEffects();
  auto note = [&](llvm::MCRegister reg, bool isWritten) {
    if (!reg || syntax.isHarmless(names.getName(reg)))
      return;
    bool isKnown = false;
    for (llvm::MCRegister part : names.subregs_inclusive(reg)) {
      mach::RegType type = syntax.findRegister(names.getName(part));
      isKnown |= static_cast<bool>(type);
      for (int unit = 0; type && unit < static_cast<int>(type.getUnits()); ++unit)
        (isWritten ? writes : reads).insert({target.getBank(type), type.getFirst() + unit});
    }
    isVolatile |= !isKnown;
  };
  // LLVM does not say of `vldm` that it writes its list.
  bool loadsList =
      desc.variadicOpsAreDefs() || (desc.isVariadic() && desc.mayLoad() && !desc.mayStore());
  for (auto [index, operand] : llvm::enumerate(line.inst))
    if (operand.isReg())
      note(operand.getReg(),
           index < desc.getNumOperands() - (desc.isVariadic() ? 1 : 0)
               ? index < desc.getNumDefs() || desc.operands()[index].isOptionalDef()
               : loadsList || index < desc.getNumDefs());
  for (llvm::MCRegister reg : desc.implicit_uses())
    note(reg, /*isWritten=*/false);
  for (llvm::MCRegister reg : desc.implicit_defs())
    note(reg, /*isWritten=*/true);
  // Arm's parser leaves a written-back base out, and gives only the first register of some lists.
  for (auto [index, operand] : llvm::enumerate(line.inst))
    if (operand.isReg() && desc.getOperandConstraint(index, llvm::MCOI::TIED_TO) >= 0)
      note(operand.getReg(), /*isWritten=*/true);
  forEachName(line.getTail(), [&](StringRef name) {
    mach::RegType type = syntax.findRegister(name.upper());
    for (int index = 0; type && index < static_cast<int>(type.getUnits()); ++index)
      if (std::pair unit(target.getBank(type), type.getFirst() + index);
          reads.count(unit) + writes.count(unit) == 0) {
        reads.insert(unit);
        writes.insert(unit);
      }
  });
  // LLVM does not say that this shift reads the carry.
  if (line.getHead().starts_with("rrx") || line.getTail().contains(", rrx"))
    if (mach::RegType flags = syntax.findRegister("CPSR"))
      reads.insert({target.getBank(flags), 0});
  if (syntax.splitCondition(line, listing))
    reads.insert(writes.begin(), writes.end());

  SmallVector<Type> results;
  SmallVector<Value> operands;
  SmallVector<mach::Place> places;
  auto addPlace = [&](unsigned bank, int unit) {
    mach::Place &place = places.emplace_back();
    if (!target.isReserved(bank, unit) &&
        target.getBanks()[bank].kind != mach::BankInfo::Kind::Flag)
      place.fixed = unit;
    return target.getType(bank, 1, unit);
  };
  for (auto [bank, unit] : writes)
    results.push_back(addPlace(bank, unit));
  for (auto [bank, unit] : reads)
    operands.push_back(builder.physReg(addPlace(bank, unit)));
  auto op =
      mach::InlineAsmOp::create(builder, builder.getLoc(), results, operands, escapeText(line.text),
                                places, isVolatile, desc.mayLoad() || desc.mayStore());
  setSize(op, line.bytes.size());
  return op;
}
