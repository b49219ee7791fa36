//! Several parallel lines as one value, whose operations compile to vector instructions.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use crate::Places;

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Lanes(pub [u32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load(lines: &[Places], first: usize) -> Lanes {
        let lines = &lines[first..first + LANES];
        Lanes(std::array::from_fn(|lane| lines[lane].bits()))
    }

    #[inline(always)]
    pub fn store(self, lines: &mut [Places], first: usize) {
        lines[first..first + LANES].copy_from_slice(&self.0.map(Places::from_bits));
    }

    #[inline(always)]
    pub fn up(self) -> Lanes {
        self << 1
    }

    #[inline(always)]
    pub fn down(self) -> Lanes {
        self >> 1
    }

    /// Spreads both ways along each line through `open`, by doubling steps.
    #[inline(always)]
    pub fn spread(self, open: Lanes) -> Lanes {
        let up = Lanes(std::array::from_fn(|lane| (open.0[lane].wrapping_add(self.0[lane] << 1)) ^ open.0[lane]));
        let (mut down, mut through) = (self, open);
        for step in [1, 2, 4, 8, 16] {
            down = down | through & down >> step;
            through = through & through >> step;
        }
        (up | self << 1 | down) & open
    }
}

macro_rules! lanewise {
    ($($trait:ident $method:ident $other:ty: $lane:expr;)*) => {$(
        impl $trait<$other> for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: $other) -> Lanes {
                Lanes(std::array::from_fn(|lane| self.0[lane].$method($lane(other, lane))))
            }
        }
    )*};
}

lanewise! {
    BitAnd bitand Lanes: |other: Lanes, lane: usize| other.0[lane];
    BitOr bitor Lanes: |other: Lanes, lane: usize| other.0[lane];
    BitAnd bitand Places: |mask: Places, _| mask.bits();
    Shl shl u32: |steps: u32, _| steps;
    Shr shr u32: |steps: u32, _| steps;
}

impl Not for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn not(self) -> Lanes {
        Lanes(std::array::from_fn(|lane| !self.0[lane]))
    }
}
