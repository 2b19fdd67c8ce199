#include "dialects/gcn/Gcn.h"

#include "dialects/gcn/Table.cpp.inc"
