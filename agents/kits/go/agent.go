// The file to edit. dominoes/dominoes.go describes what an observation holds.

package main

import (
	"cmp"
	"slices"

	"agent/dominoes"
	"agent/server"
)

var description = server.Description{
	Name: "my-agent",
	// Stored with its results, so change it when the play changes.
	Version:  "1",
	RuleSets: []string{"burrinho", "block", "draw", "partners", "fives", "latin", "cuban", "brazilian", "jamaican"},
	// The most observations in one call; 0 leaves that to the arena.
	MaxBatch: 0,
}

// choose returns one of seen.Moves. Calls come from many matches in any order, so keep nothing between
// them, and take any randomness from seen.Random.
//
// This is h1: the tile whose numbers are the most common in the hand, then the heaviest, then the first.
func choose(seen dominoes.Observation) dominoes.Move {
	score := func(move dominoes.Move) int {
		halves := 0
		for _, tile := range seen.Hand {
			halves += tile.Count(move.Tile.High) + tile.Count(move.Tile.Low)
		}
		return 100*halves + move.Tile.Weight()
	}
	return slices.MaxFunc(seen.Moves, func(a, b dominoes.Move) int { return cmp.Compare(score(a), score(b)) })
}
