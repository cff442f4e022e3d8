//! Numbers that JSON, or the tools that rewrite it, cannot hold.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number that may be infinite or not a number.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => out.serialize_str("inf"),
            f64::NEG_INFINITY => out.serialize_str("-inf"),
            number if number.is_nan() => out.serialize_str("nan"),
            number => out.serialize_f64(number),
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Spelling).map(Self)
    }
}

/// An untagged enum would do, but it first copies whatever is there, however large.
struct Spelling;

impl Visitor<'_> for Spelling {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, "inf", "-inf" or "nan""#)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "inf" => Ok(f64::INFINITY),
            "-inf" => Ok(f64::NEG_INFINITY),
            "nan" => Ok(f64::NAN),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}

/// Reads an id or a set of layers. What a rounded one was cannot be known: all layers look like all but the lowest.
pub fn all_64_bits<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    let number = serde_json::Number::deserialize(input)?;
    number.as_u64().ok_or_else(|| {
        let is_rounded = number.as_f64().is_some_and(|number| number >= (1u64 << 53) as f64);
        let cause = if is_rounded { "; a tool that keeps only 53, as JavaScript does, has rounded it" } else { "" };
        D::Error::custom(format_args!("{number} is not a whole number of 64 bits{cause}"))
    })
}
