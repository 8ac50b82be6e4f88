// The parts of the contracts that the pages use, in protobuf's JSON form. A 64-bit number is a string.

interface Estimate { value: number; low: number; high: number }
interface Standing {
  agent: string; elo?: Estimate; lead?: Estimate; wins: string; losses: string; mean_think_time?: string;
  faults: { kind: string; count: string; first_match: string }[]; withdrawn: string;
}
interface Pairing { a: string; b: string; wins_a: number; wins_b: number; win_rate_a?: Estimate; stalled_by: string }
interface Comparison { verdict: string; test: { elo0: number; elo1: number } }
interface Tournament {
  id: string; state: string; stop_reason: string; create_time: string; rules: string; matches_per_pairing: number;
  seed?: string; entrants: { name: string; move_time?: string }[]; pairings: Pairing[]; standings: Standing[];
  comparison?: Comparison; is_distributed: boolean; workers: { is_live: boolean }[]; is_game: boolean;
  label: string; is_closed: boolean;
}

interface Rules { name: string; seats: number; target: number }
interface RoundEvent { seat: number; action: string; tile?: number; end?: number; on?: number }
interface Outcome { events: RoundEvent[]; ending: string; winner?: number; points: number }
interface Round extends Outcome { hands: { tiles: number[] }[]; stock: number[] }
interface SeenRound extends Outcome { hand: number[]; hand_sizes: number[]; stock_size: number }
interface Fault { seat: number; kind: string; detail: string }
interface Match { number: string; rules: Rules; seats: string[]; winner: number; scores: number[]; fault?: Fault; rounds: Round[] }
interface Game {
  id: string; rules: Rules; seats: string[]; seat: number; turn: number; rounds: SeenRound[]; scores: number[];
  observation?: { ends: number[]; move_tiles: number[]; move_ends: number[] };
  winner?: number; fault?: Fault; tournament_id: string; is_resigned: boolean;
}
interface GameSummary {
  id: string; create_time: string; person: string; opponent: string; rules: string; person_score: number;
  opponent_score: number; state: string;
}

interface Hole { row: number; column: number }
interface Jump { from: Hole; to: Hole }
interface Problem { rows: { cells: number[] }[]; lattice: string; finish?: Hole }
interface NamedBoard { name: string; problem: Problem }
interface Proof { kind: string; explanation: string; pagodas: { rows: { weights: number[] }[]; start_weight: number; finishes: Hole[] }[] }
interface Solution {
  status: string; jumps: Jump[]; pegs_left: number; proof?: Proof;
  statistics: { nodes: string; depth: number; elapsed: string; memory_bytes: string };
}
interface Hint { winning: Jump[]; losing: Jump[]; unknown: Jump[]; proof?: Proof }

interface ArenaAnswers {
  ListAgents: { agents: { name: string; summary: string }[]; allows_addresses: boolean };
  ListTournaments: { tournaments: Tournament[]; next_page_token: string; damaged_ids: string[] };
  GetTournament: { tournament: Tournament };
  CreateTournament: { tournament: Tournament };
  CancelTournament: { tournament: Tournament };
  ResumeTournament: { tournament: Tournament };
  ListMatches: { matches: Match[]; next_page_token: string; damaged_numbers: string[] };
  GetMatch: { match: Match };
  CreateGame: { game: Game };
  GetGame: { game: Game };
  PlayMove: { game: Game };
  ResignGame: { game: Game };
  ListGames: { games: GameSummary[]; next_page_token: string };
}
interface SolverAnswers { ListBoards: { boards: NamedBoard[] }; Solve: Solution; Hint: Hint }
