#include "conversions/emit/Assembler.h"

#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;
using namespace lathe;

/// Another thread may be using a target, so none is registered twice.
const Target *lathe::findAssembler(const Triple &triple) {
  static std::mutex registryMutex;
  static bool hasGcn = false, hasA64 = false, hasA32 = false;
  std::scoped_lock lock(registryMutex);
  if (triple.isAMDGCN() && !std::exchange(hasGcn, true)) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
  } else if (triple.isAArch64() && !std::exchange(hasA64, true)) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmParser();
  } else if ((triple.isARM() || triple.isThumb()) && !std::exchange(hasA32, true)) {
    LLVMInitializeARMTargetInfo();
    LLVMInitializeARMTargetMC();
    LLVMInitializeARMAsmParser();
  }
  std::string error;
  return TargetRegistry::lookupTarget(triple, error);
}

static const Target &requireAssembler(const Triple &triple) {
  const Target *target = findAssembler(triple);
  if (!target)
    reportFatalInternalError("there is no assembler for " + Twine(triple.str()));
  return *target;
}

AssemblerContext::AssemblerContext(const AssemblerJob &job)
    : target(requireAssembler(job.triple)), registers(target.createMCRegInfo(job.triple)),
      syntax(target.createMCAsmInfo(*registers, job.triple, options)),
      subtarget(target.createMCSubtargetInfo(job.triple, job.cpu, job.features)),
      instructions(target.createMCInstrInfo()),
      context(job.triple, syntax.get(), registers.get(), subtarget.get(), &sources, &options),
      sections(target.createMCObjectFileInfo(context, /*PIC=*/true)) {
  // After some errors the parser for AMDGPU skips to the end of the next line, for ever if there is
  // none. As if the text were included, it goes on in an empty line.
  constexpr StringLiteral kEmptyLine = "\n";
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(job.text),
                             job.triple.isAMDGCN() ? SMLoc::getFromPointer(kEmptyLine.begin())
                                                   : SMLoc());
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(kEmptyLine, "end"), SMLoc());
  context.setDiagnosticHandler(
      [this, report = job.report](const SMDiagnostic &message, bool, const SourceMgr &,
                                  std::vector<const MDNode *> &) { report(message, context); });
  sources.setDiagHandler([](const SMDiagnostic &message,
                            void *to) { static_cast<MCContext *>(to)->diagnose(message); },
                         &context);
  context.setObjectFileInfo(sections.get());
}

const MCSubtargetInfo *AssemblerContext::parse(MCStreamer &streamer,
                                               function_ref<void(MCAsmParser &)> extend) {
  std::unique_ptr<MCAsmParser> parser(createMCAsmParser(sources, context, streamer, *syntax));
  std::unique_ptr<MCTargetAsmParser> targetParser(
      target.createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*targetParser);
  if (extend)
    extend(*parser);
  if (parser->Run(/*NoInitialTextSection=*/false) || context.hadError())
    return nullptr;
  return &targetParser->getSTI();
}
