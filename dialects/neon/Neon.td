// The instructions of the vector bank of ARMv7 and AArch64.
//
// A row has its AArch64 name, and a form for each ISA that computes the same bits. A row that only
// ARMv7 has keeps its ARMv7 name, which starts with `v`. Syntax.h lists the operand modifiers.

include "dialects/neon/tables/Profiles.td"

include "dialects/neon/tables/Float.td"
include "dialects/neon/tables/Extensions.td"
include "dialects/neon/tables/Integer.td"
include "dialects/neon/tables/Memory.td"
include "dialects/neon/tables/Move.td"
include "dialects/neon/tables/Permute.td"
