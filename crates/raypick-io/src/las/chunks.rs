//! The compressed points of LAZ. They come in chunks that can be unpacked apart, and a table of those follows them.
//!
//! The decoder makes room for whatever a file's counts ask for, so each is checked here first.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::{ChunkTable, ChunkTableEntry};
use laz::{LazItemType, LazVlr};

use super::header::Header;
use crate::source::Context;

const DAMAGED: &str = "its compressed points are cut short or damaged";

/// Chunks are unpacked together, on every core, until they hold this many points.
const TOGETHER: u64 = 1 << 20;

/// About what the decoder's tables take, for each byte of a point. Every chunk starts with new ones.
const TABLE_BYTES: usize = 2048;

/// Calls `add` with the records, in order. `data` is the rest of the file, from the byte `start` where the points begin.
pub(super) fn decompress(
    data: &[u8],
    start: u64,
    header: &Header,
    context: &mut Context,
    mut add: impl FnMut(&[u8]),
) -> Result<(), String> {
    let note =
        header.note(LazVlr::USER_ID, LazVlr::RECORD_ID).ok_or("it does not say how its points are compressed")?;
    let method = LazVlr::from_buffer(note).map_err(|error| format!("its compression is not supported: {error}"))?;
    let sizes = method.items().iter().map(|item| usize::from(item.size()));
    if sizes.sum::<usize>() != header.record_size || method.items().iter().any(|item| item.size() == 0) {
        return Err("its compressed points are not of the size that its header gives".into());
    }
    let (mut rest, chunks) = match note {
        // The first version of LAZ has one chunk, and no table.
        [1, 0, ..] => (data, vec![ChunkTableEntry { point_count: header.count as u64, byte_count: data.len() as u64 }]),
        _ => (data.get(ChunkTable::OFFSET_SIZE..).ok_or(DAMAGED)?, table(data, start, header, &method).ok_or(DAMAGED)?),
    };
    let chunks = counted(chunks, header.count as u64)?;
    context.budget.spend(chunks.len(), TABLE_BYTES * header.record_size)?;

    let (mut records, mut left, mut done) = (Vec::new(), &chunks[..], 0);
    while !left.is_empty() {
        let (mut taken, mut points, compressed) = (0, 0, rest);
        while let Some(chunk) = left.get(taken).filter(|_| points < TOGETHER) {
            let bytes = usize::try_from(chunk.byte_count).ok().and_then(|count| rest.split_off(..count));
            bytes.filter(|bytes| chunk.point_count == 0 || is_decodable(bytes, header, &method)).ok_or(DAMAGED)?;
            (taken, points) = (taken + 1, points + chunk.point_count);
        }
        let (batch, compressed) = (&left[..taken], &compressed[..compressed.len() - rest.len()]);
        records.resize(points as usize * header.record_size, 0);
        // The decoder may also panic on damaged data.
        let outcome = catch_unwind(AssertUnwindSafe(|| laz::par_decompress(compressed, &mut records, &method, batch)));
        outcome.ok().and_then(Result::ok).ok_or(DAMAGED)?;
        add(&records);
        (left, done) = (&left[taken..], done + points);
        (context.report)(0.95 * done as f32 / header.count as f32);
    }
    Ok(())
}

/// The table's place is before the points or, if their writer could not go back, at the end of the file.
fn table(data: &[u8], start: u64, header: &Header, method: &LazVlr) -> Option<Vec<ChunkTableEntry>> {
    let place = [data.first_chunk()?, data.last_chunk()?].map(|&bytes| i64::from_le_bytes(bytes));
    let place = place.into_iter().find(|&place| place > start as i64)? as u64 - start;
    let table = data.get(usize::try_from(place).ok()?..)?;
    // After a version comes the count of chunks. Each starts with a whole point, but for an empty one at the end.
    let count = u32::from_le_bytes(*table.get(4..)?.first_chunk()?);
    if u64::from(count) > place / header.record_size as u64 + 1 {
        return None;
    }
    let is_variable = method.uses_variable_size_chunks();
    let table = catch_unwind(|| ChunkTable::read(&mut Cursor::new(table), is_variable)).ok()?.ok()?;
    let sized = |&chunk: &ChunkTableEntry| match is_variable {
        true => chunk,
        false => ChunkTableEntry { point_count: method.chunk_size().into(), ..chunk },
    };
    Some(table.as_ref().iter().map(sized).collect())
}

/// The chunks that hold the header's count of points. The last may be only partly full.
fn counted(mut chunks: Vec<ChunkTableEntry>, count: u64) -> Result<Vec<ChunkTableEntry>, String> {
    let mut left = count;
    for chunk in &mut chunks {
        chunk.point_count = chunk.point_count.min(left);
        left -= chunk.point_count;
    }
    // A chunk of a few bytes is an empty one.
    let has_more = chunks.iter().any(|chunk| chunk.point_count == 0 && chunk.byte_count >= 20);
    if left > 0 || has_more {
        return Err(format!(
            "the header counts {count} points, but the file has {}",
            if has_more { "more" } else { "fewer" }
        ));
    }
    chunks.truncate(chunks.iter().rposition(|chunk| chunk.point_count > 0).map_or(0, |last| last + 1));
    Ok(chunks)
}

/// From point format 6 on, a chunk has its first point, a count, the size of each layer of fields, and then the layers.
/// Gives the layers, which are none in an earlier format; or nothing if they do not fit in the chunk.
fn layers<'a>(chunk: &'a [u8], header: &Header, method: &LazVlr) -> Option<Vec<&'a [u8]>> {
    let counts = method.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(count) => count.into(),
        _ => 0,
    });
    let mut rest = chunk.get(header.record_size + 4..).unwrap_or_default();
    let (sizes, _) = rest.split_off(..4 * counts.sum::<usize>())?.as_chunks();
    sizes.iter().map(|&size| rest.split_off(..u32::from_le_bytes(size) as usize)).collect()
}

/// Whether the decoder can be trusted with a chunk: its layers fit, and its GPS times have no long run of 0xFF.
///
/// Erased flash memory reads as such a run. It decodes as the last symbol over and over, which for a time means "go to another
/// sequence", and the decoder recurses on that until its stack overflows. No writer gives that symbol twice in a row.
fn is_decodable(chunk: &[u8], header: &Header, method: &LazVlr) -> bool {
    const TIME_LAYER: usize = 8;
    /// This many come by chance once in 2⁶⁴ places.
    const RUN: usize = 8;
    let Some(layers) = layers(chunk, header, method) else { return false };
    let (times, run) = match layers.get(TIME_LAYER) {
        Some(&times) => (times, RUN),
        // With no layers the fields share one stream, in which each extra byte of a point may add to a run.
        None => (chunk.get(header.record_size..).unwrap_or_default(), RUN + usize::from(header.format.extra_bytes)),
    };
    !header.format.has_gps_time || times.split(|&byte| byte != 0xff).all(|ones| ones.len() < run)
}
