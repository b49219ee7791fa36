//! Enums whose values users write as words.

use strum::VariantArray;

use crate::error::excerpt;
use crate::{Error, Kind, Piece, Reason, Side, Winner};

/// The value with this name, in any case. The error lists the names.
pub(crate) fn parse<T: VariantArray + Copy + Into<&'static str>>(text: &str) -> Result<T, Error> {
    let found = T::VARIANTS.iter().find(|&&value| value.into().eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = T::VARIANTS.iter().map(|&value| value.into()).collect();
        Error::new(format!("`{}` is not one of {}", excerpt(text), names.join(", ")))
    })
}

/// Offers strum's work without its traits, so that users of this crate need not depend on it.
macro_rules! public_names {
    ($($name:ident),*) => {$(
        impl $name {
            /// Every value, in order.
            pub const ALL: &'static [$name] = $name::VARIANTS;

            /// The word for it in files and on the command line.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<$name, Error> {
                parse(text)
            }
        }
    )*};
}
public_names!(Side, Piece, Kind, Winner, Reason);
