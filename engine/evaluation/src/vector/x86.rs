//! AVX2 and AVX-512, each with the bit instructions that came with it.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, CEILING, Isa, SQUARE_SHIFT};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        let counts = is_x86_feature_detected!("lzcnt") && is_x86_feature_detected!("popcnt");
        (is_x86_feature_detected!("avx2") && bits && counts).then_some(Avx2(()))
    }
}

impl Isa for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` comes only from `detect`, which found every one of these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn activate_and_weigh(self, units: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` proves AVX2. The transmutes are between integer arrays of one size.
        unsafe {
            let vectors = |block: &Block| transmute::<Block, [__m256i; 4]>(*block);
            let zero = _mm256_setzero_si256();
            let ceiling = _mm256_set1_epi16(CEILING);
            let mut sum = zero;
            for (units, weights) in units.iter().zip(weights) {
                let (units, weights) = (vectors(units), vectors(weights));
                for index in 0..4 {
                    let clipped = _mm256_min_epi16(_mm256_max_epi16(units[index], zero), ceiling);
                    let squared = _mm256_mulhrs_epi16(_mm256_slli_epi16::<SQUARE_SHIFT>(clipped), clipped);
                    sum = _mm256_add_epi32(sum, _mm256_madd_epi16(squared, weights[index]));
                }
            }
            transmute::<__m256i, [i32; 8]>(sum).into_iter().fold(0, i32::wrapping_add)
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let wide = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        Avx2::detect().filter(|_| wide).map(|_| Avx512(()))
    }
}

impl Isa for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` comes only from `detect`, which found every one of these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn activate_and_weigh(self, units: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` proves AVX-512 F and BW. The transmute is between integer arrays of one size.
        unsafe {
            let vectors = |block: &Block| transmute::<Block, [__m512i; 2]>(*block);
            let zero = _mm512_setzero_si512();
            let ceiling = _mm512_set1_epi16(CEILING);
            let mut sum = zero;
            for (units, weights) in units.iter().zip(weights) {
                let (units, weights) = (vectors(units), vectors(weights));
                for index in 0..2 {
                    let clipped = _mm512_min_epi16(_mm512_max_epi16(units[index], zero), ceiling);
                    let squared = _mm512_mulhrs_epi16(_mm512_slli_epi16::<{ SQUARE_SHIFT as u32 }>(clipped), clipped);
                    sum = _mm512_add_epi32(sum, _mm512_madd_epi16(squared, weights[index]));
                }
            }
            _mm512_reduce_add_epi32(sum)
        }
    }
}
