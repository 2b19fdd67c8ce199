// client MODE KIND OPTIONS FILE...
//
// Compiles each file through the C API. Results go to standard output, and all else to standard
// error. KIND is a LatheOutputKind, and MODE one of:
//   source   latheCompile
//   threads  the same in several threads at once, whose results must agree
//   module   latheCompileModule, on a module parsed here
//   passes   OPTIONS is a pipeline, for a pass manager made here

#include "capi/Lathe.h"
#include "mlir-c/Pass.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kThreads = 4, kRounds = 3 };

typedef struct {
  MlirStringRef name, source, options;
  LatheOutputKind kind;
  FILE *out, *log;
} Job;

static void keepOutput(MlirStringRef bytes, void *job) {
  fwrite(bytes.data, 1, bytes.length, ((Job *)job)->out);
}

static void keepDiagnostic(const LatheDiagnostic *found, void *job) {
  const char *severities[] = {"error", "warning", "note", "remark"};
  fprintf(((Job *)job)->log, "%.*s:%u:%u: %s: %.*s\n", (int)found->file.length, found->file.data,
          found->line, found->column, severities[found->severity], (int)found->message.length,
          found->message.data);
}

static MlirLogicalResult compileSource(Job *job) {
  return latheCompile(job->name, job->source, job->options, job->kind, keepOutput, keepDiagnostic,
                      job);
}

/// Returns all that several compilations print.
static void *repeat(void *shared) {
  Job job = *(Job *)shared;
  char *text;
  size_t size;
  job.out = job.log = open_memstream(&text, &size);
  for (int round = 0; round < kRounds; ++round)
    compileSource(&job);
  fclose(job.out);
  return text;
}

static MlirLogicalResult compileInThreads(Job *job) {
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i)
    pthread_create(&threads[i], NULL, repeat, job);
  char *expected = repeat(job);
  for (int i = 0; i < kThreads; ++i) {
    void *text;
    pthread_join(threads[i], &text);
    if (strcmp(text, expected) != 0)
      abort();
    free(text);
  }
  free(expected);
  return compileSource(job);
}

static MlirLogicalResult runPasses(Job *job, MlirContext context, MlirModule module) {
  latheRegisterPasses();
  MlirPassManager manager = mlirPassManagerCreate(context);
  MlirLogicalResult result = mlirOpPassManagerAddPipeline(mlirPassManagerGetAsOpPassManager(manager),
                                                          job->options, keepOutput, job);
  if (mlirLogicalResultIsSuccess(result))
    result = mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module));
  mlirPassManagerDestroy(manager);
  return result;
}

/// Prints the module afterwards.
static MlirLogicalResult useModule(Job *job, int withPasses) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  latheRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirStringRef dialect =
      mlirDialectGetNamespace(mlirDialectHandleLoadDialect(mlirGetDialectHandle__neon__(), context));
  fprintf(job->log, "Lathe %s has %.*s\n", latheGetVersion(), (int)dialect.length, dialect.data);
  MlirModule module = mlirModuleCreateParse(context, job->source);
  MlirLogicalResult result = withPasses ? runPasses(job, context, module)
                                        : latheCompileModule(module, job->options, job->kind,
                                                             keepOutput, keepDiagnostic, job);
  if (!mlirModuleIsNull(module)) {
    mlirOperationPrint(mlirModuleGetOperation(module), keepOutput, job);
    mlirModuleDestroy(module);
  }
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
  return result;
}

static void ownHandler(int number) { _Exit(128 + number); }

int main(int argc, char **argv) {
  static char text[1 << 23];
  signal(SIGSEGV, ownHandler);
  for (int i = 4; i < argc; ++i) {
    FILE *file = fopen(argv[i], "rb");
    size_t size = fread(text, 1, sizeof(text) - 1, file);
    fclose(file);
    // latheCompile must not read past the end, while MLIR's own parser needs a null there.
    int isSource = strcmp(argv[1], "source") == 0, isThreads = strcmp(argv[1], "threads") == 0;
    text[size] = isSource || isThreads ? '?' : 0;
    Job job = {mlirStringRefCreateFromCString(strrchr(argv[i], '/') + 1),
               mlirStringRefCreate(text, size),
               mlirStringRefCreateFromCString(argv[3]),
               (LatheOutputKind)atoi(argv[2]),
               stdout,
               stderr};
    MlirLogicalResult result = isSource    ? compileSource(&job)
                               : isThreads ? compileInThreads(&job)
                                           : useModule(&job, strcmp(argv[1], "passes") == 0);
    fprintf(stderr, "%s\n", mlirLogicalResultIsSuccess(result) ? "succeeded" : "failed");
  }
  return signal(SIGSEGV, SIG_DFL) != ownHandler;
}
