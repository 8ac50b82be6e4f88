//! An observation as numbers from 0 to 1. `docs/python.md` has the layout, which a release may only change under a new version.

use boneyard_dominoes::{Move, Rules, Tile};

use crate::{actions, public::Public};

/// More than any rule set's tensor, and than a write of eight numbers past its end.
const ROOM: usize = 512;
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
    pub moves: &'a [Move],
    pub public: &'a Public,
    pub hand_sizes: [usize; 4],
    pub stock_size: usize,
    pub scores: [u32; 2],
    pub is_opening_free: bool,
}

/// Room to write one tensor in.
pub struct Tensor {
    numbers: [f32; ROOM],
    len: usize,
}

impl Default for Tensor {
    fn default() -> Self {
        Self { numbers: [0.0; ROOM], len: 0 }
    }
}

impl Tensor {
    pub fn of(&mut self, sight: Sight<impl Iterator<Item = Tile>>) -> &[f32] {
        let Sight { rules, seat, public, .. } = sight;
        let (tiles, numbers) = (rules.tiles().len(), usize::from(rules.highest_number()) + 1);
        // This seat comes first, and the others in the order of play. There are 2 or 4.
        let seats = (seat..seat + rules.seats()).map(|seat| seat & (rules.seats() - 1) & 3);
        let (mut hand, mut held) = (0, [0_u8; 16]);
        for tile in sight.hand {
            hand |= 1 << tile.index();
            held[usize::from(tile.high() % 16)] += 1;
            held[usize::from(tile.low() % 16)] += u8::from(!tile.is_double());
        }

        self.len = 0;
        self.bits(hand, tiles);
        self.bits(!public.laid.iter().fold(hand, |seen, laid| seen | laid), tiles);
        seats.clone().for_each(|seat| self.bits(public.laid[seat], tiles));
        for end in 0..actions::ends(rules) {
            self.bits(public.ends.numbers().get(end).map_or(0, |number| 1 << number), numbers);
        }
        seats.clone().for_each(|seat| self.bits(public.lacks[seat].into(), numbers));
        seats.clone().for_each(|seat| self.bits(public.exposed[seat].into(), numbers));
        self.shares(held, numbers, numbers as f32);
        self.shares::<16>(
            std::array::from_fn(|number| public.unlaid[number] - held[number]),
            numbers,
            numbers as f32,
        );
        seats.for_each(|seat| self.push(sight.hand_sizes[seat] as f32 / tiles as f32));
        self.push(sight.stock_size as f32 / tiles as f32);
        for side in [seat % 2, 1 - seat % 2] {
            self.push(sight.scores[side].min(rules.target()) as f32 / rules.target() as f32);
        }
        self.push(sight.is_opening_free.into());
        if rules.has_spinner() {
            self.shares(public.ends.counts(), 4, 12.0);
            let points = &mut self.numbers[self.len..][..actions::count(rules)];
            points.fill(0.0);
            for &play in sight.moves {
                let count = public.ends.after(play).count().unwrap_or(0);
                points[actions::id(rules, play)] = rules.points_for(count) as f32 / HIGHEST_COUNT;
            }
            self.len += points.len();
        }
        &self.numbers[..self.len]
    }

    fn push(&mut self, number: f32) {
        self.numbers[self.len % ROOM] = number;
        self.len += 1;
    }

    /// Eight at a time. What goes past the part's end is overwritten by the next.
    #[inline(always)]
    fn bits(&mut self, bits: u64, len: usize) {
        static BY_BYTE: [[f32; 8]; 256] = {
            let (mut numbers, mut at) = ([[0.0; 8]; 256], 0);
            while at < 8 * 256 {
                numbers[at / 8][at % 8] = (((at / 8) >> (at % 8)) & 1) as f32;
                at += 1;
            }
            numbers
        };
        let (eights, _) = self.numbers[self.len..][..len.next_multiple_of(8)].as_chunks_mut();
        for (at, eight) in eights.iter_mut().enumerate() {
            *eight = BY_BYTE[usize::from((bits >> (8 * at)) as u8)];
        }
        self.len += len;
    }

    /// The first `len` of the counts, each over `whole`.
    #[inline(always)]
    fn shares<const N: usize>(&mut self, counts: [u8; N], len: usize, whole: f32) {
        self.numbers[self.len..][..N].copy_from_slice(&counts.map(|count| f32::from(count) / whole));
        self.len += len;
    }
}
