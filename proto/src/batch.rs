//! A batch of observations that stay encoded until they are needed.

use std::ops::Range;

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut},
    encoding::{self, DecodeContext, WireType},
};

use crate::dominoes::v1::Observation;

/// The number of the message's one field, `observations`.
const FIELD: u32 = 1;
/// The byte that starts each of them.
const KEY: u8 = (FIELD as u8) << 3 | WireType::LengthDelimited as u8;
/// Few observations are longer.
const USUAL_BYTES: usize = 160;

/// `boneyard.agent.v1.DecideRequest`: a batch of choices to make.
///
/// It keeps its observations as bytes, in one buffer. Each side can then pass a whole batch
/// through one reused [`Observation`], where a generated struct would allocate a dozen lists for
/// each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DecideRequest {
    /// The whole message, encoded.
    bytes: Vec<u8>,
    /// Where each observation lies in `bytes`.
    places: Vec<Range<usize>>,
}

impl DecideRequest {
    #[doc(hidden)]
    pub fn with_capacity(observations: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(observations * USUAL_BYTES),
            places: Vec::with_capacity(observations),
        }
    }

    /// Adds an observation.
    pub fn push(&mut self, observation: &Observation) {
        self.push_encoded(&observation.encode_to_vec());
    }

    #[doc(hidden)]
    pub fn push_encoded(&mut self, observation: &[u8]) {
        self.bytes.push(KEY);
        match observation.len() {
            short @ ..0x80 => self.bytes.push(short as u8),
            long => encoding::encode_varint(long as u64, &mut self.bytes),
        }
        self.places.push(self.bytes.len()..self.bytes.len() + observation.len());
        self.bytes.extend_from_slice(observation);
    }

    /// How many observations it holds.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// What `each` makes of every observation, in order. Fails if one of them is not valid protobuf.
    pub fn map<T>(&self, mut each: impl FnMut(&Observation) -> T) -> Result<Vec<T>, DecodeError> {
        let mut observation = Observation::default();
        let mut results = Vec::with_capacity(self.len());
        for bytes in self.encoded() {
            observation.clear();
            observation.merge(bytes)?;
            results.push(each(&observation));
        }
        Ok(results)
    }

    #[doc(hidden)]
    pub fn encoded(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.places.iter().map(|place| &self.bytes[place.clone()])
    }

    fn merge_bytes(&mut self, mut input: &[u8]) -> Result<(), DecodeError> {
        self.bytes.reserve(input.len());
        while !input.is_empty() {
            if let Some((observation, rest)) = first_observation(input) {
                self.push_encoded(observation);
                input = rest;
            } else {
                let (field, kind) = encoding::decode_key(&mut input)?;
                self.merge_field(field, kind, &mut input, DecodeContext::default())?;
            }
        }
        Ok(())
    }
}

/// The observation that `input` starts with, if its length is of one or two bytes, and what follows it.
fn first_observation(input: &[u8]) -> Option<(&[u8], &[u8])> {
    match *input {
        [KEY, length @ ..0x80, ref rest @ ..] => rest.split_at_checked(length.into()),
        [KEY, low, high @ ..0x80, ref rest @ ..] => {
            rest.split_at_checked(usize::from(high) << 7 | usize::from(low & 0x7f))
        }
        _ => None,
    }
}

impl Message for DecideRequest {
    fn encode_raw(&self, out: &mut impl BufMut) {
        out.put_slice(&self.bytes);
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
        let mut observation = Vec::new();
        encoding::bytes::merge(kind, &mut observation, input, context)?;
        self.push_encoded(&observation);
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        self.bytes.len()
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The message as the contract declares it.
    #[derive(PartialEq, Message)]
    struct Declared {
        #[prost(message, repeated, tag = "1")]
        observations: Vec<Observation>,
    }

    #[test]
    fn it_is_the_declared_message_and_no_observation_leaks_into_the_next() {
        let full =
            Observation { seat: 1, hand: vec![61, 0], rules: Some(Default::default()), ..Default::default() };
        let declared = Declared { observations: vec![full.clone(), Observation::default(), full] };
        let mut request = DecideRequest::default();
        declared.observations.iter().for_each(|observation| request.push(observation));
        assert_eq!(request.encode_to_vec(), declared.encode_to_vec());
        assert_eq!(request.encoded_len(), declared.encoded_len());

        let received = DecideRequest::decode(declared.encode_to_vec().as_slice()).unwrap();
        assert_eq!(received.map(Observation::clone).unwrap(), declared.observations);
    }

    #[test]
    fn any_length_unknown_field_or_cut_reads_as_in_prost() {
        let of_length = |length| Observation { hand: vec![1; length], ..Default::default() };
        let observations = [0, 125, 126, 300, 20_000, 1].map(of_length).into();
        let unknown_field = [2 << 3, 7];
        let bytes =
            [&unknown_field, Declared { observations }.encode_to_vec().as_slice(), &unknown_field].concat();
        for cut in (0..600).chain(bytes.len() - 20..=bytes.len()).map(|end| &bytes[..end]) {
            let ours = DecideRequest::decode(cut).and_then(|request| request.map(Observation::clone));
            assert_eq!(ours.ok(), Declared::decode(cut).ok().map(|declared| declared.observations));
        }
    }
}
