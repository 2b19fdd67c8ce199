// The sanitizers' options in every program of --config=asan. ASAN_OPTIONS overrides them.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the run time's names.

extern "C" const char *__asan_default_options() {
  return
      // `not` takes an exit status of 1 for the error that it expects, but not a signal.
      "abort_on_error=1:"
      // A failed assertion or a trap is a report too, even where LLVM would recover from it.
      "handle_abort=2:handle_sigill=1:"
      // LLVM's headers poison their arenas, and its prebuilt code allocates from them unaware.
      "allow_user_poisoning=0:"
      // The plugin brings the run time into an mlir-opt that has started without it.
      "verify_asan_link_order=0";
}

extern "C" const char *__ubsan_default_options() { return "print_stacktrace=1"; }

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
