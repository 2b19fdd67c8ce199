workspace(name = "lathe")

load("//bazel:deps.bzl", "offline_rules", "lathe_dependencies")

offline_rules()

lathe_dependencies()
