//! The vector layer: one thin file for each instruction set, chosen at run time. All give
//! identical results. This is the only place with `unsafe`.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

/// Hidden units in a [`Block`]; a network's width is a multiple of this.
pub(crate) const LANES: usize = 64;
/// A hidden unit saturates here, just under `1 << UNIT_BITS`.
const CEILING: i16 = (1 << UNIT_BITS) - 1;
/// Hidden weights and units are fixed-point numbers with this many bits of fraction.
pub(crate) const UNIT_BITS: i32 = 9;
/// A rounding high multiply drops 15 bits; shifting one factor up by this leaves `UNIT_BITS` dropped.
const SQUARE_SHIFT: i32 = 15 - UNIT_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

impl Block {
    pub const ZERO: Block = Block([0; LANES]);

    /// Plain loops, which compile to whichever vectors [`Isa::enter`] has switched on.
    #[inline(always)]
    pub fn add(&mut self, other: &Block) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Block) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
    }
}

/// A unit, clipped and squared, with 15 bits of fraction.
#[inline(always)]
pub(crate) fn activation(sum: i16) -> i16 {
    let clipped = sum.clamp(0, CEILING) as u16;
    ((u32::from(clipped << (SQUARE_SHIFT + 1)) * u32::from(clipped << SQUARE_SHIFT)) >> 16) as i16
}

/// An instruction set. Holding a value of the type proves that this processor has it.
pub trait Isa: Copy + Send + 'static {
    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The sum of each unit, clipped and squared, times its weight.
    fn activate_and_weigh(self, units: &[Block], weights: &[Block]) -> i32;
}

#[derive(Clone, Copy)]
struct Portable;

impl Isa for Portable {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn activate_and_weigh(self, units: &[Block], weights: &[Block]) -> i32 {
        let mut sum = 0i32;
        for (units, weights) in units.iter().zip(weights) {
            for (&unit, &weight) in units.0.iter().zip(&weights.0) {
                let clipped = i32::from(unit.clamp(0, CEILING));
                let squared = (clipped * clipped + (1 << (UNIT_BITS - 1))) >> UNIT_BITS;
                sum = sum.wrapping_add(i32::from(squared as i16) * i32::from(weight));
            }
        }
        sum
    }
}

/// Work that is generic over the instruction set.
pub trait WithIsa {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct InstructionSet(Detected);

#[derive(Clone, Copy)]
enum Detected {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl InstructionSet {
    /// All that this processor has, the fastest last.
    pub fn available() -> Vec<InstructionSet> {
        let detected = [
            Some(Detected::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Detected::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Detected::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Detected::Neon),
        ];
        detected.into_iter().flatten().map(InstructionSet).collect()
    }

    /// The fastest that this processor has.
    pub fn best() -> InstructionSet {
        InstructionSet::available().pop().unwrap_or(InstructionSet(Detected::Portable))
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Detected::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Detected::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Detected::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Detected::Neon(_) => "neon",
        }
    }

    pub fn dispatch<W: WithIsa>(self, work: W) -> W::Output {
        match self.0 {
            Detected::Portable => work.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Detected::Avx2(isa) => work.run(isa),
            #[cfg(target_arch = "x86_64")]
            Detected::Avx512(isa) => work.run(isa),
            #[cfg(target_arch = "aarch64")]
            Detected::Neon(isa) => work.run(isa),
        }
    }
}
