// What the tables of a32, a64 and neon share: banks, features, conditions and core operands.

#ifndef LATHE_DIALECTS_ARM_ARM_TD
#define LATHE_DIALECTS_ARM_ARM_TD

include "dialects/mach/Instructions.td"

def GprBank : Bank<"gpr">;
// ARMv7 has 64 units of 32 bits: S is 1, D is 2 and Q is 4. AArch64 has 32 units of 128 bits.
def VectorBank : Bank<"vector">;
def NzcvBank : Bank<"nzcv">;

def A32 : Feature<"a32">;
def A64 : Feature<"a64">;
def HasVfp : Feature<"vfp3">;      // Scalar f32 and f64.
def HasD32 : Feature<"d32">;       // d16 to d31.
def HasNeon : Feature<"neon">;
def HasFp16 : Feature<"fp16">;     // Conversions to and from f16.
def HasVfp4 : Feature<"vfp4">;     // Fused multiply-add.
def HasFpArmv8 : Feature<"fp-armv8">;  // Rounding, IEEE minimum and maximum, conditional select.
def HasFullFp16 : Feature<"fullfp16">;
def HasFp16Fml : Feature<"fp16fml">;
def HasBf16 : Feature<"bf16">;
def HasRdm : Feature<"rdm">;
def HasDotProd : Feature<"dotprod">;
def HasI8mm : Feature<"i8mm">;
def HasAes : Feature<"aes">;
def HasSha2 : Feature<"sha2">;
def HasSha3 : Feature<"sha3">;
def HasSm4 : Feature<"sm4">;
def HasComplex : Feature<"complxnum">;
def HasFrintToInt : Feature<"fptoint">;  // Rounding to the range of an integer.
def HasCrc : Feature<"crc">;
def HasLse : Feature<"lse">;       // Atomic updates in one instruction.
def HasDivide : Feature<"hwdiv-arm">;

// In the order of their encodings, and of arm::Cond.
def CondField : KeywordField<"cond", ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls",
                                      "ge", "lt", "gt", "le"]>;

// Any core register: r0 to r14, or x0 to x30, sp and the zero register.
def Gpr : Operand<[GprBank], 1>;
def Nzcv : Operand<[NzcvBank], 1>;

#endif
