// RUN: bare-opt %s --verify-diagnostics --mach-virtualize

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  // expected-error @below {{the target 'a64' states no conventions}}
  mach.func linear @f() {
    mach.return
  }
}
