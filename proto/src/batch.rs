//! A batch of observations that stay encoded until they are needed.

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut, Bytes},
    encoding::{self, DecodeContext, WireType},
};

use crate::dominoes::v1::Observation;

/// The number of the message's one field, `observations`.
const FIELD: u32 = 1;

/// `boneyard.agent.v1.DecideRequest`: a batch of choices to make.
///
/// It keeps its observations as bytes, in one buffer. Each side can then pass a whole batch
/// through one reused [`Observation`], where a generated struct would allocate a dozen lists for
/// each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DecideRequest {
    bytes: Vec<u8>,
    /// Where each observation ends in `bytes`.
    ends: Vec<usize>,
}

impl DecideRequest {
    /// Adds an observation.
    pub fn push(&mut self, observation: &Observation) {
        observation.encode_raw(&mut self.bytes);
        self.ends.push(self.bytes.len());
    }

    /// How many observations it holds.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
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

    fn encoded(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.bytes[start..end])
    }
}

impl Message for DecideRequest {
    fn encode_raw(&self, out: &mut impl BufMut) {
        for bytes in self.encoded() {
            encoding::encode_key(FIELD, WireType::LengthDelimited, out);
            encoding::encode_varint(bytes.len() as u64, out);
            out.put_slice(bytes);
        }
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
        let mut observation = Bytes::new();
        encoding::bytes::merge(kind, &mut observation, input, context)?;
        self.bytes.extend_from_slice(&observation);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        let framing =
            |bytes: &[u8]| encoding::key_len(FIELD) + encoding::encoded_len_varint(bytes.len() as u64);
        self.bytes.len() + self.encoded().map(framing).sum::<usize>()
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
}
