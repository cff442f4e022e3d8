//! The header of a PLY file. Lines that it does not define are skipped, as exporters add their own.

use crate::Error;
pub(super) use crate::source::Scalar;
use crate::source::{Columns, Context, Input, Words};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

impl Scalar {
    fn parse(words: &mut Words) -> Result<Self, String> {
        let before = *words;
        Ok(match &words.word().to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(before.expected("a type such as `float`")),
        })
    }
}

pub(super) struct Property {
    /// In lower case.
    pub(super) name: Vec<u8>,
    /// Its name as the file spells it.
    spelling: String,
    /// The type of its length, if it is a list.
    pub(super) length: Option<Scalar>,
    pub(super) scalar: Scalar,
}

pub(super) struct Element {
    /// In lower case.
    pub(super) name: Vec<u8>,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
    pub(super) line: u64,
}

impl Element {
    /// The index of the property, not a list, that has one of these names.
    pub(super) fn scalar(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|x| x.length.is_none() && x.is_one_of(names))
    }

    pub(super) fn list(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|x| x.length.is_some() && x.is_one_of(names))
    }

    /// A column for each property that is no list, and is not among the `used` ones.
    pub(super) fn further(&self, used: &[usize], context: &mut Context) -> Columns<usize> {
        let further = self.properties.iter().enumerate().filter(|(at, x)| x.length.is_none() && !used.contains(at));
        Columns::new(further.map(|(index, property)| (property.spelling.clone(), index)), context)
    }
}

impl Property {
    fn is_one_of(&self, names: &[&str]) -> bool {
        names.iter().any(|name| name.as_bytes() == self.name)
    }
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) encoding: Option<Encoding>,
    pub(super) elements: Vec<Element>,
    pub(super) textures: Vec<String>,
}

impl Header {
    /// Leaves the input at the first byte of the data.
    pub(super) fn read(input: &mut Input) -> Result<Self, Error> {
        let mut first = input.line()?;
        while first.is_some_and(|line| line.trim_ascii().is_empty()) {
            first = input.line()?;
        }
        if !first.is_some_and(|line| line.trim_ascii().eq_ignore_ascii_case(b"ply")) {
            return Err(input.error("a PLY file starts with `ply`, and this does not"));
        }
        let breaks_are_lone_cr = input.terminator() == Some(b'\r') && !input.peek(1)?.starts_with(b"\n");
        let mut header = Self::default();
        loop {
            let number = input.line_number() + 1;
            let Some(line) = input.line()? else {
                return Err(input.error("the file is cut short: `end_header` is missing"));
            };
            let mut words = Words(line);
            let keyword = words.word().to_ascii_lowercase();
            if keyword == b"end_header" {
                break;
            }
            header.add(&keyword, words, number).map_err(|cause| input.error(cause))?;
        }
        if !breaks_are_lone_cr {
            input.finish_line_break()?;
        }
        Ok(header)
    }

    fn add(&mut self, keyword: &[u8], mut words: Words, line: u64) -> Result<(), String> {
        let mut rest = words;
        let first = rest.word().to_ascii_lowercase();
        match keyword {
            b"format" => {
                self.encoding = Some(match &first[..] {
                    b"ascii" => Encoding::Text,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(words.expected("`ascii` or a byte order")),
                });
            }
            b"element" => {
                let before = rest;
                let count = rest.try_number().filter(|&x| x >= 0.0 && x.fract() == 0.0);
                let count = count.ok_or_else(|| before.expected("a count"))? as usize;
                self.elements.push(Element { name: first, count, properties: Vec::new(), line });
            }
            b"property" => {
                let element = self.elements.last_mut().ok_or("a property before any element")?;
                let mut length = None;
                if first == b"list" {
                    length = Some(Scalar::parse(&mut rest)?);
                    words = rest;
                }
                let scalar = Scalar::parse(&mut words)?;
                let word = words.word();
                let (name, spelling) = (word.to_ascii_lowercase(), String::from_utf8_lossy(word).into_owned());
                element.properties.push(Property { name, spelling, length, scalar });
            }
            b"comment" if first == b"texturefile" => {
                self.textures.push(String::from_utf8_lossy(rest.0.trim_ascii()).into_owned());
            }
            // To skip a declaration that a no-break space or a control code has spoilt would shift every row.
            _ if !keyword.iter().all(u8::is_ascii_graphic)
                && [&b"element"[..], b"property"].iter().any(|word| memchr::memmem::find(keyword, word).is_some()) =>
            {
                return Err(format!(
                    "expected a keyword and then a plain space, not `{}`",
                    keyword[..keyword.len().min(40)].escape_ascii()
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
