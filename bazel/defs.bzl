"""The rules for users' kernels. docs/bazel.md describes them."""

load("//bazel/rules:cc_library.bzl", _lathe_cc_library = "lathe_cc_library")
load("//bazel/rules:code_object.bzl", _LatheCodeObjectInfo = "LatheCodeObjectInfo", _lathe_code_object = "lathe_code_object")
load("//bazel/rules:sim_test.bzl", _lathe_sim_test = "lathe_sim_test")

LatheCodeObjectInfo = _LatheCodeObjectInfo
lathe_cc_library = _lathe_cc_library
lathe_code_object = _lathe_code_object
lathe_sim_test = _lathe_sim_test
