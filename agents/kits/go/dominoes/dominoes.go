// Package dominoes is the game, as one seat sees it.
package dominoes

import (
	"fmt"
	"slices"
)

// A Tile is a pair of numbers. Tiles work with == and as the keys of a map.
type Tile struct {
	High, Low int
}

// NewTile takes the two numbers in either order.
func NewTile(a, b int) Tile {
	return Tile{High: max(a, b), Low: min(a, b)}
}

// Weight is its pips.
func (t Tile) Weight() int {
	return t.High + t.Low
}

// IsDouble reports whether its halves are the same.
func (t Tile) IsDouble() bool {
	return t.High == t.Low
}

// Count is how many of its halves show this number: 0, 1 or 2.
func (t Tile) Count(number int) int {
	count := 0
	if t.High == number {
		count++
	}
	if t.Low == number {
		count++
	}
	return count
}

// String is such as "6-1".
func (t Tile) String() string {
	return fmt.Sprintf("%d-%d", t.High, t.Low)
}

// NoNumber is the On and Exposed of a round's first tile, which joins nothing.
const NoNumber = -1

// A Move is a tile, and where it goes.
type Move struct {
	Tile Tile
	// The index in Ends that it joins; 0 for a round's first tile.
	End int
	// The number that this end showed before; NoNumber for a round's first tile.
	On int
	// The number that this end shows after; NoNumber for a round's first tile.
	Exposed int
}

// String is such as "6-1 on 6 at end 0".
func (m Move) String() string {
	if m.On == NoNumber {
		return fmt.Sprintf("%v at end %d", m.Tile, m.End)
	}
	return fmt.Sprintf("%v on %d at end %d", m.Tile, m.On, m.End)
}

// EndsAfter is what a move would leave of these open ends, in a new slice. It never opens ends 2 and 3 of
// "fives", as Rules.EndsAfter does.
func EndsAfter(ends []int, move Move) []int {
	if move.Exposed == NoNumber {
		return []int{move.Tile.High, move.Tile.Low}
	}
	after := slices.Clone(ends)
	after[move.End] = move.Exposed
	return after
}

// An Action is a kind of Event.
type Action string

// The actions.
const (
	Play Action = "play"
	Draw Action = "draw"
	Pass Action = "pass"
)

// An Event is something that a seat did.
type Event struct {
	Seat   int
	Action Action
	// The open ends just before it. A seat that draws or passes holds none of these numbers.
	Ends []int
	// The tile played or drawn; nil for a pass, and for another seat's draw.
	Tile *Tile
	// Nil unless it is a play.
	Move *Move
}

// Drawing is whether a seat draws when none of its tiles fits.
type Drawing string

// The ways of drawing.
const (
	Never         Drawing = "never"
	UntilPlayable Drawing = "until_playable"
)

// Rules is a rule set with its options filled in.
type Rules struct {
	// Such as "burrinho".
	Name string
	// 6 for the double-six set, and 9 in "cuban".
	HighestNumber int
	Seats         int
	// The tiles dealt to each seat in the first round.
	HandSize int
	// The score that wins the match.
	Target  int
	Drawing Drawing
}

// Tiles is the whole set, in the order 0-0, 1-0, 1-1, 2-0 and so on. Each call builds a slice.
func (r Rules) Tiles() []Tile {
	var tiles []Tile
	for high := range r.HighestNumber + 1 {
		for low := range high + 1 {
			tiles = append(tiles, Tile{High: high, Low: low})
		}
	}
	return tiles
}

// EndsAfter is the open ends that a move would leave, where a round's plays have left ends.
func (r Rules) EndsAfter(plays []Move, ends []int, move Move) []int {
	if len(ends) == 2 && r.Name == "fives" && coversSpinner(plays, move) {
		return append(EndsAfter(ends, move), move.On, move.On)
	}
	return EndsAfter(ends, move)
}

// coversSpinner reports whether a move joins the last bare side of the first double. Only an opening double
// has two.
func coversSpinner(plays []Move, move Move) bool {
	spinner := slices.IndexFunc(plays, func(play Move) bool { return play.Tile.IsDouble() })
	if spinner == 0 {
		return len(plays) > 1 && move.End != plays[1].End
	}
	return spinner > 0 && move.End == plays[spinner].End
}

// An Observation is all that one seat knows when it has a choice.
type Observation struct {
	Rules Rules
	// Your seat. Seats count from 0 and move in turn.
	Seat int
	// Your tiles, in the order received.
	Hand []Tile
	// The number that each open end shows; empty before the round's first tile. There are two, or
	// in "fives" four once the spinner, which is the round's first double, has tiles on both sides.
	Ends []int
	// The legal moves, two or more, in the order of Hand.
	Moves []Move
	// The tiles laid in this round, oldest first.
	Table []Tile
	// The moves that laid them.
	Plays []Move
	// All that happened in this round, oldest first.
	History []Event
	// The tiles that you drew in this round, oldest first.
	Drawn []Tile
	// How many tiles each seat holds, by seat.
	HandSizes []int
	// How many tiles lie face down.
	StockSize int
	// Whether the round's opener may lay any tile first. Otherwise the highest tile dealt opens.
	IsOpeningFree bool
	// The match score, by side. Only in "fives" does it change within a round.
	Scores []int
	// The time allowed for the whole batch that holds this observation.
	MoveTimeMs int
	// Below 2^53, and the same whenever this observation is sent.
	Random uint64
	// In "fives", what each of Moves scores at once; else nil.
	MovePoints map[Move]int
}

// Side is your side, which is your index in Scores.
func (o Observation) Side() int {
	return o.Seat % 2
}

// Unseen is the tiles that are in other hands or the stock, in the order of Rules.Tiles. Each call builds
// a slice.
func (o Observation) Unseen() []Tile {
	return slices.DeleteFunc(o.Rules.Tiles(), func(tile Tile) bool {
		return slices.Contains(o.Hand, tile) || slices.Contains(o.Table, tile)
	})
}

// EndsAfter is the open ends that a move would leave. In "fives" it needs Plays in their order.
func (o Observation) EndsAfter(move Move) []int {
	return o.Rules.EndsAfter(o.Plays, o.Ends, move)
}

// Points is what one of Moves scores at once, which is 0 except in "fives".
func (o Observation) Points(move Move) int {
	return o.MovePoints[move]
}
