package agent.server;

import agent.dominoes.Event;
import agent.dominoes.Event.Action;
import agent.dominoes.Move;
import agent.dominoes.Observation;
import agent.dominoes.Rules;
import agent.dominoes.Rules.Drawing;
import agent.dominoes.Tile;
import boneyard.agent.v1.Agent.DecideRequest;
import boneyard.dominoes.v1.Dominoes;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** From the contract's flat lists to the types of {@code agent.dominoes}. */
public final class Wire {
  private Wire() {}

  /**
   * Reads <code>{"observations": [...]}</code>, as the agent and {@code boneyard agent check} print
   * it for a failure.
   */
  public static List<Observation> parseRequest(String json) {
    return parse(json).getObservationsList().stream().map(Wire::read).toList();
  }

  static DecideRequest parse(String json) {
    DecideRequest.Builder request = DecideRequest.newBuilder();
    try {
      JsonFormat.parser().ignoringUnknownFields().merge(json, request);
    } catch (InvalidProtocolBufferException error) {
      throw new IllegalArgumentException(error.getMessage(), error);
    }
    require(request.getObservationsCount() > 0, "expected {\"observations\": [...]}");
    return request.build();
  }

  /** Throws IllegalArgumentException if the lists do not fit together. */
  static Observation read(Dominoes.Observation wire) {
    List<Integer> ends = List.copyOf(wire.getEndsList());
    List<Tile> table = readTiles(wire.getTableTilesList());
    List<Tile> drawn = readTiles(wire.getDrawnList());
    Rules rules = readRules(wire.getRules());
    List<Move> plays = readPlays(wire, rules, table);
    require(
        !rules.name().equals("fives") || wire.getMovePointsCount() >= wire.getMoveTilesCount(),
        "the observation's move_points is too short");
    return new Observation(
        rules,
        wire.getSeat(),
        readTiles(wire.getHandList()),
        ends,
        readMoves(wire, ends),
        table,
        plays,
        readHistory(wire, rules, plays, drawn),
        drawn,
        List.copyOf(wire.getHandSizesList()),
        wire.getStockSize(),
        wire.getIsOpeningFree(),
        List.copyOf(wire.getScoresList()),
        wire.getMoveTimeMs(),
        wire.getRandom(),
        List.copyOf(wire.getMovePointsList()));
  }

  private static List<Tile> readTiles(List<Integer> codes) {
    return codes.stream().map(code -> new Tile(code / 10, code % 10)).toList();
  }

  private static Rules readRules(Dominoes.Rules wire) {
    Drawing drawing =
        switch (wire.getDrawing()) {
          case DRAWING_NEVER -> Drawing.NEVER;
          case DRAWING_UNTIL_PLAYABLE -> Drawing.UNTIL_PLAYABLE;
          default ->
              throw new IllegalArgumentException(
                  "the observation's rules.drawing is missing, or newer than this agent");
        };
    int highest = wire.getHighestNumber();
    require(highest >= 0 && highest <= 9, "the observation's rules.highest_number is over 9");
    return new Rules(
        wire.getName(), highest, wire.getSeats(), wire.getHandSize(), wire.getTarget(), drawing);
  }

  private static Move moveOf(Tile tile, int end, List<Integer> ends) {
    if (ends.isEmpty()) {
      return new Move(tile, end, OptionalInt.empty(), OptionalInt.empty());
    }
    int on = at(ends, end, "ends");
    if (tile.count(on) == 0) {
      throw new IllegalArgumentException(tile + " does not fit on " + on);
    }
    return new Move(tile, end, OptionalInt.of(on), OptionalInt.of(tile.weight() - on));
  }

  private static List<Move> readMoves(Dominoes.Observation wire, List<Integer> ends) {
    require(wire.getMoveTilesCount() > 0, "the observation has no legal move");
    List<Move> moves = new ArrayList<>();
    for (Tile tile : readTiles(wire.getMoveTilesList())) {
      moves.add(moveOf(tile, at(wire.getMoveEndsList(), moves.size(), "move_ends"), ends));
    }
    return List.copyOf(moves);
  }

  private static List<Move> readPlays(Dominoes.Observation wire, Rules rules, List<Tile> table) {
    List<Move> plays = new ArrayList<>();
    List<Integer> ends = List.of();
    for (Tile tile : table) {
      Move move = moveOf(tile, at(wire.getTableEndsList(), plays.size(), "table_ends"), ends);
      ends = rules.endsAfter(plays, ends, move);
      plays.add(move);
    }
    return List.copyOf(plays);
  }

  private static List<Event> readHistory(
      Dominoes.Observation wire, Rules rules, List<Move> plays, List<Tile> drawn) {
    List<Event> history = new ArrayList<>();
    List<Integer> ends = List.of();
    int played = 0;
    int draws = 0;
    for (int i = 0; i < wire.getHistoryActionsCount(); i++) {
      int seat = at(wire.getHistorySeatsList(), i, "history_seats");
      switch (wire.getHistoryActions(i)) {
        case ACTION_PLAY -> {
          Move move = at(plays, played, "table_tiles");
          history.add(
              new Event(seat, Action.PLAY, ends, Optional.of(move.tile()), Optional.of(move)));
          ends = rules.endsAfter(plays.subList(0, played++), ends, move);
        }
        case ACTION_DRAW -> {
          Optional<Tile> tile =
              seat == wire.getSeat() ? Optional.of(at(drawn, draws++, "drawn")) : Optional.empty();
          history.add(new Event(seat, Action.DRAW, ends, tile, Optional.empty()));
        }
        case ACTION_PASS ->
            history.add(new Event(seat, Action.PASS, ends, Optional.empty(), Optional.empty()));
        default ->
            throw new IllegalArgumentException(
                "the observation's history has the unknown action "
                    + wire.getHistoryActionsValue(i));
      }
    }
    return List.copyOf(history);
  }

  private static <T> T at(List<T> list, int index, String field) {
    if (index < 0 || index >= list.size()) {
      throw new IllegalArgumentException("the observation's " + field + " is too short");
    }
    return list.get(index);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
