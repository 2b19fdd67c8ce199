workspace(name = "lathe")

load("//bazel:deps.bzl", "lathe_dependencies", "offline_rules")

offline_rules()

lathe_dependencies()
