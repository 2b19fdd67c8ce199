#include "tools/lathe-llc/Flags.h"
#include "conversions/report/Report.h"
#include "support/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Pass.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using lathe::OutputKind;

static cl::OptionCategory category("Lathe options");
static const cl::cat listed(category);

static cl::opt<std::string> input(cl::Positional, cl::desc("<.ll, .bc or .mlir file>"),
                                  cl::init("-"), listed);
static cl::opt<std::string> output("o", cl::desc("The output file"), cl::value_desc("file"),
                                   listed);
static cl::opt<OutputKind>
    fileType("filetype", cl::desc("What to write"), cl::init(OutputKind::Assembly), listed,
             cl::values(clEnumValN(OutputKind::Assembly, "asm", "Assembly (the default)"),
                        clEnumValN(OutputKind::Object, "obj", "A relocatable ELF object"),
                        clEnumValN(OutputKind::CodeObject, "hsaco", "An AMDGPU code object")));

static cl::opt<std::string> triple("mtriple", cl::desc("The target triple"), listed);
static cl::opt<Triple::ArchType>
    architecture("march", cl::desc("The architecture"), cl::init(Triple::UnknownArch), listed,
                 cl::values(clEnumValN(Triple::amdgcn, "amdgcn", "AMD GPUs"),
                            clEnumValN(Triple::arm, "arm", "ARMv7"),
                            clEnumValN(Triple::thumb, "thumb", "ARMv7, also as A32 code"),
                            clEnumValN(Triple::aarch64, "aarch64", "AArch64"),
                            clEnumValN(Triple::aarch64, "arm64", "AArch64")));
static cl::opt<std::string> cpu("mcpu", cl::desc("The chip or core"), listed);
static cl::list<std::string> features("mattr", cl::desc("Features to add or remove"),
                                      cl::value_desc("+a,-b"), cl::CommaSeparated, listed);
static cl::opt<std::string> floatAbi("float-abi", cl::desc("Where Arm passes floats"),
                                     cl::value_desc("default|soft|hard"), listed);
static cl::opt<std::string> relocationModel("relocation-model",
                                            cl::desc("How symbols are addressed"),
                                            cl::value_desc("static|pic"), listed);
static cl::opt<std::string> codeModel("code-model", cl::desc("How far apart code and data may lie"),
                                      cl::value_desc("small"), listed);
static cl::opt<std::string> framePointer("frame-pointer",
                                         cl::desc("Which functions keep one, unless they say"),
                                         cl::value_desc("all|non-leaf|none"), listed);
static cl::opt<bool> functionSections("function-sections", cl::desc("A section for each function"),
                                      listed);
static cl::opt<bool> dataSections("data-sections", cl::desc("A section for each variable"), listed);
static cl::opt<bool> emulatedTls("emulated-tls", cl::desc("Must be false"), cl::Hidden);
// These of llc's flags change nothing that a program can see.
static cl::opt<bool> addrsig("addrsig", cl::Hidden), asmVerbose("asm-verbose", cl::Hidden),
    uniqueSectionNames("unique-section-names", cl::Hidden);

static cl::opt<unsigned> optLevel("O", cl::desc("The optimisation level, 0 to 3 (default 2)"),
                                  cl::Prefix, cl::init(2), listed);
static cl::opt<bool> checkAllocation("check-allocation",
                                     cl::desc("Check the register allocator's result"), listed);
static cl::list<std::string> maxRegisters("max-registers", cl::desc("Register budgets"),
                                          cl::value_desc("BANK=N,..."), cl::CommaSeparated, listed);
static cl::list<std::string> reports("report", cl::desc("Write a report on the registers"),
                                     cl::value_desc("file.html|file.json"), listed);
static cl::opt<std::string> remarksFilter("remarks-filter",
                                          cl::desc("Print the remarks of these categories: spill"),
                                          cl::value_desc("regex"), listed);
static cl::opt<unsigned> branchReach("branch-reach",
                                     cl::desc("For tests: relax branches longer than this"),
                                     cl::value_desc("bytes"), listed);
static cl::opt<std::string> startAfter("start-after", cl::desc("Resume after this pass"),
                                       cl::value_desc("pass"), listed);
static cl::opt<std::string> stopAfter("stop-after", cl::desc("Write MLIR after this pass"),
                                      cl::value_desc("pass"), listed);
static cl::opt<unsigned>
    threads("threads", cl::desc("How many to use (default: one for each core on a large input)"),
            listed);
static cl::opt<bool> printPasses("print-passes",
                                 cl::desc("List the target's passes, and do not compile"), listed);
static cl::opt<bool> verifyEach("verify-each", cl::desc("Verify the IR after every pass"), listed);

static std::string getDefaultOutput() {
  if (input == "-" || printPasses || !stopAfter.empty())
    return "-";
  StringRef stem = input;
  if (is_contained({".ll", ".bc", ".mlir"}, sys::path::extension(stem)))
    stem = stem.rsplit('.').first;
  if (fileType == OutputKind::Assembly)
    return (stem + ".s").str();
  return (stem + (fileType == OutputKind::Object ? ".o" : ".hsaco")).str();
}

std::string lathe::Flags::getTriple(StringRef ofInput) const {
  StringRef named = target.triple.empty() ? ofInput : StringRef(target.triple);
  if (named.empty() && architecture == Triple::UnknownArch)
    return "";
  if (named.empty() && architecture == Triple::amdgcn)
    return "amdgcn-amd-amdhsa";
  if (named.empty())
    return architecture == Triple::aarch64 ? "aarch64-unknown-linux-gnu"
                                           : "armv7a-unknown-linux-gnueabihf";
  Triple result(Triple::normalize(named));
  if (architecture != Triple::UnknownArch && architecture != result.getArch())
    result.setArch(architecture);
  return result.str();
}

/// As with cl::Option::error, true means that there was an error.
static bool rejectReports() {
  if (!reports.empty() && (printPasses || !stopAfter.empty()))
    return reports.error("needs final code, and so cannot go with -stop-after or --print-passes");
  for (const std::string &path : reports) {
    if (!lathe::report::getFormat(path))
      return reports.error("'" + path + "' must end in .html or .json");
    if (path == output)
      return reports.error("'" + path + "' is also the output");
  }
  std::string problem;
  return !remarksFilter.empty() && !Regex(remarksFilter).isValid(problem) &&
         remarksFilter.error(problem);
}

lathe::Flags lathe::parseFlags(int argc, char **argv) {
  // LLVM's IR library owns this flag's name.
  cl::Option *timePasses = cl::getRegisteredOptions().lookup("time-passes");
  timePasses->addCategory(category);
  timePasses->setHiddenFlag(cl::NotHidden);
  describeTool(&category);
  cl::ParseCommandLineOptions(argc, argv, "Lathe's compiler for AMDGPU, ARMv7 and AArch64\n");
  if (optLevel > 3) {
    optLevel.error("must be from 0 to 3");
    std::exit(1);
  }
  if (emulatedTls) {
    emulatedTls.error("emulated thread-local storage is not supported");
    std::exit(1);
  }
  if (rejectReports())
    std::exit(1);

  Flags flags;
  flags.input = input;
  flags.output = output.empty() ? getDefaultOutput() : output;
  flags.outputKind = stopAfter.empty() ? fileType : OutputKind::Mlir;
  flags.architecture = ::architecture;
  flags.target = {triple,
                  cpu,
                  join(features, ","),
                  floatAbi == "default" ? "" : floatAbi.getValue(),
                  relocationModel == "dynamic-no-pic" ? "static" : relocationModel.getValue(),
                  to_vector(maxRegisters),
                  branchReach,
                  functionSections,
                  dataSections,
                  codeModel,
                  framePointer};
  flags.pipeline = {optLevel, checkAllocation};
  flags.reports = reports;
  flags.remarksFilter = remarksFilter;
  flags.startAfter = startAfter;
  flags.stopAfter = stopAfter;
  flags.threads = threads;
  flags.printPasses = printPasses;
  flags.timePasses = TimePassesIsEnabled;
  flags.verifyEach = verifyEach;
  return flags;
}
