package main

import (
	"slices"
	"testing"

	"agent/wire"
)

// After 3-3, 5-3 and 6-5, the hand 6-1 3-1 2-0 has two moves. Any request that the agent or
// `boneyard agent check` prints for a failure can take its place.
const request = `{"observations": [{
  "rules": {"name": "burrinho", "highest_number": 6, "seats": 2, "hand_size": 3, "target": 11,
            "drawing": "DRAWING_UNTIL_PLAYABLE"},
  "hand": [61, 31, 20], "ends": [6, 3], "move_tiles": [61, 31], "move_ends": [0, 1],
  "table_tiles": [33, 53, 65], "table_ends": [0, 0, 0],
  "history_actions": ["ACTION_PLAY", "ACTION_PLAY", "ACTION_PLAY"], "history_seats": [1, 0, 1],
  "hand_sizes": [3, 1], "stock_size": 21, "scores": [0, 1], "move_time_ms": 5000}]}`

func TestPlaysALegalMove(t *testing.T) {
	observations, err := wire.ParseRequest(request)
	if err != nil {
		t.Fatal(err)
	}
	for _, seen := range observations {
		if move := choose(seen); !slices.Contains(seen.Moves, move) {
			t.Errorf("chose %v, which is not one of %v", move, seen.Moves)
		}
	}
}
