package agent;

import static java.util.stream.Collectors.joining;

import agent.dominoes.Event;
import agent.dominoes.Move;
import agent.dominoes.Observation;
import agent.dominoes.Rules;
import agent.dominoes.Tile;
import agent.server.Description;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes the place of the kit's agent, and prints the facts of ../positions.jsonl. */
final class Agent {
  // It claims no rule set, so the warm-up has no position for it to print.
  static final Description DESCRIPTION = new Description("reporter", "1", List.of(), 0);

  private static void say(String name, Stream<?> values) {
    System.err.println(name + " = " + values.map(String::valueOf).collect(joining(" ")));
  }

  private static void say(String name, Object... values) {
    say(name, Stream.of(values));
  }

  private static String word(Enum<?> it) {
    return it.name().toLowerCase(Locale.ROOT);
  }

  private static String number(OptionalInt it) {
    return it.isPresent() ? String.valueOf(it.getAsInt()) : "_";
  }

  private static String ends(List<Integer> numbers) {
    return numbers.stream().map(String::valueOf).collect(joining(","));
  }

  private static String move(Move it) {
    return it.tile() + "/" + it.end() + "/" + number(it.on()) + "/" + number(it.exposed());
  }

  private static String event(Event it) {
    String tile = it.tile().map(Tile::toString).orElse("_");
    String move = it.move().map(Agent::move).orElse("_");
    return it.seat() + ":" + word(it.action()) + ":" + ends(it.ends()) + ":" + tile + ":" + move;
  }

  private static int count(List<Tile> hand, int number) {
    return hand.stream().mapToInt(tile -> tile.count(number)).sum();
  }

  static Move choose(Observation seen) {
    Move last = seen.moves().get(seen.moves().size() - 1);
    if (seen.random() == 1) {
      throw new StackOverflowError("the start " + "é".repeat(5000));
    }
    if (seen.random() == 2) {
      return new Move(last.tile(), 7, last.on(), last.exposed());
    }
    Rules it = seen.rules();
    List<Tile> hand = seen.hand();
    String drawing = word(it.drawing());
    say("rules", it.name(), it.highestNumber(), it.seats(), it.handSize(), it.target(), drawing);
    say("set", it.tiles().stream());
    say("seat", seen.seat());
    say("side", seen.side());
    say("hand", hand.stream());
    say("flipped", hand.stream().map(tile -> new Tile(tile.low(), tile.high())));
    say("weights", hand.stream().map(Tile::weight));
    say("doubles", hand.stream().filter(Tile::isDouble));
    say("counts", IntStream.rangeClosed(0, it.highestNumber()).mapToObj(n -> count(hand, n)));
    say("ends", ends(seen.ends()));
    say("moves", seen.moves().stream().map(Agent::move));
    say("ends_after", seen.moves().stream().map(seen::endsAfter).map(Agent::ends));
    say("points", seen.moves().stream().map(seen::points));
    say("table", seen.table().stream());
    say("plays", seen.plays().stream().map(Agent::move));
    say("history", seen.history().stream().map(Agent::event));
    say("drawn", seen.drawn().stream());
    say("unseen", seen.unseen().stream());
    say("hand_sizes", seen.handSizes().stream());
    say("stock_size", seen.stockSize());
    say("is_opening_free", seen.isOpeningFree() ? 1 : 0);
    say("scores", seen.scores().stream());
    say("move_time_ms", seen.moveTimeMs());
    say("random", seen.random());
    return last;
  }
}
