// The GCN chips, and what the shared passes need to know of them.

#ifndef LATHE_DIALECTS_GCN_TARGET_H
#define LATHE_DIALECTS_GCN_TARGET_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

struct Chip {
  llvm::StringLiteral name;
  /// A bit for each Feature. `xnack` and `sramecc` mean that the chip has the setting.
  uint64_t features;
  /// The 32-bit vector registers of each lane of a SIMD, and the step in which waves get them.
  unsigned vectorFileSize, vectorGranule;
  unsigned maxWavesPerSimd;
  unsigned ldsSize;
};
llvm::ArrayRef<Chip> getChips();

/// What the code assumes of a mode in which the device may be.
enum class Setting : uint8_t { Unsupported, Any, Off, On };

/// The unit attribute of a function that wrote EXEC at stage `virtual`, until gcn-widen-copies.
constexpr llvm::StringLiteral kWritesExecAttrName = "gcn.writes_exec";

/// The bits of a mach::StateSet.
constexpr mach::StateSet kExecState = 1, kModeState = 2;

/// The bits of a mach::ClassSet, which are those of `llvm.amdgcn.sched.barrier`.
constexpr mach::ClassSet kAluClass = 0x1, kValuClass = 0x2, kSaluClass = 0x4, kMatrixClass = 0x8,
                         kVmemClass = 0x10, kVmemReadClass = 0x20, kVmemWriteClass = 0x40,
                         kDsClass = 0x80, kDsReadClass = 0x100, kDsWriteClass = 0x200,
                         kTranscendentalClass = 0x400, kAllClasses = 0x7ff;

class Target final : public mach::TargetInfo {
public:
  /// Null after an error.
  static std::unique_ptr<Target> create(mach::TargetAttr attr,
                                        llvm::function_ref<mlir::InFlightDiagnostic()> emitError);
  /// Null if `target` is of another machine.
  static const Target *from(const mach::TargetInfo *target);
  /// The target around `op`. Reports an error, and returns null, unless it is a GCN one.
  static const Target *require(mlir::Operation *op);

  const Chip &getChip() const { return chip; }
  /// Feature::xnack and Feature::sramecc are set for `Any` and `On`.
  Setting getXnack() const { return xnack; }
  Setting getSramEcc() const { return sramEcc; }
  /// As in `gfx942:sramecc+:xnack-`.
  std::string getTargetId() const;
  /// The SGPRs that a wave is given beyond the numbered ones.
  unsigned getExtraSgprs(bool usesVcc, bool usesFlatScratch) const;

  /// The same target, with the registers of the calling convention reserved.
  const Target &withStack() const { return stackTarget ? *stackTarget : *this; }
  bool reservesStack() const { return !stackTarget; }

  const mach::TargetInfo &getFor(mach::FuncOp func) const override;
  bool isPreservedByCall(unsigned bank, unsigned unit) const override;
  bool usesTable(const mach::Table &other) const override { return &other == &table; }
  std::string getRegisterName(mach::RegType type) const override;
  unsigned getTupleAlignment(unsigned bank, unsigned units) const override;
  void limitRegisters(mach::FuncOp func, llvm::MutableArrayRef<unsigned> counts) const override;
  unsigned getFreeUnits(mach::FuncOp func, unsigned bank, unsigned used) const override;
  unsigned getOccupancy(mach::FuncOp func, llvm::ArrayRef<unsigned> units) const override;
  mach::Footprint getFootprint(mach::InstOp inst) const override;
  mach::ClassSet getClasses(mach::InstOp inst) const override;
  std::optional<mach::SchedulingHint> getSchedulingHint(mach::InstOp inst) const override;
  bool needsAllLanes(mach::InstOp inst) const override {
    return inst.getForm().hasTrait(Trait::mfma);
  }
  mach::StateSet getStateWrites(mlir::Operation *op) const override;
  mach::StateSet getStateReads(mlir::Operation *op) const override;
  unsigned getWithheldRegisters(mach::FuncOp func, unsigned bank,
                                llvm::ArrayRef<unsigned> slots) const override;
  llvm::ArrayRef<mach::FormRef> getCopyInstructions() const override { return copyInstructions; }
  mlir::Value buildFlagSave(mach::InstBuilder &builder, mlir::Value flag) const override;
  mlir::Value buildFlagRestore(mach::InstBuilder &builder, mlir::Value saved,
                               unsigned bank) const override;
  bool isEncodable(llvm::StringRef rule, int64_t value) const override;
  mlir::LogicalResult verifyInstruction(mach::InstOp inst, mach::Stage stage) const override;
  mlir::LogicalResult verifyFunction(mach::FuncOp func) const override;

private:
  Target(mach::TargetAttr attr, const Chip &chip, Setting xnack, Setting sramEcc, bool hasStack);

  const Chip &chip;
  Setting xnack, sramEcc;
  llvm::SmallVector<mach::FormRef> copyInstructions;
  std::unique_ptr<Target> stackTarget;
};

} // namespace lathe::gcn

#endif
