//! Numbers that JSON has no way to write.

use serde::{Deserialize, Serialize};

/// A number that may be infinite or not a number.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct Real(pub f64);

#[derive(Serialize, Deserialize)]
#[serde(expecting = r#"expected a number, "inf", "-inf" or "nan""#)]
enum Spelling {
    #[serde(rename = "inf")]
    Infinity,
    #[serde(rename = "-inf")]
    MinusInfinity,
    #[serde(rename = "nan")]
    NotANumber,
    #[serde(untagged)]
    Finite(f64),
}

impl From<Spelling> for Real {
    fn from(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::Infinity => f64::INFINITY,
            Spelling::MinusInfinity => f64::NEG_INFINITY,
            Spelling::NotANumber => f64::NAN,
            Spelling::Finite(number) => number,
        })
    }
}

impl From<Real> for Spelling {
    fn from(Real(number): Real) -> Self {
        match number {
            f64::INFINITY => Self::Infinity,
            f64::NEG_INFINITY => Self::MinusInfinity,
            _ if number.is_nan() => Self::NotANumber,
            _ => Self::Finite(number),
        }
    }
}
