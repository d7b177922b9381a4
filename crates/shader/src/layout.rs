//! Tables that Rust and WGSL share: bit layouts, enumerations and constants. Each is written once, with a macro from
//! here, and the [`Builder`](crate::builder::Builder) writes its WGSL side.

use serde::Serialize;

/// Named fields, packed into 32-bit words from bit 0 up. In JSON it is the list of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Layout {
    /// Of the struct, in both languages.
    #[serde(skip)]
    pub(crate) name: &'static str,
    pub(crate) fields: &'static [Field],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub(crate) struct Field {
    pub name: &'static str,
    #[serde(skip)]
    pub bits: u32,
    /// Reading it extends its sign to the whole word.
    #[serde(skip)]
    pub is_signed: bool,
}

/// A struct of `u32` that has a [`Layout`].
pub trait Packed: Sized {
    /// Where its fields lie.
    const LAYOUT: Layout;

    /// Reads it from the start of `words`. Missing words count as 0.
    fn from_words(words: &[u32]) -> Self;

    /// Packs it, keeping as many bits of each field as the layout has room for.
    fn to_words(&self) -> Vec<u32>;
}

impl Field {
    /// `ty` is written like `u5` or `i12`, or is empty for a whole word.
    pub const fn new(name: &'static str, ty: &'static str) -> Self {
        let (sign, digits) = (if ty.is_empty() { "u32" } else { ty }).split_at(1);
        let Ok(bits @ 1..=32) = u32::from_str_radix(digits, 10) else { panic!("a field has 1 to 32 bits") };
        Self { name, bits, is_signed: matches!(sign.as_bytes(), b"i") }
    }
}

impl Layout {
    /// How many words it takes. A field across two of them does not compile.
    pub const fn words(self) -> u32 {
        let (mut bits, mut rest) = (0u32, self.fields);
        while let [field, others @ ..] = rest {
            assert!(bits % 32 + field.bits <= 32, "a field lies within one word");
            (bits, rest) = (bits + field.bits, others);
        }
        bits.div_ceil(32)
    }

    /// How many quads it takes.
    pub const fn quads(self) -> u32 {
        self.words().div_ceil(4)
    }

    /// Each field with its word, and its lowest bit there.
    pub(crate) fn places(self) -> impl Iterator<Item = (Field, usize, u32)> {
        self.fields.iter().scan(0, |end, &field| {
            let start = *end;
            *end += field.bits;
            Some((field, start as usize / 32, start % 32))
        })
    }

    pub(crate) fn unpack(self, words: &[u32]) -> impl Iterator<Item = u32> {
        self.places().map(|(Field { bits, is_signed, .. }, word, shift)| {
            let at_top = words.get(word).unwrap_or(&0) << (32 - bits - shift);
            if is_signed { (at_top.cast_signed() >> (32 - bits)).cast_unsigned() } else { at_top >> (32 - bits) }
        })
    }

    pub(crate) fn pack(self, values: &[u32]) -> Vec<u32> {
        let mut words = vec![0; self.words() as usize];
        for ((field, word, shift), value) in self.places().zip(values) {
            words[word] |= (value & u32::MAX >> (32 - field.bits)) << shift;
        }
        words
    }

    /// A WGSL constructor of the struct, given the expression for each word.
    pub(crate) fn unpacking_wgsl(self, word_at: impl Fn(usize) -> String) -> String {
        let values = self.places().map(|(Field { bits, is_signed, .. }, word, shift)| match word_at(word) {
            word if bits == 32 => word,
            word if is_signed => format!("u32(i32({word} << {}u) >> {}u)", 32 - bits - shift, 32 - bits),
            word if shift + bits == 32 => format!("{word} >> {shift}u"),
            word => format!("({word} >> {shift}u) & {}u", (1u32 << bits) - 1),
        });
        format!("{}({})", self.name, values.collect::<Vec<_>>().join(", "))
    }

    /// The WGSL for each word of the struct `r`. It trusts each field but the one at the top to fit its bits.
    pub(crate) fn packing_wgsl(self) -> Vec<String> {
        let mut words = vec![String::new(); self.words() as usize];
        for (Field { name, .. }, word, shift) in self.places() {
            words[word] += &if shift == 0 { format!("r.{name}") } else { format!(" | (r.{name} << {shift}u)") };
        }
        words
    }
}

/// Defines [`Packed`] structs. A field is a whole word, unless it has a type like `u5` or `i12`. A struct that is `in`
/// a region is the [`Record`](crate::Record) at that region's start.
macro_rules! layouts {
    ($(
        $(#[$doc:meta])* $vis:vis struct $name:ident $(in $region:literal)? {
            $($(#[$field_doc:meta])* $field:ident $(: $ty:ident)?),* $(,)?
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(C)]
        $vis struct $name { $($(#[$field_doc])* pub $field: u32),* }

        impl $crate::Packed for $name {
            const LAYOUT: $crate::Layout = $crate::Layout {
                name: stringify!($name),
                fields: &[$($crate::layout::Field::new(stringify!($field), stringify!($($ty)?))),*],
            };

            fn from_words(words: &[u32]) -> Self {
                let mut values = Self::LAYOUT.unpack(words);
                Self { $($field: values.next().unwrap_or_default()),* }
            }

            fn to_words(&self) -> Vec<u32> {
                Self::LAYOUT.pack(&[$(self.$field),*])
            }
        }

        const _: u32 = <$name as $crate::Packed>::LAYOUT.words();

        $(impl $crate::Record for $name {
            const REGION: $crate::RegionId =
                $crate::RegionId { name: $region, record: <Self as $crate::Packed>::LAYOUT };
        })?
    )*};
}

/// Defines an enum that is numbered from 0, with `ALL` its variants and their `NAMES`.
macro_rules! enumeration {
    ($(#[$doc:meta])* $vis:vis enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($(#[$variant_doc])* $variant),* }

        #[allow(dead_code, reason = "Rust reads only some enumerations back")]
        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$(stringify!($variant)),*];
        }
    };
}

/// Defines a module's constants that the shaders have too, and `SHADER_CONSTANTS`, the list of them.
macro_rules! shader_constants {
    ($($(#[$doc:meta])* $vis:vis const $name:ident: $ty:ty = $value:expr;)*) => {
        $($(#[$doc])* $vis const $name: $ty = $value;)*
        pub(crate) const SHADER_CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name as u32)),*];
    };
}

#[cfg(test)]
mod tests {
    use crate::Packed;

    layouts! {
        struct Sample { low: u5, signed: i12, top: u15, whole }
    }

    #[test]
    fn fields_are_packed_from_bit_0_and_keep_their_sign() {
        let sample = Sample { low: 17, signed: (-3i32).cast_unsigned(), top: 0x4001, whole: u32::MAX };
        assert_eq!(sample.to_words(), [17 | 0xFFD << 5 | 0x4001 << 17, u32::MAX]);
        assert_eq!(Sample::from_words(&sample.to_words()), sample);
        assert_eq!(Sample::from_words(&[1]), Sample { low: 1, ..Sample::default() });
    }
}
