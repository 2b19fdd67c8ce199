// The interface that a target implements to get the shared passes.

#ifndef LATHE_DIALECTS_MACH_TARGETINFO_H
#define LATHE_DIALECTS_MACH_TARGETINFO_H

#include "dialects/mach/InstOp.h"

#include <atomic>
#include <memory>
#include <vector>

namespace lathe::mach {

class InstBuilder;

/// More than any target has, slot banks included.
constexpr unsigned kMaxBanks = 12;

/// A register file of a target, or the slots to which one is spilled.
struct BankInfo {
  enum class Kind : uint8_t {
    /// One value for the whole wave or thread.
    Scalar,
    /// One value for each lane; instructions write only the active lanes.
    PerLane,
    /// A single register that many instructions overwrite, and that is never live across blocks.
    Flag,
  };

  llvm::StringRef name;
  Kind kind = Kind::Scalar;
  /// The units that a type may name.
  unsigned numUnits = 1;
  /// The units that the allocator hands out, the preferred ones first. All others are reserved.
  /// Empty for a flag bank.
  std::vector<uint16_t> order;
  /// A budget of N registers covers the lowest N x `unitsPerRegister` units of `order`, and always
  /// its last `numUnbudgeted`.
  unsigned unitsPerRegister = 1;
  unsigned numUnbudgeted = 0;

  /// The widest `mach.spill` or `mach.reload` that the target wants.
  unsigned maxSpillUnits = 1;
  /// Aligned groups of this many units of one value are spilled together.
  unsigned spillGranule = 1;
  /// TargetInfo adds a slot bank for each bank that is no flag, and links the two. A slot bank has
  /// no `order`: a function has as many slots as its `mach.max_registers` says.
  int slotBank = -1, slotsOf = -1;

  bool holdsSlots() const { return slotsOf >= 0; }
  llvm::ArrayRef<uint16_t> getUnbudgeted() const {
    return llvm::ArrayRef(order).take_back(numUnbudgeted);
  }
};

/// The memory that an instruction may access. The default is all of it.
struct Footprint {
  /// A bit for each address space, in the target's own numbering. Spaces do not overlap.
  uint8_t spaces = 0xff;
  /// If `base` is not null, the access lies within `bytes` bytes from `base + index + offset`.
  mlir::Value base, index;
  int32_t offset = 0, bytes = 0;
};

/// A bit for each piece of state that instructions use without a value for it, such as the lane
/// mask or the rounding mode. The target numbers them.
using StateSet = uint8_t;

/// A bit for each class of instruction that a scheduling hint can name. The target numbers them.
using ClassSet = uint16_t;

/// What an instruction asks of the scheduler, in place of the barrier that a side effect is.
struct SchedulingHint {
  enum class Kind : uint8_t {
    /// Only instructions with no class beyond `classes` may cross it.
    Barrier,
    /// Up to `size` earlier instructions of `classes` come between it and the group before it in
    /// its `pipeline`.
    Group,
    /// The instructions of `classes` are spread evenly among those of `others`, in its whole run.
    Interleave,
  };

  Kind kind;
  ClassSet classes = 0, others = 0;
  unsigned size = 0, pipeline = 0;
};

class TargetInfo {
public:
  virtual ~TargetInfo();

  /// The target of the nearest module around `op`, as it is for the function around `op`. Null if
  /// no module names one.
  static const TargetInfo *lookup(mlir::Operation *op);
  /// The same, but reports an error if there is none.
  static const TargetInfo *require(mlir::Operation *op);

  TargetAttr getAttr() const { return attr; }
  mlir::MLIRContext *getContext() const { return attr.getContext(); }

  llvm::ArrayRef<BankInfo> getBanks() const { return banks; }
  /// The index of a type's bank, or the number of banks if the target has none of that name.
  unsigned getBank(RegType type) const {
    unsigned bank = 0;
    while (bank < bankNames.size() && bankNames[bank] != type.getBank())
      ++bank;
    return bank;
  }
  unsigned getBank(mlir::Value value) const { return getBank(getRegType(value)); }
  /// Faster than RegType::get.
  RegType getType(unsigned bank, unsigned units, int first = RegType::kVirtual) const;
  /// Whether `type` is assigned to units that the allocator never hands out, in no flag bank.
  bool isReserved(RegType type) const {
    return type.isAssigned() && isReserved(getBank(type), type.getFirst());
  }
  bool isReserved(unsigned bank, unsigned unit) const { return reserved[bank][unit]; }

  /// Takes a member of the machine's `Feature` enumeration.
  template <typename Feature>
  bool has(Feature feature) const {
    return (features >> static_cast<unsigned>(feature) & 1) != 0;
  }
  uint64_t getFeatures() const { return features; }

  /// The form that this chip uses for a variant, or null if it has none.
  const Form *findForm(FormRef variant) const {
    const Form *form = variant.form;
    while (form && (form->needs & ~features) != 0)
      form = form->hasAlternative ? form + 1 : nullptr;
    return form;
  }
  /// The form that this chip uses for an op that has passed the verifier.
  const Form &getForm(InstOp inst) const { return *findForm(inst.getFormRef()); }
  /// The alignment that an operand's first unit needs in `bank`.
  unsigned getAlignment(const OperandDesc &desc, unsigned bank) const {
    return std::max<unsigned>(desc.align, getTupleAlignment(bank, desc.units));
  }
  /// Whether an operand can be this constant.
  bool acceptsImm(const OperandDesc &desc, int64_t value) const;

  /// The same target, with the registers that this function must keep for itself reserved.
  virtual const TargetInfo &getFor(FuncOp func) const { return *this; }
  /// Whether the target's code may hold instructions from this table.
  virtual bool usesTable(const Table &table) const = 0;
  /// The assembler's name for an assigned type, such as `v[8:11]`.
  virtual std::string getRegisterName(RegType type) const = 0;
  /// The same for messages, where it may be a slot.
  std::string describe(RegType type) const;
  /// The alignment that every instruction needs of a tuple, whatever its row says.
  virtual unsigned getTupleAlignment(unsigned bank, unsigned units) const { return 1; }
  /// Lowers each bank's count of registers to what the function may use.
  virtual void limitRegisters(FuncOp func, llvm::MutableArrayRef<unsigned> counts) const {}
  /// How many units of a bank cost the function no more, in occupancy say, than `used` do.
  virtual unsigned getFreeUnits(FuncOp func, unsigned bank, unsigned used) const {
    return banks[bank].numUnits;
  }
  /// How many waves of the function run at once if it uses `units[bank]` units of each bank. More
  /// units never give more waves.
  virtual unsigned getOccupancy(FuncOp func, llvm::ArrayRef<unsigned> units) const { return 1; }
  /// For an instruction that may load or store.
  virtual Footprint getFootprint(InstOp inst) const { return {}; }
  /// An instruction of no class crosses no hint that is a barrier.
  virtual ClassSet getClasses(InstOp inst) const { return 0; }
  /// For an instruction with side effects.
  virtual std::optional<SchedulingHint> getSchedulingHint(InstOp inst) const {
    return std::nullopt;
  }
  /// Whether an instruction that writes all lanes is defined only if they are all active, and so
  /// may stand where they could have diverged.
  virtual bool needsAllLanes(InstOp inst) const { return false; }
  /// How many registers at the top of a bank's budget the target needs for its spill code, given
  /// the number of slots that each bank is spilled to. It must not fall as those numbers grow.
  virtual unsigned getWithheldRegisters(FuncOp func, unsigned bank,
                                        llvm::ArrayRef<unsigned> slots) const {
    return 0;
  }
  /// The implicit state that an op writes, and that it reads. One that writes a part reads the
  /// whole. An instruction that writes some has no other side effect. Passes ask ImplicitState.
  virtual StateSet getStateWrites(mlir::Operation *op) const { return 0; }
  virtual StateSet getStateReads(mlir::Operation *op) const { return 0; }
  virtual bool isPreservedByCall(unsigned bank, unsigned unit) const { return false; }
  /// The same for any bank.
  bool survivesCall(unsigned bank, unsigned unit) const {
    return banks[bank].holdsSlots() || isPreservedByCall(bank, unit);
  }

  /// The IsMove and IsSwap variants from which parallel copies are made, the widest first. Those
  /// that the chip lacks, or whose operands do not fit, are passed over. Between them they must
  /// cover any two single units of a bank.
  virtual llvm::ArrayRef<FormRef> getCopyInstructions() const = 0;
  /// Copies a value of a flag bank to a virtual register of another bank, without overwriting any
  /// flag. Returns null if the target cannot.
  virtual mlir::Value buildFlagSave(InstBuilder &builder, mlir::Value flag) const { return {}; }
  /// The reverse of buildFlagSave.
  virtual mlir::Value buildFlagRestore(InstBuilder &builder, mlir::Value saved,
                                       unsigned bank) const {
    return {};
  }

  /// Changes a branch's fields so that it is taken when it was not, for one whose row has no
  /// partner. Returns false if that cannot be done.
  virtual bool invertCondition(InstOp branch) const { return false; }

  /// Decides the `rule` of an operand's constants.
  virtual bool isEncodable(llvm::StringRef rule, int64_t value) const { return false; }
  /// The rules that a table cannot state.
  virtual mlir::LogicalResult verifyInstruction(InstOp inst, Stage stage) const {
    return mlir::success();
  }
  virtual mlir::LogicalResult verifyFunction(FuncOp func) const { return mlir::success(); }

protected:
  /// `banks` are in the order of the tables' Bank records; `features` has a bit for each Feature.
  TargetInfo(TargetAttr attr, std::vector<BankInfo> banks, uint64_t features);

private:
  TargetAttr attr;
  std::vector<BankInfo> banks;
  uint64_t features;
  llvm::SmallVector<mlir::StringAttr, kMaxBanks> bankNames;
  std::vector<std::vector<bool>> reserved;
  mutable std::vector<std::vector<std::atomic<const void *>>> typeCache;
};

/// Added to the dialect that `#mach.target` names.
class TargetDialectInterface : public mlir::DialectInterface::Base<TargetDialectInterface> {
public:
  using Base::Base;
  /// Returns null after an error, such as an unknown chip.
  virtual std::unique_ptr<TargetInfo>
  createTarget(TargetAttr attr, llvm::function_ref<mlir::InFlightDiagnostic()> emitError) const = 0;
};

/// Checks an instruction against its row and, if `target` is not null, against the chip.
mlir::LogicalResult verifyInstruction(InstOp inst, const TargetInfo *target, Stage stage);
/// Reports that the chip has no form of `variant`, and which features it lacks.
mlir::InFlightDiagnostic reportMissingFeatures(mlir::Location loc, FormRef variant,
                                               const TargetInfo &target);

} // namespace lathe::mach

MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::mach::TargetDialectInterface)

#endif
