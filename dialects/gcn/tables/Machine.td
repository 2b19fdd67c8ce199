// The register files, and the features in which chips differ. Chips.cpp says who has which.

#ifndef LATHE_DIALECTS_GCN_TABLES_MACHINE_TD
#define LATHE_DIALECTS_GCN_TABLES_MACHINE_TD

include "dialects/mach/Instructions.td"

def SGPR : Bank<"sgpr">;
def VGPR : Bank<"vgpr">;
def AGPR : Bank<"agpr">;
def SCC : Bank<"scc">;
def M0 : Bank<"m0">;

// Memory instructions may be replayed after a page fault.
def Xnack : Feature<"xnack">;
def SramEcc : Feature<"sramecc">;

def AlignedVgprTuples : Feature<"aligned_vgpr_tuples">;
// VGPRs and AGPRs come out of one budget, and most instructions that take one take the other.
def UnifiedRegisterFile : Feature<"unified_register_file">;
// The three work-item ids arrive in v0.
def PackedWorkItemIds : Feature<"packed_work_item_ids">;
// The hardware sets up the scratch base, and `scratch_` instructions reach the stack.
def ArchitectedScratch : Feature<"architected_scratch">;
// The cache policy is a scope in sc0 and sc1, rather than glc and slc.
def ScopeBits : Feature<"scope_bits">;
def HasL1Invalidate : Feature<"l1_invalidate">;
def L2Writeback : Feature<"l2_writeback">;
// s_barrier needs no wait for outstanding memory operations.
def BarrierBackOff : Feature<"barrier_back_off">;
// Some VALU results are not forwarded to the next VALU instruction.
def ForwardingHazards : Feature<"forwarding_hazards">;
// A 64-bit shift goes wrong if its amount is in the wave's last VGPR.
def ShiftAmountBug : Feature<"shift_amount_bug">;

def HasMfma : Feature<"mfma">;
// The spellings of matrix instructions before CDNA3, and those that it dropped.
def HasMfmaCdna1 : Feature<"mfma_cdna1">;
// The matrix instructions of CDNA3, and its spellings of the older ones.
def HasMfmaCdna3 : Feature<"mfma_cdna3">;
def HasMfmaCdna4 : Feature<"mfma_cdna4">;
def HasMfmaXf32 : Feature<"mfma_xf32">;
def HasDot : Feature<"dot">;
// The multiply-add that rounds twice and flushes denormals.
def HasMadF32 : Feature<"mad_f32">;
def HasFmacF32 : Feature<"fmac_f32">;
def HasFmacF64 : Feature<"fmac_f64">;
def HasFmaLiteral : Feature<"fma_literal">;
def HasFmaMix : Feature<"fma_mix">;
def HasXnor : Feature<"xnor">;
def HasPackedF32 : Feature<"packed_f32">;
def HasMovB64 : Feature<"mov_b64">;
def HasLshlAddU64 : Feature<"lshl_add_u64">;
def HasGlobalAtomicFadd : Feature<"global_atomic_fadd">;
def HasGlobalAtomicFaddRtn : Feature<"global_atomic_fadd_rtn">;
def HasFlatAtomicFadd : Feature<"flat_atomic_fadd">;
// Atomic additions of f32 outside LDS keep denormals.
def AtomicFaddDenormals : Feature<"atomic_fadd_denormals">;
def HasAtomicF64 : Feature<"atomic_f64">;
// Floating-point atomics work on fine-grained memory, up to agent scope.
def FineGrainedAtomics : Feature<"fine_grained_atomics">;
// Atomic additions of pairs of bf16, and in LDS of pairs of f16.
def HasAtomicBf16 : Feature<"atomic_bf16">;
def HasBufferAtomicBf16 : Feature<"buffer_atomic_bf16">;

def HasMadMix : Feature<"mad_mix">;
def HasPackedFmac : Feature<"packed_fmac">;
def HasDotBf16 : Feature<"dot_bf16">;
// v_mul_legacy_f32 has a 32-bit encoding.
def ShortMulLegacy : Feature<"short_mul_legacy">;
// The DPP pattern row_newbcast, which also moves 64 bits.
def HasRowBroadcast : Feature<"row_broadcast">;
def HasPermlaneSwap : Feature<"permlane_swap">;
def HasFp8 : Feature<"fp8">;
// Conversions of bf16, and to pairs of f16 that round to nearest.
def HasBf16Conversions : Feature<"bf16_conversions">;
// Conversions of floats of 8, 6 and 4 bits with a scale, and stochastic rounding to 16 bits.
def HasScaledConversions : Feature<"scaled_conversions">;
def HasMinimum3 : Feature<"minimum3">;
def HasBitop3 : Feature<"bitop3">;
def HasAshrPack : Feature<"ashr_pack">;
def HasPrng : Feature<"prng">;

def HasGds : Feature<"gds">;
def HasDsSrc2 : Feature<"ds_src2">;
def HasTransposeLoads : Feature<"transpose_loads">;
// Loads to LDS of 12 and 16 bytes.
def HasWideLdsDma : Feature<"wide_lds_dma">;
def HasStoreFromLds : Feature<"store_from_lds">;

#endif
