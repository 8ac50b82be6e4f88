//! An observation as numbers from 0 to 1. `docs/python.md` has the layout, which a release may only change under a new version.

use boneyard_dominoes::{Rules, Tile};

use crate::{
    actions,
    public::{Public, counts_of},
};

/// Some parts are written whole registers at a time. What goes past a part's end is overwritten by the next.
const SPARE: usize = 4;
/// No count of the ends in `fives` is higher.
const HIGHEST_COUNT: f32 = 40.0;

/// The name and the shape of each part, in order.
pub fn layout(rules: &Rules) -> Vec<(&'static str, Vec<usize>)> {
    let (tiles, seats, ends) = (rules.tiles().len(), rules.seats(), actions::ends(rules));
    let numbers = usize::from(rules.highest_number()) + 1;
    let mut parts = vec![
        ("hand", vec![tiles]),
        ("unseen", vec![tiles]),
        ("laid", vec![seats, tiles]),
        ("ends", vec![ends, numbers]),
        ("lacks", vec![seats, numbers]),
        ("exposed", vec![seats, numbers]),
        ("hand_counts", vec![numbers]),
        ("unseen_counts", vec![numbers]),
        ("hand_sizes", vec![seats]),
        ("stock_size", vec![1]),
        ("scores", vec![2]),
        ("is_opening_free", vec![1]),
    ];
    if rules.has_spinner() {
        parts.extend([("end_counts", vec![ends]), ("move_points", vec![tiles, ends])]);
    }
    parts
}

pub fn size(rules: &Rules) -> usize {
    layout(rules).iter().map(|(_, shape)| shape.iter().product::<usize>()).sum()
}

/// All that the tensor is made from. There is no place in it for a hidden tile.
pub struct Sight<'a, Hand> {
    pub rules: &'a Rules,
    pub seat: usize,
    pub hand: Hand,
    /// The ids of its legal actions.
    pub legal: &'a [u8],
    pub public: &'a Public,
    pub stock_size: usize,
    pub scores: [u32; 2],
    pub is_opening_free: bool,
}

/// Room for a few tensors, one after another.
pub struct Tensors {
    numbers: Vec<f32>,
    len: usize,
}

impl Tensors {
    pub fn new(rules: &Rules, count: usize) -> Self {
        Self { numbers: vec![0.0; count * size(rules) + SPARE], len: 0 }
    }

    /// Those written so far, which leave their room to the next.
    pub fn take(&mut self) -> &[f32] {
        &self.numbers[..std::mem::take(&mut self.len)]
    }

    /// With the sizes as constants, the loops over them unroll.
    pub fn push(&mut self, sight: Sight<impl Iterator<Item = Tile>>) {
        let out = &mut Writer(&mut self.numbers[self.len..], 0);
        match (sight.rules.highest_number(), sight.rules.seats(), sight.rules.has_spinner()) {
            (6, 2, false) => out.tensor(sight, 7, 2, 2),
            (6, 4, false) => out.tensor(sight, 7, 4, 2),
            (highest, seats, _) => {
                let ends = actions::ends(sight.rules);
                out.tensor(sight, usize::from(highest) + 1, seats, ends);
            }
        }
        self.len += out.1;
    }
}

/// Numbers, and how many of them are written.
struct Writer<'a>(&'a mut [f32], usize);

impl Writer<'_> {
    #[inline(always)]
    fn tensor(
        &mut self,
        sight: Sight<impl Iterator<Item = Tile>>,
        numbers: usize,
        seats: usize,
        ends: usize,
    ) {
        let Sight { rules, seat, public, .. } = sight;
        let tiles = numbers * (numbers + 1) / 2;
        // This seat comes first, and the others in the order of play. There are 2 or 4.
        let seats = (0..seats).map(move |turns| (seat + turns) & (seats - 1) & 3);
        let (hand, held) =
            sight.hand.fold((0, 0), |(hand, held), tile| (hand | 1 << tile.index(), held + counts_of(tile)));

        self.bits(hand, tiles);
        self.bits(!public.laid.iter().fold(hand, |seen, laid| seen | laid), tiles);
        for seat in seats.clone() {
            self.bits(public.laid[seat], tiles);
        }
        for end in 0..ends {
            self.bits(public.ends.numbers().get(end).map_or(0, |number| 1 << number), numbers);
        }
        for by_seat in [&public.lacks, &public.exposed] {
            for seat in seats.clone() {
                self.bits(by_seat[seat].into(), numbers);
            }
        }
        for counts in [held, public.unlaid - held] {
            self.shares(&counts.to_le_bytes()[..numbers], numbers as f32);
        }
        for seat in seats {
            self.shares(&[public.hand_sizes[seat]], tiles as f32);
        }
        self.one(sight.stock_size as f32 / tiles as f32);
        for side in [seat % 2, 1 - seat % 2] {
            self.one(sight.scores[side].min(rules.target()) as f32 / rules.target() as f32);
        }
        self.one(sight.is_opening_free.into());
        if ends > 2 {
            self.shares(&public.ends.counts(), 12.0);
            let points = self.part(tiles * ends);
            points.fill(0.0);
            for id in sight.legal.iter().map(|&id| usize::from(id)) {
                let play = public.ends.join(rules.tiles()[id / ends], id % ends);
                let count = play.and_then(|play| public.ends.after(play).count());
                points[id] = rules.points_for(count.unwrap_or(0)) as f32 / HIGHEST_COUNT;
            }
        }
    }

    #[inline(always)]
    fn part(&mut self, len: usize) -> &mut [f32] {
        self.1 += len;
        &mut self.0[self.1 - len..self.1]
    }

    #[inline(always)]
    fn one(&mut self, number: f32) {
        self.part(1)[0] = number;
    }

    #[inline(always)]
    fn shares(&mut self, counts: &[u8], whole: f32) {
        self.part(counts.len())
            .iter_mut()
            .zip(counts)
            .for_each(|(share, &count)| *share = f32::from(count) / whole);
    }

    #[inline(always)]
    fn bits(&mut self, bits: u64, len: usize) {
        static BY_FOUR_BITS: [[f32; 4]; 16] = {
            let (mut numbers, mut at) = ([[0.0; 4]; 16], 0);
            while at < 4 * 16 {
                numbers[at / 4][at % 4] = (((at / 4) >> (at % 4)) & 1) as f32;
                at += 1;
            }
            numbers
        };
        let (fours, _) = self.0[self.1..][..len.next_multiple_of(4)].as_chunks_mut();
        for (at, four) in fours.iter_mut().enumerate() {
            *four = BY_FOUR_BITS[(bits >> (4 * at)) as usize % 16];
        }
        self.1 += len;
    }
}
