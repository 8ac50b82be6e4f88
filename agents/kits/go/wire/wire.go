// Package wire turns the contract's flat lists into the types of package dominoes.
package wire

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"agent/dominoes"
	"agent/generated/agentv1"
	"agent/generated/dominoesv1"
)

// ParseRequest reads {"observations": [...]}, as the agent and `boneyard agent check` print it for a failure.
func ParseRequest(text string) ([]dominoes.Observation, error) {
	var request agentv1.DecideRequest
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(text), &request); err != nil {
		return nil, err
	}
	if len(request.Observations) == 0 {
		return nil, errors.New(`expected {"observations": [...]}`)
	}
	var observations []dominoes.Observation
	for _, message := range request.Observations {
		seen, err := Read(message)
		if err != nil {
			return nil, err
		}
		observations = append(observations, seen)
	}
	return observations, nil
}

// Read fails if the lists do not fit together.
func Read(message *dominoesv1.Observation) (dominoes.Observation, error) {
	seen := dominoes.Observation{
		Seat:          int(message.Seat),
		Ends:          readNumbers(message.Ends),
		HandSizes:     readNumbers(message.HandSizes),
		StockSize:     int(message.StockSize),
		IsOpeningFree: message.IsOpeningFree,
		Scores:        readNumbers(message.Scores),
		MoveTimeMs:    int(message.MoveTimeMs),
		Random:        message.Random,
	}
	var err error
	if seen.Rules, err = readRules(message.Rules); err != nil {
		return seen, err
	}
	if seen.Hand, err = readTiles(message.Hand); err != nil {
		return seen, err
	}
	if seen.Table, err = readTiles(message.TableTiles); err != nil {
		return seen, err
	}
	if seen.Drawn, err = readTiles(message.Drawn); err != nil {
		return seen, err
	}
	if seen.Moves, err = readMoves(message, seen.Ends); err != nil {
		return seen, err
	}
	if seen.MovePoints, err = readPoints(message, seen); err != nil {
		return seen, err
	}
	if seen.Plays, err = readPlays(message, seen.Rules, seen.Table); err != nil {
		return seen, err
	}
	seen.History, err = readHistory(message, seen)
	return seen, err
}

func tooShort(field string) error {
	return fmt.Errorf("the observation's %s is too short", field)
}

func readNumbers(numbers []uint32) []int {
	read := make([]int, len(numbers))
	for i, number := range numbers {
		read[i] = int(number)
	}
	return read
}

func readTiles(codes []uint32) ([]dominoes.Tile, error) {
	tiles := make([]dominoes.Tile, len(codes))
	for i, code := range codes {
		if code > 99 {
			return nil, fmt.Errorf("%d is not a tile", code)
		}
		tiles[i] = dominoes.NewTile(int(code/10), int(code%10))
	}
	return tiles, nil
}

func readRules(message *dominoesv1.Rules) (dominoes.Rules, error) {
	rules := dominoes.Rules{
		Name:          message.GetName(),
		HighestNumber: int(message.GetHighestNumber()),
		Seats:         int(message.GetSeats()),
		HandSize:      int(message.GetHandSize()),
		Target:        int(message.GetTarget()),
	}
	if message.GetHighestNumber() > 9 {
		return rules, errors.New("the observation's rules.highest_number is over 9")
	}
	switch message.GetDrawing() {
	case dominoesv1.Drawing_DRAWING_NEVER:
		rules.Drawing = dominoes.Never
	case dominoesv1.Drawing_DRAWING_UNTIL_PLAYABLE:
		rules.Drawing = dominoes.UntilPlayable
	default:
		return rules, errors.New("the observation's rules.drawing is missing, or newer than this agent")
	}
	return rules, nil
}

func moveOf(tile dominoes.Tile, end uint32, ends []int) (dominoes.Move, error) {
	move := dominoes.Move{Tile: tile, End: int(end), On: dominoes.NoNumber, Exposed: dominoes.NoNumber}
	if len(ends) == 0 {
		return move, nil
	}
	if end >= uint32(len(ends)) {
		return move, tooShort("ends")
	}
	move.On, move.Exposed = ends[end], tile.Weight()-ends[end]
	if tile.Count(move.On) == 0 {
		return move, fmt.Errorf("%v does not fit on %d", tile, move.On)
	}
	return move, nil
}

func readMoves(message *dominoesv1.Observation, ends []int) ([]dominoes.Move, error) {
	tiles, err := readTiles(message.MoveTiles)
	switch {
	case err != nil:
		return nil, err
	case len(tiles) == 0:
		return nil, errors.New("the observation has no legal move")
	case len(message.MoveEnds) < len(tiles):
		return nil, tooShort("move_ends")
	}
	moves := make([]dominoes.Move, len(tiles))
	for i, tile := range tiles {
		if moves[i], err = moveOf(tile, message.MoveEnds[i], ends); err != nil {
			return nil, err
		}
	}
	return moves, nil
}

func readPoints(message *dominoesv1.Observation, seen dominoes.Observation) (map[dominoes.Move]int, error) {
	if seen.Rules.Name != "fives" {
		return nil, nil
	}
	if len(message.MovePoints) < len(seen.Moves) {
		return nil, tooShort("move_points")
	}
	points := make(map[dominoes.Move]int, len(seen.Moves))
	for i, move := range seen.Moves {
		points[move] = int(message.MovePoints[i])
	}
	return points, nil
}

func readPlays(message *dominoesv1.Observation, rules dominoes.Rules, table []dominoes.Tile) ([]dominoes.Move, error) {
	if len(message.TableEnds) < len(table) {
		return nil, tooShort("table_ends")
	}
	plays := make([]dominoes.Move, len(table))
	var ends []int
	for i, tile := range table {
		move, err := moveOf(tile, message.TableEnds[i], ends)
		if err != nil {
			return nil, err
		}
		plays[i], ends = move, rules.EndsAfter(plays[:i], ends, move)
	}
	return plays, nil
}

func readHistory(message *dominoesv1.Observation, seen dominoes.Observation) ([]dominoes.Event, error) {
	if len(message.HistorySeats) < len(message.HistoryActions) {
		return nil, tooShort("history_seats")
	}
	history := make([]dominoes.Event, len(message.HistoryActions))
	// The events point into copies, so that an agent may sort seen.Plays and seen.Drawn.
	plays, drawn := slices.Clone(seen.Plays), slices.Clone(seen.Drawn)
	var ends []int
	for i, action := range message.HistoryActions {
		event := dominoes.Event{Seat: int(message.HistorySeats[i]), Ends: ends}
		switch action {
		case dominoesv1.Action_ACTION_PLAY:
			if len(plays) == 0 {
				return nil, tooShort("table_tiles")
			}
			event.Action, event.Tile, event.Move = dominoes.Play, &plays[0].Tile, &plays[0]
			earlier := seen.Plays[:len(seen.Plays)-len(plays)]
			ends, plays = seen.Rules.EndsAfter(earlier, ends, plays[0]), plays[1:]
		case dominoesv1.Action_ACTION_DRAW:
			event.Action = dominoes.Draw
			if event.Seat == seen.Seat {
				if len(drawn) == 0 {
					return nil, tooShort("drawn")
				}
				event.Tile, drawn = &drawn[0], drawn[1:]
			}
		case dominoesv1.Action_ACTION_PASS:
			event.Action = dominoes.Pass
		default:
			return nil, fmt.Errorf("the observation's history has the unknown action %d", action)
		}
		history[i] = event
	}
	return history, nil
}
