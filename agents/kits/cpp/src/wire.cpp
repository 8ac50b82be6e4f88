#include "wire.hpp"

#include <stdexcept>
#include <utility>

using namespace dominoes;
namespace v1 = boneyard::dominoes::v1;

namespace {

using Numbers = google::protobuf::RepeatedField<std::uint32_t>;

template <typename List>
auto at(const List& list, std::size_t index, const char* field) {
  if (index >= static_cast<std::size_t>(list.size())) {
    throw std::invalid_argument(std::string("the observation's ") + field + " is too short");
  }
  return list.data()[index];
}

std::vector<int> read_numbers(const Numbers& numbers) { return {numbers.begin(), numbers.end()}; }

std::vector<Tile> read_tiles(const Numbers& codes) {
  std::vector<Tile> tiles;
  tiles.reserve(static_cast<std::size_t>(codes.size()));
  for (const std::uint32_t code : codes) {
    if (code > 99) throw std::invalid_argument(std::to_string(code) + " is not a tile");
    tiles.emplace_back(static_cast<int>(code / 10), static_cast<int>(code % 10));
  }
  return tiles;
}

Rules read_rules(const v1::Rules& wire) {
  if (wire.drawing() != v1::DRAWING_NEVER && wire.drawing() != v1::DRAWING_UNTIL_PLAYABLE) {
    throw std::invalid_argument("the observation's rules.drawing is missing, or newer than this agent");
  }
  return {
      .name = wire.name(),
      .highest_number = static_cast<int>(wire.highest_number()),
      .seats = wire.seats(),
      .hand_size = static_cast<int>(wire.hand_size()),
      .target = static_cast<int>(wire.target()),
      .drawing = wire.drawing() == v1::DRAWING_NEVER ? Drawing::never : Drawing::until_playable,
  };
}

Move move_of(Tile tile, std::size_t end, const std::vector<int>& ends) {
  if (ends.empty()) return {.tile = tile, .end = end};
  const int on = at(ends, end, "ends");
  return {.tile = tile, .end = end, .on = on, .exposed = tile.weight() - on};
}

std::vector<Move> read_moves(const v1::Observation& wire, const std::vector<int>& ends) {
  if (wire.move_tiles().empty()) throw std::invalid_argument("the observation has no legal move");
  std::vector<Move> moves;
  moves.reserve(static_cast<std::size_t>(wire.move_tiles_size()));
  for (const Tile tile : read_tiles(wire.move_tiles())) {
    moves.push_back(move_of(tile, at(wire.move_ends(), moves.size(), "move_ends"), ends));
  }
  return moves;
}

std::vector<Move> read_plays(const v1::Observation& wire, const Observation& seen) {
  std::vector<Move> plays;
  plays.reserve(seen.table.size());
  std::vector<int> ends;
  for (const Tile tile : seen.table) {
    const Move move = move_of(tile, at(wire.table_ends(), plays.size(), "table_ends"), ends);
    ends = seen.rules.ends_after(plays, std::move(ends), move);
    plays.push_back(move);
  }
  return plays;
}

std::vector<Event> read_history(const v1::Observation& wire, const Observation& seen) {
  std::vector<Event> history;
  history.reserve(static_cast<std::size_t>(wire.history_actions_size()));
  std::vector<int> ends;
  std::size_t played = 0;
  std::size_t drawn = 0;
  for (const int action : wire.history_actions()) {
    Event event{.seat = at(wire.history_seats(), history.size(), "history_seats"), .ends = ends};
    switch (action) {
      case v1::ACTION_PLAY:
        event.action = Action::play;
        event.move = at(seen.plays, played, "table_tiles");
        event.tile = event.move->tile;
        ends = seen.rules.ends_after(std::span(seen.plays).first(played++), std::move(ends), *event.move);
        break;
      case v1::ACTION_DRAW:
        event.action = Action::draw;
        if (event.seat == seen.seat) event.tile = at(seen.drawn, drawn++, "drawn");
        break;
      case v1::ACTION_PASS:
        event.action = Action::pass;
        break;
      default:
        throw std::invalid_argument("the observation's history has the unknown action " +
                                    std::to_string(action));
    }
    history.push_back(std::move(event));
  }
  return history;
}

}  // namespace

Observation read_observation(const v1::Observation& wire) {
  Observation seen;
  seen.rules = read_rules(wire.rules());
  seen.seat = wire.seat();
  seen.hand = read_tiles(wire.hand());
  seen.ends = read_numbers(wire.ends());
  seen.moves = read_moves(wire, seen.ends);
  seen.table = read_tiles(wire.table_tiles());
  seen.plays = read_plays(wire, seen);
  seen.drawn = read_tiles(wire.drawn());
  seen.history = read_history(wire, seen);
  seen.hand_sizes = read_numbers(wire.hand_sizes());
  seen.stock_size = static_cast<int>(wire.stock_size());
  seen.is_opening_free = wire.is_opening_free();
  seen.scores = read_numbers(wire.scores());
  seen.move_time_ms = static_cast<int>(wire.move_time_ms());
  seen.random = wire.random();
  seen.move_points = read_numbers(wire.move_points());
  if (seen.rules.name == "fives" && seen.move_points.size() < seen.moves.size()) {
    throw std::invalid_argument("the observation's move_points is too short");
  }
  return seen;
}
