//! `agent hint`.

use serde_json::json;

use crate::{
    advice::{HINT, adviser, by_tile, list, number, points},
    scratch::Scratch,
};

#[test]
fn a_hint_shows_the_position_and_then_the_moves_from_the_best() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    let hint = format!("{HINT} --adviser {}", mock.url);
    let text = scratch.text(&format!("{hint} --scores 40,55"));
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "Score: 40 to 55",
        "Ends: 6 3",
        "the opponent holds 5",
        "6-1 on 6 61.0% 6-0 on 6 60.0% 1.0 3-1 on 3 31.0% 30.0",
    ] {
        assert!(words.contains(part), "{part}: {text}");
    }
    for scores in ["40-55", "40:55", "'40, 55'"] {
        assert_eq!(scratch.text(&format!("{hint} --scores {scores}")), text);
    }
    let json = scratch.json(&format!("{hint} --scores 40,55"));
    assert_eq!(json["moves"][1], json!({"tile": "3-1", "end": 1, "on": 3, "win_chance": 0.31}));
    assert_eq!((&json["best_index"], &json["observation"]["scores"]), (&json!(0), &json!([55, 40])));

    scratch.refuses(&format!("{hint} --scores 40"), 2, "40,55");
    scratch.refuses("agent hint --rules block --hand '61 31 60 44 52 20' --moves '33 53 21'", 2, "2-1");
    scratch.refuses("agent hint --rules chess --hand 61", 2, "chess");
}

#[test]
fn two_ends_of_one_number_are_told_apart_by_their_tiles() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    let hint = "agent hint --rules fives --hand '51 11 00 44 20' --moves '55 53 65 32 52@2'";
    let text = scratch.text(&format!("{hint} --adviser {}", mock.url));
    assert!(text.contains("5-1 on 5, not 5-5 ") && text.contains("5-1 on 5-5 "), "{text}");
}

#[test]
fn the_default_adviser_judges_an_opening_and_a_single_move() {
    let scratch = Scratch::new();
    let opening = scratch.json("agent hint --rules fives --hand '55 64 31 60 44 52 20'");
    let scored: Vec<u64> = list(&opening["moves"]).iter().map(|play| number(&play["points"])).collect();
    assert_eq!(scored, [10, 10, 0, 0, 0, 0, 0]);
    let only = scratch.json("agent hint --rules block --hand '61 11 10 44 52 20 00' --moves 66");
    assert_eq!(list(&only["moves"]).len(), 1);
    for play in list(&opening["moves"]).iter().chain(list(&only["moves"])) {
        assert!((10..90).contains(&points(&play["win_chance"])), "{play}");
    }
}
