// Takes the place of the kit's agent, and prints the facts of ../positions.jsonl.

#include "agent.hpp"

#include <functional>
#include <iostream>
#include <sstream>

using namespace dominoes;

const Description description{.name = "reporter", .version = "1", .rule_sets = {"burrinho"}, .max_batch = 0};

namespace {

std::string text(const auto&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

template <typename Show = std::identity>
std::string join(const auto& items, Show show = {}, const char* gap = " ") {
  std::string joined;
  for (const auto& item : items) joined += text(joined.empty() ? "" : gap, std::invoke(show, item));
  return joined;
}

void say(const char* name, const auto&... parts) { std::cerr << text(name, " = ", parts..., '\n'); }

std::string maybe(const auto& value) { return value ? text(*value) : "_"; }

std::string ends(const std::vector<int>& numbers) { return join(numbers, {}, ","); }

std::string move(const Move& it) { return text(it.tile, '/', it.end, '/', maybe(it.on), '/', maybe(it.exposed)); }

std::string event(const Event& it) {
  const char* action = it.action == Action::play ? "play" : it.action == Action::draw ? "draw" : "pass";
  return text(it.seat, ':', action, ':', ends(it.ends), ':', maybe(it.tile), ':', it.move ? move(*it.move) : "_");
}

}  // namespace

Move choose(const Observation& seen) {
  if (seen.random == 1) {
    throw std::runtime_error(text("the start ", join(std::vector<std::string>(5000, "é"), {}, "")));
  }
  if (seen.random == 2) return {.tile = seen.moves[0].tile, .end = 7};
  std::vector<Tile> doubles;
  std::vector<int> counts(static_cast<std::size_t>(seen.rules.highest_number) + 1);
  for (const Tile tile : seen.hand) {
    if (tile.is_double()) doubles.push_back(tile);
    for (int number = 0; int& count : counts) count += tile.count(number++);
  }
  const Rules& rules = seen.rules;
  say("rules", rules.name, ' ', rules.highest_number, ' ', rules.seats, ' ', rules.hand_size, ' ', rules.target,
      rules.drawing == Drawing::never ? " never" : " until_playable");
  say("set", join(rules.tiles()));
  say("seat", seen.seat);
  say("side", seen.side());
  say("hand", join(seen.hand));
  say("flipped", join(seen.hand, [](Tile tile) { return Tile(tile.low, tile.high); }));
  say("weights", join(seen.hand, &Tile::weight));
  say("doubles", join(doubles));
  say("counts", join(counts));
  say("ends", ends(seen.ends));
  say("moves", join(seen.moves, move));
  say("ends_after", join(seen.moves, [&](const Move& it) { return ends(seen.ends_after(it)); }));
  say("points", join(seen.moves, [&](const Move& it) { return seen.points(it); }));
  say("table", join(seen.table));
  say("plays", join(seen.plays, move));
  say("history", join(seen.history, event));
  say("drawn", join(seen.drawn));
  say("unseen", join(seen.unseen()));
  say("hand_sizes", join(seen.hand_sizes));
  say("stock_size", seen.stock_size);
  say("is_opening_free", seen.is_opening_free);
  say("scores", join(seen.scores));
  say("move_time_ms", seen.move_time_ms);
  say("random", seen.random);
  return seen.moves.back();
}
