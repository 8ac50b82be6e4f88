"""The Python kit's behaviour. Needs a kit installed under the name `my-agent`, and `boneyard` on PATH."""

import json
import os
import pickle
import select
import signal
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import grpc
import pytest
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from my_agent.agent import choose
from my_agent.kit import (
    Action,
    Drawing,
    Ending,
    Move,
    Observation,
    Rules,
    Tile,
    contracts,
    load_decisions,
    parse_request,
)

SCRIPT = Path(sys.executable).with_name("my-agent")
PATIENCE = 60
HEADER = 'NAME, VERSION, RULE_SETS, MAX_BATCH = "bot", "7", ["burrinho"], 64\n'
POSITION = Observation.of(hand="6-1 3-1 6-0", table="3-3 3-5 5-6", opponent_hand_size=4)
FIVES = next(
    position["observation"]
    for position in map(json.loads, Path(__file__).with_name("positions.jsonl").read_text().splitlines())
    if position["kind"] == "fives: tiles on all four ends"
)
# A busy machine must not forfeit a match on one side of a comparison.
RUN = ["--matches", "30", "--seed", "1", "--move-time", "1m"]


def request(*randoms: int) -> Any:
    """The test agents read from `random` what they are to do."""
    return contracts.DecideRequest(observations=[POSITION.to_dict() | {"random": n} for n in randoms])


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path
    address: str = ""

    def read_line(self) -> str:
        assert self.process.stdout
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the agent printed nothing"
        return self.process.stdout.readline().decode().strip()

    def call(self, method: str, data: bytes = b"") -> bytes:
        with grpc.insecure_channel(self.address) as channel:
            stub: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(method)
            return stub(data, timeout=PATIENCE)

    def decide(self, *randoms: int) -> list[Any]:
        data = self.call(f"/{contracts.SERVICE}/Decide", request(*randoms).SerializeToString())
        decisions = contracts.DecideResponse.FromString(data).decisions
        return [getattr(decision, decision.WhichOneof("answer")) for decision in decisions]

    def advise(self, *randoms: int) -> list[Any]:
        asked = contracts.AdviseRequest(observations=request(*randoms).observations)
        data = self.call(f"/{contracts.ADVICE_SERVICE}/Advise", asked.SerializeToString())
        return [it.error or it.win_chances[:] for it in contracts.AdviseResponse.FromString(data).advice]


Serve = Callable[[str], Server]
FIRST = "def choose(seen): return seen.moves[0]"


@pytest.fixture
def serve(tmp_path: Path) -> Iterator[Serve]:
    processes = []

    def start(source: str) -> Server:
        (tmp_path / "under_test.py").write_text(HEADER + textwrap.dedent(source))
        command = [sys.executable, "-c", "from my_agent.kit import server; server.main('under_test')"]
        env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        with open(tmp_path / "log", "wb") as log:
            process = subprocess.Popen(
                command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=log, bufsize=0
            )
        processes.append(process)
        server = Server(process, tmp_path / "log")
        line = server.read_line()
        assert line.startswith("listening on 127.0.0.1:"), server.log.read_text()
        server.address = line.removeprefix("listening on ")
        return server

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def arena(store: Path, *arguments: str) -> str:
    command = ["boneyard", "arena", "--db", str(store), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("arena") / "store.db"
    arena(path, "run", f"kit=cmd:'{SCRIPT}'", "h2", *RUN)
    return path


@pytest.fixture(scope="module")
def export(store: Path) -> Path:
    path = store.with_name("decisions.jsonl")
    path.write_text(arena(store, "export", "1", "--decisions"))
    return path


def test_a_tile_is_an_ordered_pair() -> None:
    tile = Tile(1, 6)
    assert (tile.high, tile.low, tile.weight, tile.is_double) == (6, 1, 7, False)
    assert f"{tile} {[tile]}" == "6-1 [6-1]"
    assert {tile} == {Tile(6, 1)}
    assert Tile(0, 0)
    with pytest.raises(ValueError, match="not a tile"):
        Tile(61, 0)


def test_moves_are_listed_as_the_contract_says() -> None:
    assert Observation.of("6-3 2-1 3-0", table="3-3 3-5 5-6").moves == (
        Move(Tile(6, 3), end=1, on=3, exposed=6),
        Move(Tile(6, 3), end=0, on=6, exposed=3),
        Move(Tile(3, 0), end=1, on=3, exposed=0),
    )
    assert Observation.of("6-3", table="3-3").moves == (Move(Tile(6, 3), 0, 3, 6),)


@pytest.mark.parametrize("hand, table", [("61", ""), ("6-1", "1-6"), ("7-1", ""), ("6-1", "3-3 5-4")])
def test_an_impossible_position_is_refused(hand: str, table: str) -> None:
    with pytest.raises(ValueError):
        Observation.of(hand, table)


@pytest.mark.parametrize("hand, table", [("6-1 2-0", "3-3"), ("", "")])
def test_a_position_without_a_move_is_refused(hand: str, table: str) -> None:
    with pytest.raises(ValueError, match="no legal move"):
        Observation.of(hand, table)


def test_any_tile_may_open_an_empty_table() -> None:
    seen = Observation.of("6-1 2-2", opponent_hand_size=5)
    assert seen.is_opening_free and len(seen.moves) == 2
    assert (seen.hand_sizes, seen.stock_size) == ((2, 5), 21)
    assert not POSITION.is_opening_free


def test_only_the_seats_own_draws_have_tiles() -> None:
    fields = POSITION.to_dict()
    fields["history_actions"] += ["ACTION_DRAW", "ACTION_DRAW"]
    fields["history_seats"] += [1, 0]
    history = Observation.from_dict(fields | {"drawn": [60]}).history
    assert [event.tile for event in history[-3:]] == [Tile(6, 5), None, Tile(6, 0)]
    for drawn in ([], [31, 60]):
        with pytest.raises(ValueError, match=f"drawn has length {len(drawn)}"):
            Observation.from_dict(fields | {"drawn": drawn})


def test_an_opener_among_four_seats_with_a_double_nine_set_can_choose() -> None:
    rules = {"name": "big", "highestNumber": 9, "seats": 4, "handSize": 2, "target": 50, "drawing": 1}
    fields = {"rules": rules, "seat": 3, "hand": [98, 0], "moveTiles": [98, 0], "moveEnds": [0, 0]}
    fields |= {"random": str(2**53 - 1), "moveTimeMs": 250, "fieldOfTheFuture": 1}
    [seen] = parse_request(json.dumps({"observations": [fields]}))
    assert seen.rules == Rules("big", 9, 4, 2, 50, Drawing.NEVER)
    assert (seen.side, seen.random, seen.move_time_ms, len(seen.unseen)) == (1, 2**53 - 1, 250, 53)
    assert choose(seen) == Move(Tile(0, 0), 0, None, None)
    assert seen.ends_after(seen.moves[0]) == (9, 8)


def test_an_observation_is_an_immutable_value() -> None:
    assert {pickle.loads(pickle.dumps(POSITION)), Observation.from_dict(POSITION.to_dict())} == {POSITION}
    assert "hand=(6-1, 3-1, 6-0), ends=(6, 3), moves=(6-1 on 6, 3-1 on 3, 6-0 on 6)" in repr(POSITION)
    with pytest.raises(AttributeError):
        POSITION.hand = ()


def test_the_kit_plays_move_for_move_like_h1(store: Path, tmp_path: Path) -> None:
    arena(tmp_path / "h1.db", "run", "kit=h1", "h2", *RUN)
    assert arena(store, "export", "1") == arena(tmp_path / "h1.db", "export", "1")


def test_loaded_decisions_agree_with_the_exported_matches(store: Path, export: Path) -> None:
    matches = [json.loads(line) for line in arena(store, "export", "1").splitlines()]
    decisions = list(load_decisions(export))
    assert {decision.round_ending for decision in decisions} == {Ending.WENT_OUT, Ending.BLOCKED}
    assert {decision.won_round for decision in decisions} == {True, False, None}
    for decision in decisions:
        seen, match = decision.observation, matches[decision.match]
        played = match["rounds"][decision.round]
        assert decision.agent == match["seats"][seen.seat]
        assert decision.won_match == (match["winner"] == seen.seat)
        assert decision.won_round == (None if played["winner"] is None else played["winner"] == seen.seat)
        assert len(seen.unseen) == seen.stock_size + seen.hand_sizes[1 - seen.seat]
        assert decision.agent != "kit" or choose(seen) == decision.move

        chosen = {"play": str(decision.move.tile), "on": decision.move.on, "end": decision.move.end}
        assert played["events"][len(seen.history)] == {"seat": seen.seat, **chosen}
        for event, truth in zip(seen.history, played["events"], strict=False):
            assert event.seat == truth["seat"] and event.action.name.lower() in truth
            hidden = event.action is Action.DRAW and event.seat != seen.seat
            assert str(event.tile) == str(None if hidden else truth.get("play", truth.get("draw")))
            if event.move and event.ends:
                assert event.ends[event.move.end] == event.move.on == truth["on"]


@pytest.mark.parametrize("rules", ["fives", "latin", "cuban", "brazilian", "jamaican:target=2"])
def test_decisions_of_each_rule_set_load_and_foresee_the_next_ends(tmp_path: Path, rules: str) -> None:
    arena(tmp_path / "store.db", "run", "random", "h2", "--rules", rules, *RUN)
    (tmp_path / "file").write_text(arena(tmp_path / "store.db", "export", "1", "--decisions"))
    decisions = list(load_decisions(tmp_path / "file"))
    unfinished = [decision for decision in decisions if decision.round_ending is Ending.UNFINISHED]
    assert bool(unfinished) == (rules == "fives")
    assert all(decision.won_round is None and not decision.forfeit for decision in unfinished)

    in_a_row = [
        (one.observation, one.move, two.observation)
        for one, two in pairwise(decisions)
        if (one.match, one.round) == (two.match, two.round)
        and len(two.observation.plays) == len(one.observation.plays) + 1
    ]
    assert len(in_a_row) > 100
    for seen, move, then in in_a_row:
        assert seen.ends_after(move) == then.ends
        assert seen.points(move) == then.scores[seen.side] - seen.scores[seen.side]
        assert len(seen.unseen) == seen.stock_size + sum(seen.hand_sizes) - len(seen.hand)


def test_a_bom_crlf_and_blank_lines_are_harmless(export: Path, tmp_path: Path) -> None:
    lines = export.read_bytes().splitlines()[:3]
    (tmp_path / "plain").write_bytes(b"\n".join(lines))
    (tmp_path / "edited").write_bytes(b"\xef\xbb\xbf" + b"\r\n \r\n".join(lines) + b"\r\n\r\n")
    plain = list(load_decisions(tmp_path / "plain"))
    assert len(plain) == 3 and list(load_decisions(tmp_path / "edited")) == plain


@pytest.mark.parametrize(
    "damage, message",
    [
        (b'{"match": 0, "rou', "bad JSON"),
        (b"\xff", "utf-8"),
        (b"[]", "not a decision"),
        (b'{"match": 0, "rounds": []}', "--decisions"),
        ({"move_index": -1}, "move_index is -1"),
        ({"move_index": 99}, "move_index is 99"),
        ({"move_index": "0"}, "move_index cannot be"),
        ({"match_winner": 2}, "winner"),
        ({"round_ending": "resigned"}, "resigned"),
        ({"observation": None}, "JSON object"),
        ({"observation": {}}, "rules"),
        ({"observation": POSITION.to_dict() | {"hand": ["6-1"]}}, "hand"),
        ({"observation": POSITION.to_dict() | {"hand": [16]}}, "16 in hand"),
        ({"observation": POSITION.to_dict() | {"move_ends": [0]}}, "differ in length"),
        ({"observation": POSITION.to_dict() | {"move_ends": [0, 1, 2]}}, "does not exist"),
        ({"observation": POSITION.to_dict() | {"history_seats": []}}, "history"),
        ({"observation": POSITION.to_dict() | {"move_ends": [1, 1, 0]}}, "6-1 does not fit on 3"),
        ({"observation": POSITION.to_dict() | {"table_ends": [0, 0, 1]}}, "6-5 does not fit on 3"),
        ({"observation": POSITION.to_dict() | {"ends": [6, 3, 3], "table_ends": [0, 0, 2]}}, "two numbers"),
        ({"observation": FIVES | {"move_points": []}}, "move_points differ in length"),
        ({"observation": FIVES | {"table_ends": [0, 3, *FIVES["table_ends"][2:]]}}, "had not opened"),
        (
            {"observation": POSITION.to_dict() | {"history_actions": [1, 1, 1, 0], "history_seats": [1] * 4}},
            "0 in history_actions",
        ),
    ],
)
def test_a_bad_line_is_refused_with_its_number(
    export: Path, tmp_path: Path, damage: bytes | dict[str, Any], message: str
) -> None:
    good = export.read_bytes().partition(b"\n")[0]
    bad = damage if isinstance(damage, bytes) else json.dumps(json.loads(good) | damage).encode()
    (tmp_path / "file").write_bytes(good + b"\n\n" + bad)
    decisions = load_decisions(tmp_path / "file")
    assert next(decisions).match == 0
    with pytest.raises(ValueError, match=f"line 3: .*{message}"):
        next(decisions)


def test_a_failure_is_the_error_of_its_own_observation(serve: Serve) -> None:
    server = serve("""
        import sys
        def choose(seen):
            if seen.random == 1: return 1 / 0
            if seen.random == 2: sys.exit("enough")
            if seen.random == 3: return None
            if seen.random == 4: return 0
            if seen.random == 5: return seen.hand[0]
            if seen.random == 6: return seen.moves[0]._replace(end=1)
            return seen.moves[2]
    """)
    first, raised, exited, *illegal, last = server.decide(*range(8))
    assert first == last == 2
    assert "under_test.py" in raised and "1 / 0" in raised and "ZeroDivisionError" in raised
    assert "SystemExit: enough" in exited
    assert all("not one of the legal moves (6-1 on 6, " in error for error in illegal)


@pytest.mark.parametrize("broken", [{"hand": [19]}, {"move_ends": [0]}, {"move_ends": [7, 7, 7]}])
def test_an_impossible_hand_or_move_fails_its_observation_alone(serve: Serve, broken: dict[str, Any]) -> None:
    good = POSITION.to_dict()
    asked = contracts.DecideRequest(observations=[good, good | broken, good]).SerializeToString()
    server = serve("def choose(seen): return seen.hand and seen.moves[0]")
    decisions = contracts.DecideResponse.FromString(
        server.call(f"/{contracts.SERVICE}/Decide", asked)
    ).decisions
    assert [decision.WhichOneof("answer") for decision in decisions] == ["move_index", "error", "move_index"]


def test_a_repeated_error_is_printed_once_with_its_observation(serve: Serve) -> None:
    server = serve("def choose(seen): raise KeyError(seen.random)")
    server.decide(*range(5, 500))
    log = server.log.read_text()
    assert log.count("Traceback") == 1
    [seen] = parse_request(log.partition("Caused by ")[2].splitlines()[0])
    assert (seen.random, seen.hand) == (5, POSITION.hand)


def test_a_full_batch_of_long_errors_fits_in_a_response(serve: Serve) -> None:
    server = serve(r"def choose(seen): raise ValueError('\ud800' + 'é' * 5000 + 'the end')")
    errors = server.decide(*range(4096))
    assert [error[-7:] for error in errors] == ["the end"] * 4096
    assert errors[0].startswith("Traceback") and len(errors[0].encode()) <= 900


def test_a_batch_function_gets_the_whole_batch(serve: Serve) -> None:
    server = serve("def choose_batch(batch): return [seen.moves[len(batch) - 1] for seen in batch]")
    assert server.decide(0, 0, 0) == [2, 2, 2]
    assert server.decide() == []


def test_a_failed_batch_blames_only_the_observations_that_fail(serve: Serve) -> None:
    server = serve("""
        def choose_batch(batch):
            assert all(seen.random != 3 for seen in batch), "three"
            return [None if seen.random == 8 else seen.moves[1] for seen in batch if seen.random != 5]
    """)
    answers = server.decide(*range(11))
    assert [index for index, answer in enumerate(answers) if answer != 1] == [3, 5, 8]
    assert "three" in answers[3] and "0 moves for 1" in answers[5] and "returned None" in answers[8]


def test_a_batch_that_fails_only_by_its_size_is_answered_and_reported(serve: Serve) -> None:
    server = serve("""
        def choose_batch(batch):
            if len(batch) > 2: raise MemoryError
            return [seen.moves[1] for seen in batch]
    """)
    assert server.decide(*range(8)) == [1] * 8
    assert "MemoryError" in server.log.read_text()


def test_concurrent_calls_all_run_on_the_main_thread(serve: Serve) -> None:
    server = serve("""
        import threading
        def choose(seen):
            assert threading.current_thread() is threading.main_thread()
            return seen.moves[seen.random % 3]
    """)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(server.decide, range(48))) == [[n % 3] for n in range(48)]


def test_a_served_observation_is_the_same_however_its_lists_are_sent() -> None:
    seen = Observation.from_dict(FIVES)
    data = contracts.Observation(**FIVES).SerializeToString()
    first, *rest = FIVES["hand"]
    others = contracts.Observation(**FIVES | {"hand": rest}).SerializeToString()
    in_two_pieces = contracts.Observation(hand=[first]).SerializeToString() + others
    one_unpacked = bytes([3 << 3, first]) + others
    for sent in (data, in_two_pieces, one_unpacked):
        assert len(sent) >= 128
        request = bytes([1 << 3 | 2, len(sent) % 128 + 128, len(sent) // 128]) + sent
        [served] = map(Observation, contracts.read_decide_request(request).observations)
        assert (served, hash(served), served.to_dict()) == (seen, hash(seen), seen.to_dict())
        assert (served.hand, served.moves, served.history) == (seen.hand, seen.moves, seen.history)


def test_the_rest_of_an_abandoned_call_is_dropped(serve: Serve) -> None:
    server = serve("""
        import time
        def choose(seen):
            print("thinking")
            time.sleep(seen.random / 10)
            return seen.moves[0]
    """)
    with grpc.insecure_channel(server.address) as channel:
        stub: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(f"/{contracts.SERVICE}/Decide")
        call = stub.future(request(*[1] * 4096).SerializeToString())
        assert server.read_line() == "thinking"
        call.cancel()
        assert server.decide(0) == [0]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_hung_agent_still_prints_describes_itself_and_stops(serve: Serve, stop: signal.Signals) -> None:
    server = serve("""
        def choose(seen):
            print("thinking")
            while True: pass
    """)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(server.decide, 0)
        assert server.read_line() == "thinking"
        it = contracts.DescribeResponse.FromString(server.call(f"/{contracts.SERVICE}/Describe"))
        assert (it.name, it.version, it.rule_sets, it.max_batch) == ("bot", "7", ["burrinho"], 64)
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE) == 0
        assert isinstance(call.exception(), grpc.RpcError)
    assert "Traceback" not in server.log.read_text()


def test_advice_is_a_chance_for_each_move_or_the_error_of_its_own_observation(serve: Serve) -> None:
    server = serve("""
        import threading
        def choose(seen): return seen.moves[1]
        def advise(seen):
            assert threading.current_thread() is threading.main_thread()
            good = [move.tile.weight / 8 for move in seen.moves]
            wrong = [None, good[1:], [0, 1, 1.5], [0, 1, float("nan")], dict(zip(seen.moves, good))]
            return [good, *wrong][seen.random]
    """)
    first, *wrong, raised, last = server.advise(*range(7), 0)
    assert first == last == [7 / 8, 4 / 8, 6 / 8]
    assert len(wrong) == 5 and all("not a list of 3 chances from 0 to 1" in error for error in wrong)
    assert "under_test.py" in raised and "IndexError" in raised
    assert server.decide(0) == [1]


def test_an_agent_without_advise_gives_no_advice(serve: Serve) -> None:
    with pytest.raises(grpc.RpcError, match="UNIMPLEMENTED"):
        serve(FIRST).advise(0)


@pytest.mark.parametrize("advise", ["", "\ndef advise(seen): return []"])
def test_health_and_reflection_are_offered(serve: Serve, advise: str) -> None:
    server = serve(FIRST + advise)
    health = health_pb2.HealthCheckResponse.FromString(server.call("/grpc.health.v1.Health/Check"))
    assert health.status == health.SERVING
    with grpc.insecure_channel(server.address) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        services = list(database.get_services())
        assert contracts.SERVICE in services
        assert (contracts.ADVICE_SERVICE in services) == bool(advise)
        assert all(database.FindFileContainingSymbol(service) for service in services)


def test_a_taken_port_is_an_error(serve: Serve) -> None:
    address = serve(FIRST).address
    second = subprocess.run([SCRIPT, "--listen", address], capture_output=True, text=True, timeout=PATIENCE)
    assert (second.returncode, second.stdout) == (1, "")
    assert f"cannot listen on {address}" in second.stderr


@pytest.mark.parametrize("address", ["5001", "127.0.0.1", "127.0.0.1:70000"])
def test_a_malformed_address_is_wrong_usage(address: str) -> None:
    run = subprocess.run([SCRIPT, "--listen", address], capture_output=True, text=True, timeout=PATIENCE)
    assert run.returncode == 2 and "is not a HOST:PORT" in run.stderr
