#!/usr/bin/env bash
# Runs a test, and fails it if any program that it starts makes a sanitizer's report. A test that
# expects an error, or a guard against crashes, could otherwise hide one.

# Instrumented frames are larger, and the limits on nesting are set for 8 MiB of ordinary ones.
ulimit -S -s 32768

reports=$(mktemp -d "$TEST_TMPDIR/reports.XXXXXX")
# An abandoned compilation has thousands of leaks, and their stacks take minutes to print.
export LSAN_OPTIONS="max_leaks=20:${LSAN_OPTIONS:-}"
ASAN_OPTIONS="log_path='$reports/report':print_cmdline=1:${ASAN_OPTIONS:-}" "$@"
status=$?
shopt -s nullglob
for report in "$reports"/*; do
  cat "$report"
  status=1
done
exit $status
