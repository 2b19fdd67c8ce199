// Prints machine code as assembly text. Instructions print from their rows; a target's subclass
// supplies the directives and what its operand modifiers mean.

#ifndef LATHE_CONVERSIONS_EMIT_ASMPRINTER_H
#define LATHE_CONVERSIONS_EMIT_ASMPRINTER_H

#include "conversions/emit/LineTable.h"
#include "conversions/emit/Sections.h"
#include "conversions/emit/Summary.h"
#include "dialects/mach/TargetInfo.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>

namespace lathe {

/// With a number, these mark each statement when only inline assembly is printed.
constexpr llvm::StringLiteral kAsmStartLabel = ".Llathe_asm_start",
                              kAsmEndLabel = ".Llathe_asm_end",
                              kAsmPoolEndLabel = ".Llathe_asm_pool_end";

/// On a `mach.inline_asm`: the bytes of the constants that it asks the assembler to place nearby.
constexpr llvm::StringLiteral kPoolBytesAttrName = "lathe.pool_bytes";

/// How much of a module to print.
enum class Extent : uint8_t { Everything, InlineAsm };

class AsmPrinter {
public:
  struct Listener {
    virtual ~Listener() = default;
    /// The text from `start` up to now is that of `op`.
    virtual void noteCode(mlir::Operation *op, uint64_t start) = 0;
    virtual void noteSummary(mach::FuncOp func, const Summary &summary) = 0;
  };

  virtual ~AsmPrinter();

  /// Has each function followed by comments that say what it uses. A listener does not hear of
  /// what is printed ahead.
  void addSummaries(Listener *observer = nullptr) {
    hasSummaries = true;
    listener = observer;
  }

  /// For `Everything`, every function must be at stage `final`. After a failure the text is
  /// incomplete.
  mlir::LogicalResult print(mlir::ModuleOp module, Extent extent = Extent::Everything);

  /// Prints the function that will be the module's `number`th, keeps the text for `print`, and
  /// erases the code, which must hold no inline assembly. It does nothing if the text depends on
  /// other functions'. Threads may call it at once.
  mlir::LogicalResult printAhead(mach::FuncOp func, unsigned number);

  /// Prints one instruction that is no branch.
  mlir::LogicalResult printAlone(mach::InstOp inst) { return printInstruction(inst); }

  /// Prints the text of one statement, with its operands filled in.
  mlir::LogicalResult printInlineAsm(mach::InlineAsmOp op);

  /// The lines of assembly that the module has outside its functions.
  static llvm::ArrayRef<mlir::Attribute> getModuleAsm(mlir::ModuleOp module);

  /// Whether it has any of those, or a function has a statement.
  static bool hasInlineAsm(mlir::ModuleOp module);
  static bool hasInlineAsm(mach::FuncOp func);

  /// Prints a name, in quotes if the assembler needs them.
  static void printSymbolName(llvm::raw_ostream &out, llvm::StringRef name);
  /// Prints the directives for a symbol's binding and visibility.
  static void printLinkage(llvm::raw_ostream &out, llvm::StringRef name, mach::Binding binding,
                           mach::Exposure exposure);

protected:
  /// Functions are aligned to at least `functionAlignment` bytes. `jump` is the mnemonic of the
  /// unconditional branch.
  AsmPrinter(const mach::TargetInfo &target, llvm::raw_ostream &out, unsigned functionAlignment,
             llvm::StringRef jump);

  /// Another printer for the same target.
  virtual std::unique_ptr<AsmPrinter> fork(llvm::raw_ostream &out) const = 0;
  /// Notes what the rest of the module needs to know of code that `printAhead` is about to erase.
  virtual void summarize(mach::FuncOp func) {}

  virtual mlir::LogicalResult printModuleStart(mlir::ModuleOp module) { return mlir::success(); }
  virtual mlir::LogicalResult printModuleEnd(mlir::ModuleOp module) { return mlir::success(); }
  /// Runs where the code changes from one target to another: around functions that have their own.
  virtual void printTargetChange(const mach::TargetInfo &next) {}
  virtual unsigned getAlignment(mach::FuncOp func) const { return functionAlignment; }
  /// These run before and after the function's label.
  virtual void printFunctionHead(mach::FuncOp func) {}
  virtual mlir::LogicalResult printFunctionStart(mach::FuncOp func) { return mlir::success(); }
  /// Runs after each op of a function that is no name.
  virtual void printAfter(mlir::Operation *op) {}
  /// Runs after the last instruction, and before the symbol's size is taken.
  virtual mlir::LogicalResult printFunctionTail(mach::FuncOp func) { return mlir::success(); }
  /// Runs after the symbol's size.
  virtual void printFunctionEnd(mach::FuncOp func) {}
  /// Runs last, when the code may be gone, and may change the section.
  virtual mlir::LogicalResult printFunctionData(mach::FuncOp func) { return mlir::success(); }
  /// Prints an op, in a function or in the module, that is no instruction, name, `mach.br` or
  /// `mach.func`. The default reports an error.
  virtual mlir::LogicalResult printOther(mlir::Operation *op);

  virtual mlir::LogicalResult printInstruction(mach::InstOp inst) {
    return printWithSuffix(inst, "");
  }
  /// `suffix` follows the mnemonic.
  mlir::LogicalResult printWithSuffix(mach::InstOp inst, llvm::StringRef suffix);

  /// The defaults ignore the modifier: the target's name for a register, a decimal number, the
  /// symbol and its offset, and a field's keyword or number.
  virtual void printRegister(mach::InstOp inst, mach::RegType type, llvm::StringRef modifier);
  virtual void printImm(mach::InstOp inst, int64_t value, llvm::StringRef modifier);
  virtual void printSymbol(mach::SymbolOp symbol, llvm::StringRef modifier);
  virtual void printField(mach::InstOp inst, const mach::FieldDesc &field, int32_t value,
                          llvm::StringRef modifier);
  /// Prints operand `index` through one of the above. Override it to add source modifiers.
  virtual void printOperand(mach::InstOp inst, unsigned index, llvm::StringRef modifier);

  /// Prints an operand of inline assembly, or returns false if the modifier does not apply.
  virtual bool printAsmOperand(mlir::Value value, llvm::StringRef modifier);
  /// Prints the constants that the assembler has collected from inline assembly.
  virtual void printPool() {}
  /// Undoes what the module's own assembly may have changed.
  virtual void printAfterModuleAsm() {}
  virtual llvm::StringRef getCommentMarker() const { return "#"; }
  /// Whether a branch never goes to its second successor.
  virtual bool isAlwaysTaken(mach::InstOp branch) const { return false; }

  void printSummary(mach::FuncOp func, const Summary &summary);
  void printLabel(mlir::Block *block);
  /// Also quotes a name that could be a register's.
  void printOperandName(llvm::StringRef name);

  const mach::TargetInfo &target;
  llvm::raw_ostream &out;
  std::optional<Sections> sections;
  /// Counts the functions, for labels that must be unique in the module.
  unsigned functionNumber = 0;
  bool hasSummaries = false;
  /// Guards what `printAhead` and `summarize` write.
  std::mutex aheadMutex;

private:
  void enterTargetOf(mlir::Operation *op);
  mlir::LogicalResult printFunction(mach::FuncOp func);
  mlir::LogicalResult printCode(mach::FuncOp func);
  void printModuleAsm(mlir::ModuleOp module);
  mlir::LogicalResult printInlineAsmAlone(mlir::ModuleOp module);
  void printTemplate(mach::InstOp inst, const mach::Form &form, llvm::StringRef text);
  void printJumpUnlessNext(mlir::Block *from, mlir::Block *to);

  const mach::TargetInfo *currentTarget = &target;
  unsigned functionAlignment;
  llvm::StringRef jump;
  unsigned inlineAsmNumber = 0;
  Listener *listener = nullptr;
  LineTable lines;
  llvm::DenseMap<mlir::Block *, unsigned> blockNumbers;
  llvm::DenseMap<mlir::Operation *, llvm::SmallString<0>> printedAhead;
};

/// Makes a target's printer for a module. Returns null after an error.
using PrinterFactory = std::unique_ptr<AsmPrinter> (*)(mlir::ModuleOp, llvm::raw_ostream &);

} // namespace lathe

#endif
