//! All that comes before the points, held against the size of the file.

use las::point::Format;
use las::{Transform, Vector, raw};

use crate::limits::{LAS_RECORD, VERTICES, at_most};
use crate::source::{Context, Input};
use crate::{Error, Place};

pub(super) struct Header {
    pub(super) format: Format,
    /// The bytes of one point, its extra bytes included.
    pub(super) record_size: usize,
    pub(super) count: usize,
    /// From a point's integers to its coordinates.
    pub(super) transforms: Vector<Transform>,
    /// The variable-length records.
    notes: Vec<raw::Vlr>,
}

impl Header {
    /// Leaves the input at the first byte of the points.
    pub(super) fn read(input: &mut Input, context: &mut Context) -> Result<Self, Error> {
        let raw = raw::Header::read_from(input.peek(u16::MAX.into())?).map_err(|error| match error {
            las::Error::InvalidFileSignature(_) => {
                Place::File.error("a LAS file starts with `LASF`, and this does not")
            }
            _ => Place::File.error("the file is cut short in its header"),
        })?;
        let mut header = Self::checked(&raw, context).map_err(|cause| Place::File.error(cause))?;
        let mut notes = &input.take(raw.offset_to_point_data as usize)?[raw.header_size.into()..];
        // Some writers count more of them than they write.
        let all = (0..raw.number_of_variable_length_records).map_while(|_| raw::Vlr::read_from(&mut notes, false).ok());
        header.notes = all.collect();
        Ok(header)
    }

    fn checked(raw: &raw::Header, context: &mut Context) -> Result<Self, String> {
        let number = raw.point_data_record_format & 0x3f;
        let mut format = Format::new(number).map_err(|_| format!("point format {number} is not one of 0 to 10"))?;
        let (record_size, least) = (raw.point_data_record_length, format.len());
        let too_short = || format!("its points have {record_size} bytes, and point format {number} needs {least}");
        format.extra_bytes = record_size.checked_sub(least).ok_or_else(too_short)?;
        format.is_compressed = raw.point_data_record_format >= 0x80;
        at_most(record_size.into(), LAS_RECORD, "bytes in a point")?;

        let [x, y, z] = [
            Transform { scale: raw.x_scale_factor, offset: raw.x_offset },
            Transform { scale: raw.y_scale_factor, offset: raw.y_offset },
            Transform { scale: raw.z_scale_factor, offset: raw.z_offset },
        ];
        if [x, y, z].iter().any(|axis| !axis.scale.is_normal() || !axis.offset.is_finite()) {
            return Err("the header has a scale of zero, or a scale or an offset that is not finite".into());
        }

        let start = u64::from(raw.offset_to_point_data);
        if !(raw.header_size.into()..=context.length).contains(&start) {
            return Err(format!("the header puts the points at byte {start}: the file is cut short or damaged"));
        }
        // Version 1.4 has a second, wider count. By its specification, that holds only where the first is zero.
        let count = match raw.number_of_point_records {
            0 => raw.large_file.map_or(0, |large| large.number_of_point_records),
            count => count.into(),
        };
        if !format.is_compressed {
            let followers = raw.evlr.map(|evlr| evlr.start_of_first_evlr).into_iter();
            let followers = followers.chain(raw.start_of_waveform_data_packet_record).filter(|&at| at >= start);
            let room = (followers.fold(context.length, u64::min) - start) / u64::from(record_size);
            let mismatch = format!("the header counts {count} points, but the file has room for {room}");
            match count {
                _ if count > room => return Err(format!("{mismatch}: it is cut short")),
                0 if room > 0 => return Err(format!("{mismatch}: its writer did not finish")),
                _ if count < room => context.warn(format!("{mismatch}; the rest is ignored")),
                _ => {}
            }
        }
        let (count, record_size) = (count.try_into().unwrap_or(usize::MAX), record_size.into());
        at_most(count, VERTICES, "points")?;
        context.budget.spend(count, record_size)?;
        Ok(Self { format, record_size, count, transforms: Vector { x, y, z }, notes: Vec::new() })
    }

    /// The data of a variable-length record.
    pub(super) fn note(&self, user: &str, number: u16) -> Option<&[u8]> {
        let note = self.notes.iter().find(|note| text(&note.user_id) == user && note.record_id == number);
        note.map(|note| &note.data[..])
    }
}

/// The text in a field that is padded with zeros.
pub(super) fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}
