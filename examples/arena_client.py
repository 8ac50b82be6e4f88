"""Plays a tournament on an arena, then prints its standings and pages through its matches."""

import argparse
import sys
from pathlib import Path
from typing import Any

import grpc

# gRPC compiles a contract that it finds on the module path.
sys.path.append(str(Path(__file__).resolve().parent.parent / "proto"))
messages, services = grpc.protos_and_services("boneyard/arena/v1/arena.proto")


def play(arena: Any) -> Any:
    entries = [messages.Entry(agent=agent) for agent in ("h1", "h2", "blocker")]
    request = messages.CreateTournamentRequest(entries=entries, matches_per_pairing=200, seed="1")
    tournament = arena.CreateTournament(request).tournament
    for update in arena.WatchTournament(messages.WatchTournamentRequest(tournament_id=tournament.id)):
        tournament = update.tournament
        print(sum(pairing.unplayed for pairing in tournament.pairings), "matches to go", file=sys.stderr)
    if tournament.state != messages.TOURNAMENT_STATE_COMPLETE:
        sys.exit(f"the tournament stopped: {tournament.stop_reason}")
    return tournament


def all_matches(arena: Any, tournament_id: int) -> list[Any]:
    matches = []
    request = messages.ListMatchesRequest(tournament_id=tournament_id, page_size=250)
    while True:
        page = arena.ListMatches(request)
        matches.extend(page.matches)
        if not page.next_page_token:
            return matches
        request.page_token = page.next_page_token


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arena", metavar="HOST:PORT")
    with grpc.insecure_channel(parser.parse_args().arena) as channel:
        arena = services.ArenaServiceStub(channel)
        tournament = play(arena)
        for standing in tournament.standings:
            elo = standing.elo
            print(f"{standing.agent:8} {elo.value:+5.0f} Elo ({elo.low:+.0f} to {elo.high:+.0f})")
        matches = all_matches(arena, tournament.id)
        close = sum(abs(match.scores[0] - match.scores[1]) == 1 for match in matches)
        print(f"{close} of {len(matches)} matches were won by one round")


if __name__ == "__main__":
    try:
        main()
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
