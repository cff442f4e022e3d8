//! An XML element's start, and its attributes. Names are taken without their prefixes.

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attribute;

use crate::text::quoted;

pub(super) struct Element<'a> {
    pub(super) tag: BytesStart<'a>,
    /// How many others it lies within.
    pub(super) depth: usize,
}

impl Element<'_> {
    #[inline]
    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    #[inline]
    pub(super) fn attributes(&self) -> impl Iterator<Item = Result<Attribute<'_>, String>> {
        let mut attributes = self.tag.attributes();
        // The check for repeated names takes time in the square of their number.
        attributes.with_checks(false);
        attributes.map(|attribute| attribute.map_err(|error| error.to_string()))
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<String>, String> {
        for attribute in self.attributes() {
            let attribute = attribute?;
            if attribute.key.local_name().into_inner() == name {
                let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
                return Ok(Some(text.into_owned()));
            }
        }
        Ok(None)
    }

    /// The attributes of these names, as finite numbers, in one pass.
    #[inline]
    pub(super) fn numbers<const N: usize>(&self, names: [&str; N]) -> Result<[Option<f64>; N], String> {
        let mut numbers = [None; N];
        for attribute in self.attributes() {
            let Attribute { key, value } = attribute?;
            if let Some(index) = names.iter().position(|&name| name == key.0) {
                numbers[index] = Some(number(&value)?);
            }
        }
        Ok(numbers)
    }

    /// The same, as ids or indices.
    #[inline]
    pub(super) fn indices<const N: usize>(&self, names: [&str; N]) -> Result<[Option<u32>; N], String> {
        let numbers = self.numbers(names)?;
        match numbers.iter().flatten().find(|&&number| f64::from(number as u32) != number) {
            Some(number) => Err(format!("expected a whole number from 0 up, not {number}")),
            None => Ok(numbers.map(|number| number.map(|number| number as u32))),
        }
    }

    /// An id or an index that it must have.
    pub(super) fn index(&self, name: &str) -> Result<u32, String> {
        self.indices([name])?[0].ok_or_else(|| self.lacks(name))
    }

    #[cold]
    pub(super) fn lacks(&self, attributes: &str) -> String {
        format!("{} needs {attributes}", quoted(self.name()))
    }
}

#[inline]
pub(super) fn number(text: &str) -> Result<f64, String> {
    let number = fast_float2::parse(text.trim_ascii()).ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("expected a finite number with a decimal point, not {}", quoted(text)))
}
