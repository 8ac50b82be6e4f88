use boneyard_proto::dominoes::v1 as pb;

use super::*;
use crate::{Ends, Match, Move};

fn typed(rules: &str, hand: &str, moves: &str) -> Result<Observation, String> {
    read(rules.parse().unwrap(), hand, moves, None)
}

#[test]
fn every_way_of_typing_a_position_gives_the_same_one() {
    let clean = typed("draw", "6-1 3-1 2-2 4-0 1-0 5-5", "6-6 6-5 draw draw 5-4 on 5").unwrap();
    assert_eq!((clean.seat(), clean.hand_sizes(), clean.ends().numbers()), (1, &[7, 6][..], &[4, 6][..]));
    for (hand, moves) in [
        ("61 31 22 40 10 55", "66 65 d d 54"),
        ("1|6, 1|3, 2|2, 0|4, 0|1, 5|5", "6|6, 5|6, DRAW 2, 4|5 ON 5"),
        ("[6|1][3|1][2|2][4|0][1|0][5|5]", "[6:6] [6:5] draw x2 [5:4]@5"),
        ("6 - 1; 3 - 1; 2 - 2; 4 - 0; 1 - 0; 5 - 5;", "6–6\r\n6–5\r\ndrew (2)\r\n5–4 on 6–5\r\n"),
        ("6/1 3/1 2/2 4/0 1/0 5/5", "6-6 -> 6-5 -> draw*2 -> 5-4."),
    ] {
        assert_eq!(typed("draw", hand, moves).as_ref(), Ok(&clean), "{hand}, {moves}");
    }
}

#[test]
fn a_refusal_names_the_first_bad_move() {
    let (five, six) = ("6-1 3-1 2-2 4-0 1-0", "6-1 3-1 2-2 4-0 1-0 5-5");
    for (rules, hand, moves, message) in [
        (
            "block",
            six,
            "6-6 6-5 4-3",
            "move 3, 4-3 by your opponent: it does not fit, since the ends show 5 and 6",
        ),
        ("block", six, "6-6 6-5 6-6", "move 3, 6-6 by your opponent: that tile is on the table already"),
        ("block", six, "6-6 6-5 5-5", "move 3, 5-5 by your opponent: that tile is in your hand"),
        ("block", six, "6-6 6-5 5-4 on 6", "move 3, 5-4 by your opponent: it cannot lie there"),
        (
            "block",
            "61 31 60 44 20",
            "33 53 65 33 62",
            "move 4, 3-3 by you: that tile is on the table already",
        ),
        ("block", "61 31 60 44 20 52", "33 53 63 on 53", "move 3, 6-3 by your opponent: it cannot lie there"),
        ("fives", "61 31 60 44 20 52", "55 50 53 on 50", "move 3, 5-3 by your opponent: it cannot lie there"),
        ("block", six, "6-6 6-5 draw 5-4", "move 3, a draw by your opponent: nobody draws in block"),
        ("draw", six, "6-6 6-5 pass", "move 3, a pass by your opponent: nobody passes in draw while"),
        ("draw", five, "6-6 6-5 draw x15 5-4", "move 3, a draw by your opponent: the stock has run out"),
        ("draw", six, "6-6 6-5 draw 3-3", "a drawn tile is not named until it is laid"),
        ("block", six, "pass 6-6 6-5", "move 1, a pass by your opponent: a round opens with a tile"),
        (
            "block",
            five,
            "6-6 6-5 pass 5-4 6-2",
            "move 5, 6-2 by your opponent: your opponent had no 6 earlier",
        ),
        // The later fault is the plainer one.
        ("block", five, "6-6 pass 6-5 5-4 0-0 4-4 3-3", "move 2, a pass by you: you held 6-1, which fits"),
        (
            "block:hand=2",
            "1-0",
            "6-6 6-5 5-4",
            "move 3, 5-4 by your opponent: that was the last tile in that hand",
        ),
        ("block:hand=2", "1-0", "6-6 6-5 pass pass pass", "move 4, a pass by you: everyone has passed"),
        // Every six is in some hand.
        (
            "partners",
            "5-5 5-4 5-3 5-2 5-1 5-0",
            "6-6 pass pass pass",
            "move 4, a pass by the player before you: the player before you must have held a 6",
        ),
        (
            "burrinho",
            "6-6 5-1 2-0",
            "5-5",
            "move 1, 5-5 by your opponent: this round opens with the highest double",
        ),
        (
            "block",
            five,
            "6-6 6-5 5-3 4-3 6-4",
            "move 5 fits more than one end; write \"6-4 on 4\" or \"6-4 on 6\"",
        ),
        (
            "fives",
            "6-1 3-1 2-2 4-0",
            "5-5 5-0 5-3 3-2 5-2@2 0-0 5-4",
            "write \"5-4 on 5-2\" or \"5-4 on 5-5\"",
        ),
        ("block", five, "6-6 6-5 5-4", "you were dealt 7 and laid 1, yet hold 5"),
        ("block", "3-1 2-2 3-0 1-0 5-5 1-1", "6-6 6-5 5-4", "you have no 4 or 6, so you must pass"),
        ("block", six, "6-6 6-5 five", "move 3: \"five\" is not a move"),
        ("block", six, "6-6 6 5", "move 2: \"6\" is not a tile"),
        ("block", six, "6665", "move 1: \"6665\" is not a tile"),
        ("block", six, "6-6 6-5 on", "move 2: \"on\" needs the number"),
        ("block", "9-1", "", "in the hand, 9-1 is not a tile of block, whose numbers go up to 6"),
        ("block", "61 16", "", "the hand has 6-1 twice"),
        ("burrinho", "6-6 5-1 2-0", "", "there is nothing to choose"),
        ("block", six, &"6-6 ".repeat(2000), "longer than 4096 bytes"),
    ] {
        let found = typed(rules, hand, moves).unwrap_err();
        assert!(found.contains(message), "{moves}: {found}");
    }
}

#[test]
fn a_later_move_settles_which_end_a_tile_joined() {
    let seen = typed("block", "6-1 3-1 2-2 4-0", "6-6 6-5 5-3 4-3 6-4 6-2 2-1").unwrap();
    assert_eq!(seen.table().nth(4).zip(seen.history()[4].play().unwrap().on()), Tile::new(6, 4).zip(Some(4)));
}

#[test]
fn the_score_is_ours_first_and_must_be_one_that_can_be() {
    let at = |rules, moves, scores| {
        read(rules, "6-1 3-1 2-2 4-0 1-0 5-3", moves, scores).map(|seen| seen.scores())
    };
    assert_eq!(at(Rules::FIVES, "5-5 5-0 0-0", None), Ok([20, 10]));
    assert_eq!(at(Rules::FIVES, "5-5 5-0 0-0", Some([15, 90])), Ok([90, 15]));
    assert!(
        at(Rules::FIVES, "5-5 5-0 0-0", Some([5, 90]))
            .unwrap_err()
            .contains("score 10 for you and 20 against")
    );
    assert!(at(Rules::BLOCK, "5-5 5-0 0-0", Some([100, 0])).unwrap_err().contains("the match is over"));
    assert!(at(Rules::JAMAICAN, "", Some([1, 2])).unwrap_err().contains("only one side has points"));
    assert!(at(Rules::BLOCK, "5-0 5-5 0-0", Some([0, 0])).unwrap_err().starts_with("move 1, 5-0"));
}

/// The history in full, with the tile that each one touches.
fn written(seen: &Observation) -> String {
    let (mut ends, mut tips, mut words) = (Ends::default(), Vec::<Tile>::new(), Vec::new());
    for event in seen.history() {
        let Some(play) = event.play() else {
            words.push(format!("{:?}", event.action()));
            continue;
        };
        words.push(
            tips.get(play.end()).map_or(play.tile().to_string(), |tip| format!("{} on {tip}", play.tile())),
        );
        ends = ends.after(play);
        let spinner = seen.table().find(|tile| tile.is_double()).filter(|_| !tips.is_empty());
        tips.resize(ends.numbers().len(), spinner.unwrap_or(play.tile()));
        tips[play.end()] = play.tile();
    }
    words.join(" ")
}

#[test]
fn every_position_of_real_matches_reads_back() {
    for (&rules, key) in Rules::ALL.iter().flat_map(|rules| (0..4).map(move |key| (rules, key))) {
        let mut game = Match::new(rules, [key; 32].into());
        while let Some(seen) = game.observe(MOVE_TIME).filter(|_| game.choices().len() < 150) {
            let hand: Vec<String> = seen.hand().iter().map(Tile::to_string).collect();
            let scores = [seen.seat() % 2, 1 - seen.seat() % 2].map(|side| seen.scores()[side]);
            let given = Some(scores).filter(|_| scores != [0, 0] || !seen.is_opening_free());
            let found = read(rules, &hand.join(" "), &written(&seen), given);
            let found =
                found.unwrap_or_else(|problem| panic!("{rules} {hand:?} {}: {problem}", written(&seen)));

            let essence = |seen: &Observation| {
                let mut moves: Vec<_> =
                    seen.moves().iter().map(|play: &Move| (play.tile().index(), play.end())).collect();
                moves.sort_unstable();
                let (mut sizes, actions) =
                    (seen.hand_sizes().to_vec(), seen.history().iter().map(|event| event.action()));
                sizes.rotate_left(seen.seat());
                (
                    moves,
                    sizes,
                    actions.collect::<Vec<_>>(),
                    seen.drawn().len(),
                    seen.scores()[seen.seat() % 2],
                )
            };
            assert_eq!(essence(&found), essence(&seen));
            assert!(crate::Deals::of(&found).is_ok(), "{found:?}");
            assert_eq!(Observation::try_from(&pb::Observation::from(&found)).unwrap(), found);
            game.choose(seen.random() as usize % seen.moves().len()).unwrap();
        }
    }
}
