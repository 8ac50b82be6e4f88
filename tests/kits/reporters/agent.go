// Takes the place of the kit's agent, and prints the facts of ../positions.jsonl.

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	. "agent/dominoes"
	"agent/server"
)

var description = server.Description{Name: "reporter", Version: "1", RuleSets: []string{"burrinho"}}

// say prints a slice without its brackets.
func say(name string, value any) {
	fmt.Fprintln(os.Stderr, name, "=", strings.Trim(fmt.Sprint(value), "[]"))
}

func each[T, U any](items []T, show func(T) U) (shown []U) {
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return shown
}

func number(it int) string {
	if it == NoNumber {
		return "_"
	}
	return fmt.Sprint(it)
}

func ends(numbers []int) string {
	return strings.Join(each(numbers, number), ",")
}

func move(it Move) string {
	return fmt.Sprintf("%v/%d/%s/%s", it.Tile, it.End, number(it.On), number(it.Exposed))
}

func event(it Event) string {
	tile, played := "_", "_"
	if it.Tile != nil {
		tile = it.Tile.String()
	}
	if it.Move != nil {
		played = move(*it.Move)
	}
	return fmt.Sprintf("%d:%s:%s:%s:%s", it.Seat, it.Action, ends(it.Ends), tile, played)
}

func choose(seen Observation) Move {
	switch seen.Random {
	case 1:
		panic("the start " + strings.Repeat("é", 5000))
	case 2:
		return Move{Tile: seen.Moves[0].Tile, End: 7}
	}
	var doubles []Tile
	counts := make([]int, seen.Rules.HighestNumber+1)
	for _, tile := range seen.Hand {
		if tile.IsDouble() {
			doubles = append(doubles, tile)
		}
		for number := range counts {
			counts[number] += tile.Count(number)
		}
	}
	rules := seen.Rules
	say("rules", []any{rules.Name, rules.HighestNumber, rules.Seats, rules.HandSize, rules.Target, rules.Drawing})
	say("set", rules.Tiles())
	say("seat", seen.Seat)
	say("side", seen.Side())
	say("hand", seen.Hand)
	say("flipped", each(seen.Hand, func(tile Tile) Tile { return NewTile(tile.Low, tile.High) }))
	say("weights", each(seen.Hand, Tile.Weight))
	say("doubles", doubles)
	say("counts", counts)
	say("ends", ends(seen.Ends))
	say("moves", each(seen.Moves, move))
	say("ends_after", each(each(seen.Moves, seen.EndsAfter), ends))
	say("table", seen.Table)
	say("plays", each(seen.Plays, move))
	say("history", each(seen.History, event))
	say("drawn", seen.Drawn)
	say("unseen", seen.Unseen())
	say("hand_sizes", seen.HandSizes)
	say("stock_size", seen.StockSize)
	say("is_opening_free", map[bool]int{true: 1}[seen.IsOpeningFree])
	say("scores", seen.Scores)
	say("move_time_ms", seen.MoveTimeMs)
	say("random", seen.Random)
	// An agent may reorder its moves.
	slices.Reverse(seen.Moves)
	points := each(seen.Moves, seen.Points)
	slices.Reverse(points)
	say("points", points)
	return seen.Moves[0]
}
