// The game, as one seat sees it.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <utility>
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
  std::optional<int> on{};
  // The number that this end shows after; empty for a round's first tile.
  std::optional<int> exposed{};

  // The tile and the end decide the rest.
  bool operator==(const Move& other) const { return tile == other.tile && end == other.end; }
};

// What a move would leave of these open ends. It never opens ends 2 and 3 of "fives", as `Rules::ends_after` does.
inline std::vector<int> ends_after(std::vector<int> ends, const Move& move) {
  if (!move.exposed) return {move.tile.high, move.tile.low};
  ends.at(move.end) = *move.exposed;
  return ends;
}

enum class Action { play, draw, pass };

// Something that a seat did.
struct Event {
  std::size_t seat = 0;
  Action action = Action::pass;
  // The open ends just before it. A seat that draws or passes holds none of these numbers.
  std::vector<int> ends{};
  // The tile played or drawn; empty for a pass, and for another seat's draw.
  std::optional<Tile> tile{};
  // Set for a play.
  std::optional<Move> move{};
};

// Whether a seat draws when none of its tiles fits.
enum class Drawing { never, until_playable };

// A rule set with its options filled in.
struct Rules {
  // Such as "burrinho".
  std::string name;
  // 6 for the double-six set, and 9 in "cuban".
  int highest_number = 0;
  std::size_t seats = 0;
  // The tiles dealt to each seat in the first round.
  int hand_size = 0;
  // The score that wins the match.
  int target = 0;
  Drawing drawing = Drawing::never;

  // The whole set, in the order 0-0, 1-0, 1-1, 2-0 and so on.
  std::span<const Tile> tiles() const {
    static constexpr auto double_nine = [] {
      std::array<Tile, 55> all;
      std::size_t count = 0;
      for (int high = 0; high <= 9; ++high) {
        for (int low = 0; low <= high; ++low) all[count++] = {high, low};
      }
      return all;
    }();
    return {double_nine.begin(), std::ranges::upper_bound(double_nine, highest_number, {}, &Tile::high)};
  }

  // The open ends that a move would leave, where a round's `plays` have left `ends`.
  std::vector<int> ends_after(std::span<const Move> plays, std::vector<int> ends, const Move& move) const {
    if (ends.size() == 2 && name == "fives" && covers_spinner(plays, move)) ends.resize(4, move.on.value());
    return dominoes::ends_after(std::move(ends), move);
  }

 private:
  // Whether it joins the last bare side of the first double. Only an opening double has two.
  static bool covers_spinner(std::span<const Move> plays, const Move& move) {
    const auto spinner = std::ranges::find_if(plays, &Tile::is_double, &Move::tile);
    if (spinner == plays.end()) return false;
    return spinner == plays.begin() ? plays.size() > 1 && move.end != plays[1].end : move.end == spinner->end;
  }
};

// All that one seat knows when it has a choice.
struct Observation {
  Rules rules;
  // Your seat. Seats count from 0 and move in turn.
  std::size_t seat = 0;
  // Your tiles, in the order received.
  std::vector<Tile> hand;
  // The number that each open end shows; empty before the round's first tile. There are two, or
  // in "fives" four once the spinner, which is the round's first double, has tiles on both sides.
  std::vector<int> ends;
  // The legal moves, two or more, in the order of `hand`.
  std::vector<Move> moves;
  // The tiles laid in this round, oldest first.
  std::vector<Tile> table;
  // The moves that laid them.
  std::vector<Move> plays;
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
  // The match score, by side. Only in "fives" does it change within a round.
  std::vector<int> scores;
  // The time allowed for the whole batch that holds this observation.
  int move_time_ms = 0;
  // Below 2^53, and the same whenever this observation is sent.
  std::uint64_t random = 0;
  // In "fives", what each of `moves` scores at once; else empty.
  std::vector<int> move_points{};

  // Your side, which is your index in `scores`.
  std::size_t side() const { return seat % 2; }

  // The tiles that are in other hands or the stock, in the order of `rules.tiles()`. Each call builds a list.
  std::vector<Tile> unseen() const {
    std::vector<Tile> tiles;
    for (const Tile tile : rules.tiles()) {
      if (std::ranges::count(hand, tile) + std::ranges::count(table, tile) == 0) tiles.push_back(tile);
    }
    return tiles;
  }

  // The open ends that a move would leave.
  std::vector<int> ends_after(const Move& move) const { return rules.ends_after(plays, ends, move); }

  // What one of `moves` scores at once, which is 0 except in "fives".
  int points(const Move& move) const {
    const auto index = static_cast<std::size_t>(std::ranges::find(moves, move) - moves.begin());
    return index < move_points.size() ? move_points[index] : 0;
  }
};

// Such as `6-1`.
inline std::ostream& operator<<(std::ostream& out, Tile tile) { return out << tile.high << '-' << tile.low; }

// Such as `6-1 on 6 at end 0`.
inline std::ostream& operator<<(std::ostream& out, const Move& move) {
  out << move.tile;
  if (move.on) out << " on " << *move.on;
  return out << " at end " << move.end;
}

}  // namespace dominoes
