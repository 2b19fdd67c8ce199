#include "conversions/emit/Object.h"
#include "conversions/emit/Assembler.h"
#include "conversions/emit/InstCache.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;

/// Null if there is none. Another thread may be using a target, so none is registered twice.
static const Target *findAssembler(const Triple &triple) {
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

template <typename T>
static std::unique_ptr<T> own(T *pointer) {
  return std::unique_ptr<T>(pointer);
}

LogicalResult lathe::runAssembler(const AssemblerJob &job, raw_pwrite_stream &object) {
  const Triple &triple = job.triple;
  const Target *target = findAssembler(triple);
  if (!target)
    reportFatalInternalError("there is no assembler for " + Twine(triple.str()));

  InstCache cache(triple.isAMDGCN() ? "vsa" : triple.isAArch64() ? "xwvqdshb" : "rsdq");
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(job.text), SMLoc());

  MCTargetOptions options;
  auto registers = own(target->createMCRegInfo(triple));
  auto syntax = own(target->createMCAsmInfo(*registers, triple, options));
  auto subtarget = own(target->createMCSubtargetInfo(triple, job.cpu, job.features));
  auto instructions = own(target->createMCInstrInfo());
  MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &sources, &options);
  context.setDiagnosticHandler(
      [&](const SMDiagnostic &message, bool, const SourceMgr &, std::vector<const MDNode *> &) {
        job.report(message, context);
      });
  sources.setDiagHandler([](const SMDiagnostic &message,
                            void *to) { static_cast<MCContext *>(to)->diagnose(message); },
                         &context);
  auto sections = own(target->createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(sections.get());

  auto backend = own(target->createMCAsmBackend(*subtarget, *registers, options));
  auto writer = backend->createObjectWriter(object);
  auto streamer = own(target->createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer),
      cache.wrap(own(target->createMCCodeEmitter(*instructions, context))), *subtarget));
  auto parser = own(createMCAsmParser(sources, context, *streamer, *syntax));
  auto targetParser = own(target->createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*targetParser);
  if (job.isMarked)
    cache.Initialize(*parser);
  if (parser->Run(/*NoInitialTextSection=*/false) || context.hadError())
    return failure();
  return job.inspect ? job.inspect(static_cast<MCObjectStreamer &>(*streamer).getAssembler())
                     : success();
}

LogicalResult lathe::assembleObject(SmallVectorImpl<char> &bytes, const Triple &triple,
                                    StringRef cpu, StringRef features, mlir::Location location,
                                    bool isOwnText) {
  auto report = [&](const SMDiagnostic &message, MCContext &) {
    mlir::InFlightDiagnostic diagnostic = message.getKind() == SourceMgr::DK_Error
                                              ? mlir::emitError(location)
                                              : mlir::emitWarning(location);
    diagnostic << "assembler: " << message.getMessage();
    if (message.getLineNo() > 0)
      diagnostic << ", in '" << message.getLineContents().trim() << "'";
  };
  SmallString<0> text;
  text.swap(bytes);
  if (isOwnText)
    InstCache::markRuns(text);
  raw_svector_ostream stream(bytes);
  return runAssembler(
      {{text.c_str(), text.size()}, triple, cpu, features, report, nullptr, isOwnText}, stream);
}

StringSet<> lathe::getEnabledFeatures(const Triple &triple, StringRef cpu, StringRef features) {
  StringSet<> names;
  if (const Target *target = findAssembler(triple))
    for (const SubtargetFeatureKV &feature :
         own(target->createMCSubtargetInfo(triple, cpu, features))->getEnabledProcessorFeatures())
      names.insert(feature.Key);
  return names;
}

StringRef lathe::findUnknownFeature(const Triple &triple, StringRef features) {
  if (features.empty())
    return {};
  const Target *target = findAssembler(triple);
  if (!target)
    return features;
  auto subtarget = own(target->createMCSubtargetInfo(triple, /*CPU=*/"", /*Features=*/""));
  for (StringRef feature : split(features, ','))
    if (!feature.empty() && none_of(subtarget->getAllProcessorFeatures(), [&](const auto &known) {
          return feature.drop_front() == known.Key;
        }))
      return feature;
  return {};
}
