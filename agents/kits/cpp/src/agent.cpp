// The file to edit. dominoes.hpp describes what an observation holds.

#include "agent.hpp"

#include <algorithm>
#include <utility>

using namespace dominoes;

const Description description{
    .name = "my-agent",
    .version = "1",
    .rule_sets = {"burrinho", "block", "draw", "partners",
                  "fives", "latin", "cuban", "brazilian", "jamaican"},
    .max_batch = 0,
};

// Returns one of `seen.moves`. Calls come from many matches in any order, so keep nothing between
// them, and take any randomness from `seen.random`.
//
// This is `h1`: the tile whose numbers are the most common in the hand, then the heaviest, then the first.
Move choose(const Observation& seen) {
  const auto count = [&](int number) {
    int halves = 0;
    for (const Tile tile : seen.hand) halves += tile.count(number);
    return halves;
  };
  const auto score = [&](const Move& move) {
    return std::pair{count(move.tile.high) + count(move.tile.low), move.tile.weight()};
  };
  return *std::ranges::max_element(seen.moves, {}, score);
}
