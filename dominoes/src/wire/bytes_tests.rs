//! The direct reader and writer against prost.

use std::time::Duration;

use prost::Message;

use super::{reader::in_place, *};
use crate::{Match, Observation};

/// Calls `each` at every choice of some matches of each rule set.
fn at_each_choice(matches: u8, mut each: impl FnMut(&Match)) {
    for (&rules, key) in Rules::ALL.iter().flat_map(|rules| (0..matches).map(move |key| (rules, key))) {
        let mut game = Match::new(rules, [key; 32].into());
        while let Some(seen) = game.observe(Duration::ZERO) {
            each(&game);
            game.choose(seen.random() as usize % game.move_count()).unwrap();
        }
    }
}

#[test]
fn the_writer_gives_prosts_bytes_and_the_reader_takes_them_in_place() {
    let (mut writer, mut reader) = (None, ObservationReader::default());
    at_each_choice(40, |game| {
        let rules = *game.round().rules();
        writer.take_if(|(written, _)| *written != rules);
        let (_, writer) = writer.get_or_insert_with(|| (rules, ObservationWriter::new(rules)));
        let move_time = Duration::from_millis([0, 127, 5000, u32::MAX.into()][game.choices().len() % 4]);
        let seen = game.observe(move_time).unwrap();
        let bytes = writer.write(game, move_time).unwrap();
        assert_eq!(bytes, pb::Observation::from(&seen).encode_to_vec());
        assert_eq!(reader.read(bytes).unwrap().unwrap(), &seen);
        let after_rules = &bytes[2 + usize::from(bytes[1])..];
        assert!(in_place(after_rules).unwrap().check_into(&mut Observation::blank(rules)).is_ok());
    });
}

#[test]
fn damaged_and_unusual_bytes_mean_what_they_mean_to_prost() {
    let mut reader = ObservationReader::default();
    let mut assert_alike = |bytes: &[u8]| {
        let text = |error: WireError| error.to_string();
        let expected = pb::Observation::decode(bytes).map(|wire| Observation::try_from(&wire).map_err(text));
        assert_eq!(reader.read(bytes).map(|read| read.cloned().map_err(text)), expected);
    };
    at_each_choice(1, |game| {
        if game.choices().len() % 16 != 7 {
            return;
        }
        let wire = pb::Observation::from(&game.observe(Duration::from_secs(5)).unwrap());
        let bytes = wire.encode_to_vec();
        for at in 0..bytes.len() {
            for byte in [0, 1, 0x7f, 0x80, bytes[at] ^ 1, bytes[at] ^ 8, bytes[at] | 0x80] {
                assert_alike(&bytes);
                assert_alike(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
            }
            assert_alike(&bytes[..at]);
            // Where the cut falls between two fields, this is the same message in another order.
            assert_alike(&[&bytes[at..], &bytes[..at]].concat());
        }
        let unknown_field = [0xf8, 7, 1];
        assert_alike(&[&bytes[..], &unknown_field].concat());
    });
}
