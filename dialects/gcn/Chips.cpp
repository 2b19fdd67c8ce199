#include "dialects/gcn/Target.h"

using namespace lathe::gcn;

template <typename... Features>
static constexpr uint64_t setOf(Features... features) {
  return ((uint64_t(1) << static_cast<unsigned>(features)) | ...);
}

using F = Feature;
static constexpr uint64_t kGcn5 = setOf(F::xnack, F::l1_invalidate, F::mad_f32, F::mad_mix,
                                        F::short_mul_legacy, F::gds, F::ds_src2, F::store_from_lds);
static constexpr uint64_t kCdna1 =
    (kGcn5 & ~setOf(F::mad_mix)) | setOf(F::packed_fmac, F::sramecc, F::mfma, F::mfma_cdna1, F::dot,
                                         F::fmac_f32, F::fma_mix, F::xnor, F::global_atomic_fadd);
static constexpr uint64_t kCdna2 =
    (kCdna1 & ~setOf(F::short_mul_legacy, F::gds, F::ds_src2)) |
    setOf(F::row_broadcast, F::shift_amount_bug, F::aligned_vgpr_tuples, F::unified_register_file,
          F::packed_work_item_ids, F::l2_writeback, F::barrier_back_off, F::fmac_f64, F::packed_f32,
          F::global_atomic_fadd_rtn, F::atomic_f64);
static constexpr uint64_t kCdna3 =
    (kCdna2 &
     ~setOf(F::l1_invalidate, F::mad_f32, F::mfma_cdna1, F::store_from_lds, F::shift_amount_bug)) |
    setOf(F::architected_scratch, F::scope_bits, F::forwarding_hazards, F::mfma_cdna3,
          F::fma_literal, F::mov_b64, F::lshl_add_u64, F::flat_atomic_fadd,
          F::atomic_fadd_denormals, F::fine_grained_atomics, F::atomic_bf16, F::fp8, F::mfma_xf32);
static constexpr uint64_t kCdna4 =
    (kCdna3 & ~setOf(F::mfma_xf32)) |
    setOf(F::mfma_cdna4, F::buffer_atomic_bf16, F::dot_bf16, F::permlane_swap, F::bf16_conversions,
          F::scaled_conversions, F::minimum3, F::bitop3, F::ashr_pack, F::prng, F::transpose_loads,
          F::wide_lds_dma);

// Of names that are equally near to a misspelt one, the first is suggested.
// clang-format off
static constexpr Chip kChips[] = {
    {"gfx942", kCdna3, 512, 8, 8,  64 * 1024},
    {"gfx950", kCdna4, 512, 8, 8,  160 * 1024},
    {"gfx90a", kCdna2, 512, 8, 8,  64 * 1024},
    {"gfx908", kCdna1, 256, 4, 10, 64 * 1024},
    {"gfx900", kGcn5,  256, 4, 10, 64 * 1024},
};
// clang-format on

llvm::ArrayRef<Chip> lathe::gcn::getChips() { return kChips; }
