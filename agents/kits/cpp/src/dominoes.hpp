// The game, as one seat sees it.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace dominoes {

struct Tile {
  int high = 0;
  int low = 0;

  constexpr Tile() = default;
  // Takes the two numbers in either order.
  constexpr Tile(int a, int b) : high(a > b ? a : b), low(a > b ? b : a) {}

  // Its pips.
  constexpr int weight() const { return high + low; }
  constexpr bool is_double() const { return high == low; }
  // How many of its halves show this number: 0, 1 or 2.
  constexpr int count(int number) const { return (high == number) + (low == number); }

  auto operator<=>(const Tile&) const = default;
};

// A tile, and where it goes.
struct Move {
  Tile tile;
  // The index in `ends` that it joins; 0 for a round's first tile.
  std::size_t end = 0;
  // The number that this end showed before; empty for a round's first tile.
  std::optional<int> joined{};
  // The number that this end shows after; empty for a round's first tile.
  std::optional<int> exposed{};

  // The tile and the end decide the rest.
  bool operator==(const Move& other) const { return tile == other.tile && end == other.end; }
};

enum class Action { play, draw, pass };

// Something that a seat did.
struct Event {
  std::size_t seat = 0;
  Action action = Action::pass;
  // Set for a play.
  std::optional<Move> move{};
  // Set for a draw of your own.
  std::optional<Tile> drawn{};
};

// Whether a seat draws when none of its tiles fits.
enum class Drawing { never, until_playable };

// A rule set with its options filled in.
struct Rules {
  // Such as "burrinho".
  std::string name;
  // 6 for the double-six set.
  int highest_number = 0;
  std::size_t seats = 0;
  // The tiles dealt to each seat in the first round.
  int hand_size = 0;
  // The score that wins the match.
  int target = 0;
  Drawing drawing = Drawing::never;
};

// All that one seat knows when it has a choice.
struct Observation {
  Rules rules;
  // Your seat. Seats count from 0 and move in turn, and a side is a seat modulo 2.
  std::size_t seat = 0;
  // Your tiles, in the order received.
  std::vector<Tile> hand;
  // The number that each open end shows; empty before the round's first tile.
  std::vector<int> ends;
  // The legal moves, two or more, in the order of `hand`.
  std::vector<Move> moves;
  // The tiles laid in this round, oldest first.
  std::vector<Tile> table;
  // All that happened in this round, oldest first.
  std::vector<Event> history;
  // The tiles that you drew in this round, oldest first.
  std::vector<Tile> drawn;
  // How many tiles each seat holds, by seat.
  std::vector<int> hand_sizes;
  // How many tiles lie face down.
  int stock_size = 0;
  // Whether the round's opener may lay any tile first. Otherwise the highest tile dealt opens.
  bool is_opening_free = false;
  // The match score before this round, by side.
  std::vector<int> scores;
  // The time allowed for the whole batch that holds this observation.
  int move_time_ms = 0;
  // Below 2^53, and the same whenever this observation is sent.
  std::uint64_t random = 0;
};

// Such as `6-1`.
inline std::ostream& operator<<(std::ostream& out, Tile tile) { return out << tile.high << '-' << tile.low; }

// Such as `6-1 on 6 at end 0`.
inline std::ostream& operator<<(std::ostream& out, const Move& move) {
  out << move.tile;
  if (move.joined) out << " on " << *move.joined;
  return out << " at end " << move.end;
}

}  // namespace dominoes
