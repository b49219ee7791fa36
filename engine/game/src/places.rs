//! The bitboard of one rank or file.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// Some of the places on one [`Line`](crate::Line). Its squares are places 1 to the board's size, which
/// leaves place 0, like the place past its end, for a wall.
///
/// ```
/// use tafl_engine::Places;
///
/// let attackers = Places::at(3) | Places::at(5);
/// assert_eq!(attackers.flanked(), Places::at(4));
/// assert_eq!(attackers.up().iter().collect::<Vec<_>>(), [4, 6]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Places(u32);

impl Places {
    /// No place.
    pub const NONE: Places = Places(0);
    pub(crate) const ALL: Places = Places(!0);

    /// One place.
    #[inline(always)]
    pub const fn at(place: u8) -> Places {
        Places(1 << (place & 31))
    }

    /// The places from `first` up to, but without, `end`.
    #[inline(always)]
    pub const fn range(first: u8, end: u8) -> Places {
        Places(Places::at(end).0.wrapping_sub(Places::at(first).0))
    }

    /// Every place lower than this one.
    #[inline(always)]
    pub const fn below(place: u8) -> Places {
        Places(Places::at(place).0 - 1)
    }

    /// Every place higher than this one.
    #[inline(always)]
    pub const fn above(place: u8) -> Places {
        Places(!1 << (place & 31))
    }

    /// Bit `n` is place `n`.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The inverse of [`Places::bits`].
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u32) -> Places {
        Places(bits)
    }

    /// Whether it has this place.
    #[inline(always)]
    pub const fn contains(self, place: u8) -> bool {
        self.0 >> (place & 31) & 1 != 0
    }

    /// Whether it has no place.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the two share a place.
    #[inline(always)]
    pub const fn meets(self, other: Places) -> bool {
        self.0 & other.0 != 0
    }

    /// How many places it has.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Its lowest place; 32 if it is empty.
    #[inline(always)]
    pub const fn lowest(self) -> u8 {
        self.0.trailing_zeros() as u8
    }

    /// Its highest place; 0 if it is empty.
    #[inline(always)]
    pub const fn highest(self) -> u8 {
        (self.0 | 1).ilog2() as u8
    }

    /// Each place moved one higher.
    #[inline(always)]
    pub const fn up(self) -> Places {
        Places(self.0 << 1)
    }

    /// Each place moved one lower.
    #[inline(always)]
    pub const fn down(self) -> Places {
        Places(self.0 >> 1)
    }

    /// The places that have one of these beside them.
    #[inline(always)]
    pub fn neighbours(self) -> Places {
        self.up() | self.down()
    }

    /// The places that have one of these on each side.
    #[inline(always)]
    pub fn flanked(self) -> Places {
        self.up() & self.down()
    }

    /// The places within `radius` of `centre`, as the low bits of a number.
    #[inline(always)]
    pub const fn window(self, centre: u8, radius: u8) -> u32 {
        self.0 << radius >> (centre & 31) & ((2 << (2 * radius)) - 1)
    }

    /// Whether the lowest place of the two together is one of these.
    #[inline(always)]
    pub(crate) const fn comes_first(self, other: Places) -> bool {
        self.0 & (self.0 | other.0).wrapping_neg() != 0
    }

    /// Whether the highest is. The two share no place.
    #[inline(always)]
    pub(crate) const fn comes_last(self, other: Places) -> bool {
        self.0 > other.0
    }

    /// These places, and all that they reach by steps through `open`.
    #[inline(always)]
    pub(crate) fn spread(self, open: Places) -> Places {
        let (seeds, open) = (self.0, open.0);
        // A carry runs upward through open places; downward takes doubling steps.
        let up = (open.wrapping_add(seeds << 1 & open) ^ open | seeds << 1) & open;
        let (mut down, mut through) = (seeds, open);
        for step in [1, 2, 4, 8, 16] {
            down |= through & down >> step;
            through &= through >> step;
        }
        Places(up | down)
    }

    /// Its places, lowest first.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        Iter(self.0)
    }
}

struct Iter(u32);

impl Iterator for Iter {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
        self.0 &= self.0 - 1;
        Some(place)
    }
}

macro_rules! set_operations {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident;)*) => {$(
        impl $trait for Places {
            type Output = Places;

            #[inline(always)]
            fn $method(self, other: Places) -> Places {
                Places(self.0.$method(other.0))
            }
        }

        impl $assign_trait for Places {
            #[inline(always)]
            fn $assign(&mut self, other: Places) {
                self.0.$assign(other.0);
            }
        }
    )*};
}

set_operations! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl Not for Places {
    type Output = Places;

    #[inline(always)]
    fn not(self) -> Places {
        Places(!self.0)
    }
}
