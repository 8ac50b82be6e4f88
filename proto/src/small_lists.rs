//! prost, with a short cut for lists of numbers below 128.
//!
//! Packed, such a list is one byte for each number, and can be copied rather than taken varint by
//! varint. An observation is a dozen of them, so `build.rs` has the generated code call this module in
//! place of `prost`. Any other list goes to prost itself, so the bytes on the wire are the same.

pub use prost::*;

pub mod encoding {
    pub use prost::encoding::*;

    /// The longest list that takes the short cut. Its length is then one byte too.
    const LONGEST: usize = 127;

    macro_rules! with_short_cut {
        ($module:ident, $number:ty) => {
            pub mod $module {
                pub use prost::encoding::$module::*;
                use prost::{
                    DecodeError,
                    bytes::{Buf, BufMut},
                    encoding::$module as general,
                };

                use super::{DecodeContext, LONGEST, WireType, encode_key, key_len};

                fn is_small(list: &[$number]) -> bool {
                    let all_bits = list.iter().fold(0, |bits, number| bits | number);
                    (1..=LONGEST).contains(&list.len()) && (0..128).contains(&all_bits)
                }

                pub fn encoded_len_packed(field: u32, list: &[$number]) -> usize {
                    if is_small(list) {
                        key_len(field) + 1 + list.len()
                    } else {
                        general::encoded_len_packed(field, list)
                    }
                }

                pub fn encode_packed(field: u32, list: &[$number], out: &mut impl BufMut) {
                    if !is_small(list) {
                        return general::encode_packed(field, list, out);
                    }
                    let mut bytes = [list.len() as u8; 1 + LONGEST];
                    bytes[1..].iter_mut().zip(list).for_each(|(byte, &number)| *byte = number as u8);
                    encode_key(field, WireType::LengthDelimited, out);
                    out.put_slice(&bytes[..=list.len()]);
                }

                pub fn merge_repeated(
                    kind: WireType,
                    list: &mut Vec<$number>,
                    input: &mut impl Buf,
                    context: DecodeContext,
                ) -> Result<(), DecodeError> {
                    let Some(bytes) = super::small_list(kind, input.chunk()) else {
                        return general::merge_repeated(kind, list, input, context);
                    };
                    list.extend(bytes.iter().map(|&byte| <$number>::from(byte)));
                    input.advance(1 + bytes.len());
                    Ok(())
                }
            }
        };
    }

    with_short_cut!(uint32, u32);
    // Enums travel as this.
    with_short_cut!(int32, i32);

    /// The numbers of the packed list at the start of `input`, if its length and each of them is one byte.
    #[inline]
    fn small_list(kind: WireType, input: &[u8]) -> Option<&[u8]> {
        let (&length, rest) = input.split_first().filter(|_| kind == WireType::LengthDelimited)?;
        rest.get(..length.into()).filter(|bytes| length.is_ascii() && bytes.is_ascii())
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use crate::dominoes::v1::Observation;

    /// Two of an observation's fields, through prost alone.
    #[derive(Message)]
    struct Packed {
        #[prost(uint32, repeated, tag = "3")]
        hand: Vec<u32>,
        #[prost(int32, repeated, tag = "9")]
        history_actions: Vec<i32>,
    }

    #[derive(Message)]
    struct Unpacked {
        #[prost(uint32, repeated, packed = "false", tag = "3")]
        hand: Vec<u32>,
        #[prost(int32, repeated, packed = "false", tag = "9")]
        history_actions: Vec<i32>,
    }

    #[test]
    fn every_list_reads_and_writes_as_in_prost() {
        for length in [0, 1, 2, 126, 127, 128, 300] {
            for last in [0, 127, 128, 256, i32::MAX, -1] {
                let history_actions: Vec<i32> =
                    (1..=length).map(|at| if at == length { last } else { at % 100 }).collect();
                let hand: Vec<u32> = history_actions.iter().map(|number| number.cast_unsigned()).collect();
                let ours = Observation {
                    hand: hand.clone(),
                    history_actions: history_actions.clone(),
                    ..Default::default()
                };
                let packed =
                    Packed { hand: hand.clone(), history_actions: history_actions.clone() }.encode_to_vec();
                assert_eq!((&ours.encode_to_vec(), ours.encoded_len()), (&packed, packed.len()));
                for bytes in [&packed, &Unpacked { hand, history_actions }.encode_to_vec()] {
                    assert_eq!(Observation::decode(bytes.as_slice()).unwrap(), ours);
                }
                for cut in (0..packed.len()).map(|end| &packed[..end]) {
                    assert_eq!(Observation::decode(cut).is_ok(), Packed::decode(cut).is_ok());
                }
            }
        }
    }
}
