#ifndef LATHE_DIALECTS_MACH_MACHBASE_TD
#define LATHE_DIALECTS_MACH_MACHBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Mach_Dialect : Dialect {
  let name = "mach";
  let cppNamespace = "::lathe::mach";
  let summary = "What all machine code has in common: registers, tuples, copies and functions";
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    /// The target that `attr` names, made once for each context. Null after an error.
    const TargetInfo *getTarget(TargetAttr attr,
                                ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError);

    /// See registerInstructionsOnDemand.
    bool registersOnDemand = false;

  private:
    void registerTypesAndAttributes();

    std::mutex targetsMutex;
    ::llvm::DenseMap<::mlir::Attribute, std::shared_ptr<const TargetInfo>> targets;
  }];
}

def Mach_RegType : TypeDef<Mach_Dialect, "Reg"> {
  let mnemonic = "reg";
  let summary = "register";
  let description = [{
    Consecutive units of one bank. `!mach.reg<vgpr x 4>` is virtual, and
    `!mach.reg<vgpr x 4 at 8>` is assigned to units 8 to 11. Before allocation an assignment is a
    pin, which holds for the value's whole life. `!mach.reg<vgpr_slot x 4>` is a place to which
    four units of `vgpr` are spilled.
  }];
  let parameters = (ins "::mlir::StringAttr":$bank, "unsigned":$units, "int":$first);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  // Every pass reads these for every operand, so they are inline.
  let genStorageClass = 0;
  let genAccessors = 0;
  let extraClassDeclaration = [{
    ::mlir::StringAttr getBank() const { return getImpl()->bank; }
    unsigned getUnits() const { return getImpl()->units; }
    int getFirst() const { return getImpl()->first; }

    /// The value of `getFirst()` for a virtual register.
    static constexpr int kVirtual = -1;

    /// Far more than any register file has, and few enough for 16-bit unit numbers.
    static constexpr int kMaxUnits = 32000;
    static constexpr ::llvm::StringLiteral kSlotSuffix = "_slot";

    bool isSlot() const { return getBank().getValue().ends_with(kSlotSuffix); }
    /// The name of the bank, or of the one whose slots it holds.
    ::llvm::StringRef getRegisterBank() const {
      return getBank().getValue().drop_back(isSlot() ? kSlotSuffix.size() : 0);
    }
    bool isAssigned() const { return getFirst() != kVirtual; }
    /// Whether `other` is a register that shares a unit with this one. Both must be assigned.
    bool overlaps(::mlir::Type other) const {
      auto reg = ::llvm::dyn_cast<RegType>(other);
      return reg && getBank() == reg.getBank() &&
             getFirst() < reg.getFirst() + int(reg.getUnits()) &&
             reg.getFirst() < getFirst() + int(getUnits());
    }
    bool hasSameShape(RegType other) const {
      return getBank() == other.getBank() && getUnits() == other.getUnits();
    }
  }];
}

def Mach_ImmType : TypeDef<Mach_Dialect, "Imm"> {
  let mnemonic = "imm";
  let summary = "constant that is encoded in the instructions that use it";
}

def Mach_RegOrImm : AnyTypeOf<[Mach_RegType, Mach_ImmType]>;

def Mach_TargetAttr : AttrDef<Mach_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "The machine that a module is compiled for";
  let description = [{
    The value of a module's `mach.target` attribute. The first word is the dialect that implements
    the target. The other parameters mean what llc's flags mean.

    ```mlir
    #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">
    ```
  }];
  let parameters = (ins
    StringRefParameter<>:$targetDialect,
    StringRefParameter<>:$triple,
    StringRefParameter<"", [{""}]>:$cpu,
    StringRefParameter<"", [{""}]>:$features,
    StringRefParameter<"", [{""}]>:$float_abi,
    StringRefParameter<"", [{""}]>:$relocation_model);
  let assemblyFormat = [{
    `<` custom<TargetDialect>($targetDialect) `,`
    struct($triple, $cpu, $features, $float_abi, $relocation_model) `>`
  }];
}

class Mach_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::lathe::mach";
}

def Mach_Stage : Mach_Enum<"Stage", "how far a function has been compiled", [
  I32EnumAttrCase<"Virtual", 0, "virtual">,
  I32EnumAttrCase<"Allocated", 1, "allocated">,
  I32EnumAttrCase<"Linear", 2, "linear">,
  I32EnumAttrCase<"Final", 3, "final">]>;

def Mach_Binding : Mach_Enum<"Binding", "ELF symbol binding", [
  I32EnumAttrCase<"Global", 0, "global">,
  I32EnumAttrCase<"Local", 1, "local">,
  I32EnumAttrCase<"Weak", 2, "weak">]>;

def Mach_Exposure : Mach_Enum<"Exposure", "ELF symbol visibility", [
  I32EnumAttrCase<"Default", 0, "default">,
  I32EnumAttrCase<"Hidden", 1, "hidden">,
  I32EnumAttrCase<"Protected", 2, "protected">]>;

#endif
