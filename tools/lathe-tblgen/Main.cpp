// Turns instruction tables into C++.

#include "llvm/TableGen/Main.h"
#include "support/CommandLine.h"
#include "tools/lathe-tblgen/TableWriter.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;

namespace {
enum class Action : uint8_t { MachineEnums, Opcodes, Table };
} // namespace

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::opt<Action> action(
      cl::desc("What to write:"), cl::Required,
      cl::values(clEnumValN(Action::MachineEnums, "gen-machine-enums", "Banks and features"),
                 clEnumValN(Action::Opcodes, "gen-opcodes", "Opcodes, variants, fields and traits"),
                 clEnumValN(Action::Table, "gen-table", "The rows")));
  cl::opt<std::string> dialect("dialect", cl::desc("The prefix of the ops' names"));
  cl::opt<std::string> cppNamespace("namespace", cl::desc("The C++ namespace"), cl::Required);
  lathe::setVersionPrinter();
  cl::ParseCommandLineOptions(argc, argv, "Turns Lathe's instruction tables into C++\n");

  return TableGenMain(argv[0], [&](raw_ostream &out, const RecordKeeper &records) {
    lathe::TableWriter writer(records, dialect);
    out << "// Written by lathe-tblgen.\n\nnamespace " << cppNamespace << " {\n";
    if (action == Action::MachineEnums)
      writer.writeMachineEnums(out);
    else if (action == Action::Opcodes)
      writer.writeOpcodes(out);
    else
      writer.writeTable(out);
    out << "}\n";
    return false;
  });
}
