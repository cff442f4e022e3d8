//! LAS and LAZ: a survey's points, with what the scanner and later programs recorded for each.

#[cfg(feature = "laz")]
mod chunks;
mod fields;
mod header;

use std::io::Read;

use self::fields::Field;
use self::header::Header;
use crate::geometry::add_cloud;
use crate::limits::room_for;
use crate::source::{Columns, Context, Input};
use crate::{Error, Per, Place};

/// Few enough records that they stay in the cache while each of their fields is read.
const BATCH: usize = 2048;

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let mut input = Input::new(reader);
    let header = Header::read(&mut input, context)?;
    let refuse = |cause| Place::File.error(cause);
    let mut cloud = Cloud::new(&header, context).map_err(refuse)?;
    #[cfg(feature = "laz")]
    if header.format.is_compressed {
        let start = input.offset();
        let add = |records: &[u8]| cloud.add(records);
        chunks::decompress(input.peek(usize::MAX)?, start, &header, context, add).map_err(refuse)?;
    }
    while let left @ 1.. = header.count - cloud.points.len() {
        cloud.add(input.take(left.min(BATCH) * header.record_size)?);
    }
    let properties = cloud.columns.finish(Per::Vertex);
    let red = properties.iter().position(|column| column.name == "red").filter(|_| header.format.has_color);
    add_cloud(&cloud.points, properties, red.map(|red| [red, red + 1, red + 2]), context)
}

struct Cloud {
    /// The latest batch.
    records: las::PointData,
    points: Vec<[f64; 3]>,
    columns: Columns<Field>,
}

impl Cloud {
    fn new(header: &Header, context: &mut Context) -> Result<Self, String> {
        Ok(Self {
            records: las::PointDataBuilder::new().with_format(header.format).with_transforms(header.transforms).build(),
            points: room_for(header.count)?,
            columns: Columns::new(fields::of(header, context), context),
        })
    }

    fn add(&mut self, bytes: &[u8]) {
        let (size, records) = (self.records.record_len(), &mut self.records);
        for batch in bytes.chunks(BATCH * size) {
            records.resize_for(batch.len() / size).copy_from_slice(batch);
            self.points.extend(records.x().zip(records.y()).zip(records.z()).map(|((x, y), z)| [x, y, z]));
            self.columns.each().for_each(|(field, values)| field.read(records, values));
        }
    }
}
