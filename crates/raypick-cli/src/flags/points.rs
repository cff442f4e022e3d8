//! How large a file's points are.

use super::values;

/// Far more than any use, and small enough that a cloud still draws in good time.
const LARGEST: f64 = 256.0;

#[derive(clap::Args, Default)]
pub struct PointFlags {
    /// How wide the file's points are, both drawn and picked [default: 3]
    #[arg(long, value_name = "PIXELS", value_parser = point_size, allow_hyphen_values = true)]
    pub point_size: Option<f64>,
}

fn point_size(text: &str) -> Result<f64, String> {
    Some(values::positive(text)?).filter(|&size| size <= LARGEST).ok_or_else(|| format!("it must be at most {LARGEST}"))
}
