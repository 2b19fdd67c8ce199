#include "dialects/mach/InstBuilder.h"

using namespace mlir;
using namespace lathe::mach;

InstBuilder::InstBuilder(FunctionOpInterface func, const TargetInfo &target)
    : OpBuilder(func.getContext()), func(func), target(target), loc(func.getLoc()),
      noAttributes(getDictionaryAttr({})) {}

void InstBuilder::findNames() {
  if (std::exchange(hasFoundNames, true))
    return;
  for (Operation &op : getEntry()) {
    if (auto constant = dyn_cast<ImmOp>(op))
      imms.try_emplace(constant.getValue(), constant);
    else if (auto name = dyn_cast<PhysRegOp>(op))
      physRegs.try_emplace(name.getType(), name);
    else
      break;
  }
}

void InstBuilder::moveBefore(Operation *op) {
  setInsertionPoint(op);
  loc = op->getLoc();
}

void InstBuilder::moveAfter(Operation *op) {
  setInsertionPointAfter(op);
  loc = op->getLoc();
}

const Form &InstBuilder::resolve(FormRef &variant) {
  if (const Form *form = target.findForm(variant))
    return *form;
  if (!variant.row)
    llvm::reportFatalInternalError("an instruction was built from no row");
  if (!failed && variant)
    reportMissingFeatures(loc, variant, target);
  else if (!failed)
    emitError(loc) << "'" << variant.row->name << "' has no variant for these operands";
  failed = true;
  if (!variant)
    variant.form = variant.row->forms.data();
  return *variant.form;
}

InstOp InstBuilder::build(FormRef variant, TypeRange results, ValueRange operands, Fields fields,
                          BlockRange successors) {
  const Form &form = resolve(variant);
  InstProperties properties;
  properties.reset(variant);
  for (const FieldValue &field : fields) {
    int index = form.findField(field.id);
    if (index >= 0 && form.fields[index].accepts(field.value)) {
      properties.fields[index] = static_cast<int32_t>(field.value);
    } else if (!failed && (index >= 0 || field.value != 0)) {
      emitError(loc) << "'" << variant.row->name << "' cannot encode " << field.value << " as "
                     << (index < 0 ? StringLiteral("a field") : form.fields[index].name);
      failed = true;
    }
  }
  return InstOp(
      insert(Operation::create(loc, getOperationName(*variant.row, *getContext()), results,
                               operands, noAttributes, &properties, successors, /*numRegions=*/0)));
}

InstOp InstBuilder::buildWithInferredTypes(FormRef variant, ValueRange operands, Fields fields,
                                           bool withOptional) {
  SmallVector<Type, 4> types;
  for (const OperandDesc &result : resolve(variant).results)
    if (withOptional || !result.optional)
      types.push_back(target.getType(result.defaultBank, result.units));
  return build(variant, types, operands, fields, {});
}

InstOp InstBuilder::inst(FormRef variant, ValueRange operands, Fields fields) {
  return buildWithInferredTypes(variant, operands, fields, /*withOptional=*/false);
}

InstOp InstBuilder::instWithFlags(FormRef variant, ValueRange operands, Fields fields) {
  return buildWithInferredTypes(variant, operands, fields, /*withOptional=*/true);
}

InstOp InstBuilder::instWithTypes(FormRef variant, TypeRange results, ValueRange operands,
                                  Fields fields) {
  return build(variant, results, operands, fields, {});
}

InstOp InstBuilder::branch(FormRef variant, ValueRange operands, Block *taken, Block *otherwise,
                           Fields fields) {
  return build(variant, {}, operands, fields, {taken, otherwise});
}

InstOp InstBuilder::replace(InstOp old, FormRef variant, ValueRange operands) {
  moveBefore(old);
  const Form &form = resolve(variant);
  if (variant.row == &old.getRow() && operands.size() == old.getSources().size() &&
      old.hasDefaultFields()) {
    old.getProperties().reset(variant);
    for (auto [index, operand] : llvm::enumerate(SmallVector<Value, 4>(operands)))
      old->setOperand(index, operand);
    setInsertionPointAfter(old);
    return old;
  }
  SmallVector<FieldValue, 4> fields;
  for (auto [desc, value] : llvm::zip(old.getForm().fields, old.getFields()))
    if (value != desc.defaultValue && form.findField(desc.id) >= 0)
      fields.emplace_back(desc.id, value);
  SmallVector<Value> all(operands);
  llvm::append_range(all, old->getOperands().drop_front(old.getSources().size()));
  InstOp inst = build(variant, old->getResultTypes(), all, fields, old->getSuccessors());
  inst.getProperties().successorOperands = old.getProperties().successorOperands;
  inst.getProperties().implicitUses = old.getProperties().implicitUses;
  inst.getProperties().implicitDefs = old.getProperties().implicitDefs;
  inst.setAccess(old.getAccess());
  inst.setObject(old.getObject());
  old->replaceAllUsesWith(inst);
  old->erase();
  setInsertionPointAfter(inst);
  return inst;
}

Value InstBuilder::imm(int64_t value) {
  findNames();
  Value &result = imms[value];
  if (!result) {
    OpBuilder start = OpBuilder::atBlockBegin(&getEntry(), getListener());
    result = ImmOp::create(start, func->getLoc(), getType<ImmType>(), value);
  }
  return result;
}

Value InstBuilder::physReg(RegType type) {
  findNames();
  Value &result = physRegs[type];
  if (!result) {
    OpBuilder start = OpBuilder::atBlockBegin(&getEntry(), getListener());
    result = PhysRegOp::create(start, func->getLoc(), type);
  }
  return result;
}

Value InstBuilder::symbol(StringRef name, int64_t offset, StringRef relocation) {
  return SymbolOp::create(*this, loc, getType<ImmType>(), name, offset, relocation);
}

Value InstBuilder::undef(RegType type) { return UndefOp::create(*this, loc, type); }

Value InstBuilder::pack(ValueRange parts) {
  // Runs of neighbouring views become one view.
  struct Piece {
    Value source;
    unsigned offset, units;
    Value whole;
  };
  SmallVector<Piece, 8> pieces;
  unsigned units = 0;
  for (Value part : parts) {
    Piece piece = {part, 0, getRegType(part).getUnits(), part};
    units += piece.units;
    if (auto view = part.getDefiningOp<ExtractOp>()) {
      piece.source = view.getSource();
      piece.offset = view.getOffset();
    }
    if (!pieces.empty() && pieces.back().source == piece.source &&
        pieces.back().offset + pieces.back().units == piece.offset) {
      pieces.back().units += piece.units;
      pieces.back().whole = nullptr;
    } else {
      pieces.push_back(piece);
    }
  }
  RegType type = target.getType(target.getBank(parts.front()), units);
  if (llvm::all_of(parts, [](Value part) { return part.getDefiningOp<UndefOp>(); }))
    return undef(type);
  SmallVector<Value, 8> joined;
  for (const Piece &piece : pieces)
    joined.push_back(piece.whole ? piece.whole : extract(piece.source, piece.offset, piece.units));
  return joined.size() == 1 ? joined.front() : PackOp::create(*this, loc, type, joined);
}

Value InstBuilder::extract(Value source, unsigned offset, unsigned units) {
  RegType type = target.getType(target.getBank(source), units);
  while (getRegType(source).getUnits() != units) {
    if (source.getDefiningOp<UndefOp>())
      return undef(type);
    if (auto view = source.getDefiningOp<ExtractOp>()) {
      offset += view.getOffset();
      source = view.getSource();
      continue;
    }
    auto tuple = source.getDefiningOp<PackOp>();
    Value covering;
    if (tuple && !tuple.getType().isAssigned()) {
      unsigned start = 0;
      for (Value part : tuple.getParts()) {
        unsigned end = start + getRegType(part).getUnits();
        if (start <= offset && offset + units <= end) {
          covering = part;
          offset -= start;
          break;
        }
        start = end;
      }
    }
    if (!covering)
      return ExtractOp::create(*this, loc, type, source, offset);
    source = covering;
  }
  return source;
}
