// The ops that run code under a narrower EXEC.

#ifndef LATHE_DIALECTS_GCN_REGIONS_H
#define LATHE_DIALECTS_GCN_REGIONS_H

#include "dialects/gcn/Gcn.h"

#define GET_OP_CLASSES
#include "dialects/gcn/Regions.h.inc"

#endif
