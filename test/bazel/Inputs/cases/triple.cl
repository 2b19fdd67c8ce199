#include "cases/generated.h"
#include <twice.h>

kernel void triple(global float *data) {
  global float *own = data + __builtin_amdgcn_workitem_id_x();
  *own = TWICE(*own) + ONE * *own;
}
