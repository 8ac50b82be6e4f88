//! The answers to a batch. Nearly all are a small index, whose four bytes are written and read directly.

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut},
    encoding::{self, DecodeContext, WireType},
};

use crate::agent::v1::{Decision, decision::Answer};

/// The number of the message's one field, `decisions`.
const FIELD: u32 = 1;
/// That field, two bytes long, holding `move_index`. An index below 128 is the one byte that follows.
const SMALL_INDEX: [u8; 3] = [0x0a, 2, 0x08];

/// `boneyard.agent.v1.DecideResponse`: the choices made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DecideResponse {
    /// Exactly one for each observation, in the same order.
    pub decisions: Vec<Decision>,
}

impl DecideResponse {
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(4 * self.decisions.len());
        for decision in &self.decisions {
            let [a, b, c] = SMALL_INDEX;
            match small_index(decision) {
                Some(index) => bytes.extend_from_slice(&[a, b, c, index]),
                None => encoding::message::encode(FIELD, decision, &mut bytes),
            }
        }
        bytes
    }

    fn merge_bytes(&mut self, mut input: &[u8]) -> Result<(), DecodeError> {
        self.decisions.reserve(input.len() / 4);
        while !input.is_empty() {
            if let Some([index @ ..0x80, rest @ ..]) = input.strip_prefix(&SMALL_INDEX) {
                self.decisions.push(Decision { answer: Some(Answer::MoveIndex((*index).into())) });
                input = rest;
            } else {
                let (field, kind) = encoding::decode_key(&mut input)?;
                self.merge_field(field, kind, &mut input, DecodeContext::default())?;
            }
        }
        Ok(())
    }
}

fn small_index(decision: &Decision) -> Option<u8> {
    if let Some(Answer::MoveIndex(index @ ..0x80)) = decision.answer { Some(index as u8) } else { None }
}

impl Message for DecideResponse {
    fn encode_raw(&self, out: &mut impl BufMut) {
        out.put_slice(&self.to_bytes());
    }

    fn merge(&mut self, mut input: impl Buf) -> Result<(), DecodeError> {
        self.merge_bytes(&input.copy_to_bytes(input.remaining()))
    }

    fn merge_field(
        &mut self,
        field: u32,
        kind: WireType,
        input: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if field != FIELD {
            return encoding::skip_field(kind, field, input, context);
        }
        encoding::message::merge_repeated(kind, &mut self.decisions, input, context)
    }

    fn encoded_len(&self) -> usize {
        let length = |decision| {
            small_index(decision).map_or_else(|| encoding::message::encoded_len(FIELD, decision), |_| 4)
        };
        self.decisions.iter().map(length).sum()
    }

    fn clear(&mut self) {
        self.decisions.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The message as the contract declares it.
    #[derive(PartialEq, Message)]
    struct Declared {
        #[prost(message, repeated, tag = "1")]
        decisions: Vec<Decision>,
    }

    #[test]
    fn it_is_the_declared_message_however_it_is_cut_or_damaged() {
        let indexes = [0, 1, 127, 128, u32::MAX].map(|index| Some(Answer::MoveIndex(index)));
        let answers = [None, Some(Answer::Error(String::new())), Some(Answer::Error("no".into()))];
        let decisions: Vec<_> =
            answers.into_iter().chain(indexes).map(|answer| Decision { answer }).collect();
        let ours = DecideResponse { decisions: decisions.clone() };
        let bytes = Declared { decisions }.encode_to_vec();
        assert_eq!((ours.encode_to_vec(), ours.encoded_len()), (bytes.clone(), bytes.len()));

        let assert_alike = |bytes: &[u8]| {
            let declared = Declared::decode(bytes).ok().map(|declared| declared.decisions);
            assert_eq!(DecideResponse::decode(bytes).ok().map(|ours| ours.decisions), declared);
        };
        for at in 0..bytes.len() {
            assert_alike(&bytes[..=at]);
            for byte in 0..=u8::MAX {
                assert_alike(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
            }
        }
    }
}
