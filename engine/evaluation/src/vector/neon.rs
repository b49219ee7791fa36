//! NEON, which every 64-bit Arm target is compiled for already.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Block, CEILING, Isa, SQUARE_SHIFT};

#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }
}

impl Isa for Neon {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn activate_and_weigh(self, units: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` proves NEON. The transmute is between integer arrays of one size.
        unsafe {
            let vectors = |block: &Block| transmute::<Block, [int16x8_t; 8]>(*block);
            let (zero, ceiling) = (vdupq_n_s16(0), vdupq_n_s16(CEILING));
            let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
            for (units, weights) in units.iter().zip(weights) {
                for (unit, weight) in vectors(units).into_iter().zip(vectors(weights)) {
                    let clipped = vminq_s16(vmaxq_s16(unit, zero), ceiling);
                    let squared = vqrdmulhq_s16(vshlq_n_s16::<SQUARE_SHIFT>(clipped), clipped);
                    low = vmlal_s16(low, vget_low_s16(squared), vget_low_s16(weight));
                    high = vmlal_high_s16(high, squared, weight);
                }
            }
            vaddvq_s32(vaddq_s32(low, high))
        }
    }
}
