// Writes C++ from the records of dialects/mach/Instructions.td.

#ifndef LATHE_TOOLS_LATHE_TBLGEN_TABLEWRITER_H
#define LATHE_TOOLS_LATHE_TBLGEN_TABLEWRITER_H

#include "llvm/ADT/StringMap.h"
#include "llvm/TableGen/Record.h"

#include <string>
#include <vector>

namespace lathe {

class TableWriter {
public:
  TableWriter(const llvm::RecordKeeper &records, llvm::StringRef dialect);

  void writeMachineEnums(llvm::raw_ostream &out) const;
  void writeOpcodes(llvm::raw_ostream &out) const;
  void writeTable(llvm::raw_ostream &out);

private:
  using Names = std::vector<llvm::StringRef>;

  std::string getRow(const llvm::Record *inst);
  std::string getForm(const llvm::Record *inst, const llvm::Record *form, bool hasAlternative);
  std::string getOperands(const llvm::Record *inst, const llvm::Record *form, bool results);
  std::string getFields(const llvm::Record *inst, const llvm::Record *form);
  /// Defines an array, once for equal contents, and returns its name.
  std::string defineArray(llvm::StringRef type, llvm::ArrayRef<std::string> elements);

  llvm::StringRef dialect;
  std::vector<const llvm::Record *> insts;
  Names opcodes, variants, fields, traits, banks, features;
  llvm::StringMap<std::string> arrayNames;
  std::string arrays;
};

} // namespace lathe

#endif
