cmake_minimum_required(VERSION 3.20)
project(LatheExample C CXX)

find_package(Lathe 0.1 REQUIRED CONFIG)

add_executable(build-gcn BuildGcn.cpp)
target_link_libraries(build-gcn PRIVATE Lathe::GcnDialect)

add_executable(compile ../capi/compile.c)
target_link_libraries(compile PRIVATE Lathe::CAPI)
