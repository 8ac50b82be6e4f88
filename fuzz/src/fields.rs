//! Changing a protobuf message one field at a time. Most changes to its bytes would only break its lengths.

use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

/// Has a target's inputs changed field by field, as far as they are messages.
#[macro_export]
macro_rules! mutate_by_field {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::fields::mutate(data, size, most, seed, libfuzzer_sys::fuzzer_mutate)
        });
    };
}

/// libFuzzer's own mutation: of a buffer, the size of its content, and the most that this may become.
type Plain = fn(&mut [u8], usize, usize) -> usize;

/// Past the highest field number of most messages.
const TAGS: u32 = 20;
const GROWTH: usize = 64;

#[derive(Clone)]
struct Field {
    tag: u32,
    kind: WireType,
    /// Without its length.
    content: Vec<u8>,
}

pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, plain: Plain) -> usize {
    let bytes = changed(&data[..size], &mut SmallRng::seed_from_u64(seed.into()), plain);
    let size = bytes.len().min(most);
    data[..size].copy_from_slice(&bytes[..size]);
    size
}

fn changed(bytes: &[u8], random: &mut SmallRng, plain: Plain) -> Vec<u8> {
    let Some(mut fields) = read(bytes).filter(|_| !random.random_ratio(1, 10)) else {
        let mut buffer = [bytes, &[0; GROWTH]].concat();
        let size = plain(&mut buffer, bytes.len(), bytes.len() + GROWTH);
        return buffer[..size].into();
    };
    let at = random.random_range(0..fields.len().max(1));
    match (random.random_range(0..12), fields.get_mut(at)) {
        (0, _) | (_, None) => {
            let (kind, content) = match random.random() {
                true => (WireType::Varint, number(0, random)),
                false => (WireType::LengthDelimited, Vec::new()),
            };
            fields.push(Field { tag: random.random_range(1..TAGS), kind, content });
        }
        (1, _) => drop(fields.remove(at)),
        (2, _) => fields.insert(random.random_range(0..fields.len()), fields[at].clone()),
        (_, Some(Field { kind: WireType::LengthDelimited, content, .. })) => {
            *content = changed(content, random, plain);
        }
        (_, Some(Field { kind: WireType::Varint, content, .. })) => {
            *content = number(decode_varint(&mut &content[..]).unwrap(), random);
        }
        (_, Some(Field { content, .. })) => {
            let at = random.random_range(0..content.len());
            content[at] = random.random();
        }
    }
    written(&fields)
}

/// One near the old, a small one, or one at the edge of some width.
fn number(old: u64, random: &mut SmallRng) -> Vec<u8> {
    let near = match random.random_range(0..4) {
        0 => old,
        1 => random.random_range(0..8),
        2 => 1 << random.random_range(0..64),
        _ => random.random::<u64>() >> random.random_range(0..64),
    };
    let mut bytes = Vec::new();
    encode_varint(near.wrapping_add_signed(random.random_range(-1..=1)), &mut bytes);
    bytes
}

fn read(mut bytes: &[u8]) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let (tag, kind) = decode_key(&mut bytes).ok()?;
        let length = match kind {
            WireType::Varint => {
                let mut rest = bytes;
                decode_varint(&mut rest).ok()?;
                bytes.len() - rest.len()
            }
            WireType::LengthDelimited => decode_varint(&mut bytes).ok()?.try_into().ok()?,
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            WireType::StartGroup | WireType::EndGroup => return None,
        };
        fields.push(Field { tag, kind, content: bytes.split_off(..length)?.into() });
    }
    Some(fields)
}

fn written(fields: &[Field]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Field { tag, kind, content } in fields {
        encode_key(*tag, *kind, &mut bytes);
        if *kind == WireType::LengthDelimited {
            encode_varint(content.len() as u64, &mut bytes);
        }
        bytes.extend(content);
    }
    bytes
}
