package server

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc/status"

	"agent/dominoes"
	"agent/generated/agentv1"
	"agent/generated/dominoesv1"
	"agent/wire"
)

// service answers the arena's two calls.
type service struct {
	agentv1.UnimplementedAgentServiceServer
	description Description
	choose      func(dominoes.Observation) dominoes.Move

	// gRPC runs each call on a goroutine of its own.
	choosing sync.Mutex
	log      failureLog
}

func (s *service) Describe(context.Context, *agentv1.DescribeRequest) (*agentv1.DescribeResponse, error) {
	it := s.description
	return &agentv1.DescribeResponse{Name: it.Name, Version: it.Version, RuleSets: it.RuleSets, MaxBatch: it.MaxBatch}, nil
}

func (s *service) Decide(ctx context.Context, request *agentv1.DecideRequest) (*agentv1.DecideResponse, error) {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	decisions := make([]*agentv1.Decision, len(request.Observations))
	for i, message := range request.Observations {
		// Nobody waits for the rest, and the next call would wait behind it.
		if err := ctx.Err(); err != nil {
			return nil, status.FromContextError(err).Err()
		}
		if index, err := s.chooseIndex(message); err != nil {
			s.log.print(err, message)
			decisions[i] = &agentv1.Decision{Answer: &agentv1.Decision_Error{Error: shorten(err.Error())}}
		} else {
			decisions[i] = &agentv1.Decision{Answer: &agentv1.Decision_MoveIndex{MoveIndex: uint32(index)}}
		}
	}
	return &agentv1.DecideResponse{Decisions: decisions}, nil
}

func (s *service) chooseIndex(message *dominoesv1.Observation) (index int, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(value)
		}
	}()
	seen, err := wire.Read(message)
	if err != nil {
		return 0, err
	}
	// A copy, since the agent may sort its own.
	legal := slices.Clone(seen.Moves)
	move := s.choose(seen)
	index = slices.IndexFunc(legal, func(it dominoes.Move) bool { return it.Tile == move.Tile && it.End == move.End })
	if index < 0 {
		return 0, fmt.Errorf("choose returned %v, which is not one of the legal moves", move)
	}
	return index, nil
}
