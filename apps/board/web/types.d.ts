// What the server sends and takes.

type Side = "attackers" | "defenders";
type SpecialMan = `${"attacker" | "defender"} ${"commander" | "knight" | "mercenary" | "guard"}`;
type Piece = "attacker" | "defender" | "king" | SpecialMan;
type Mode = "play" | "explore" | "setup" | "puzzles";
type Judgement = "inaccuracy" | "mistake" | "blunder";

interface Variant {
  id: string;
  name: string;
  size: number;
  king: string;
  goal: "corner" | "exit";
  squares: Record<string, string>;
  special_men: SpecialMan[];
  has_berserk_moves: boolean;
  how_to_play: [string, string[]][];
}

interface Archive {
  id: string;
  name: string;
  variant: string;
  winners: string[];
  reasons: string[];
}

interface Level {
  name: string;
  sight: string;
}

interface Offer {
  variants: Variant[];
  first_variant: string;
  is_chosen: boolean;
  levels: Level[];
  run: Archive | null;
  max_file_bytes: number;
}

interface Game {
  variant: string;
  start: { position: string; side: Side } | null;
  moves: string[];
  goes_on?: boolean;
  archive?: string;
  run_game?: number;
}

interface View {
  position: string;
  side_to_move: Side;
  pieces: Record<string, Piece>;
  berserker: string | null;
  legal: { from: string; to: string; is_lost: boolean }[];
  last: { from: string; to: string; captured: Record<string, Piece>; text: string } | null;
  open_goals: string[];
  ending: { winner: Side | "draw"; text: string } | null;
}

interface Analysis {
  depth: number;
  lines: { moves: string[]; defender_score: number }[];
  openings: { source: string | null; moves: OpeningMove[] };
  proof: { winner: Side; plies: number; line: string[] } | null;
}

interface OpeningMove {
  move: string;
  games: number;
  defender_score: number | null;
  ci_low: number | null;
  ci_high: number | null;
  value: number | null;
  proved_winner: Side | null;
}

interface Puzzle {
  position: string;
  side_to_move: Side;
  winning_moves: string[];
  plies: number;
}

interface PuzzleSet {
  puzzles: Puzzle[];
  /** The one that was last on the board. */
  index: number;
}

interface MoveReview {
  mover: Side;
  score: number;
  best_score: number;
  judgement: Judgement | null;
  comment: string | null;
  missed_win: number | null;
  best_line: string[];
  puzzle: Puzzle | null;
}

interface Opened {
  variant: Variant;
  archive?: Archive;
  puzzles?: Puzzle[];
  warnings: string[];
}

/** A game to explore. `result` says how it ended, where its last position does not. */
interface Explored {
  game: Game;
  title: string;
  result?: string | null;
  opening_plies?: number;
  /** Where Explore was when it was left. */
  left?: { main: Line; line: Line; ply: number };
}

interface Line {
  moves: string[];
  reviews: MoveReview[];
}

interface ListedGame {
  index: number;
  number: number;
  players: string | null;
  outcome: string;
  plies: number;
}

interface GameList {
  games: ListedGame[];
  first: number;
  total: number;
}

interface Answers {
  view: View;
  move: string;
  analysis: Analysis;
  review: MoveReview[];
  puzzle: { line: string[] | null; is_settled: boolean };
  rules: string;
  otg: { text: string; warnings: string[] };
}

// What the device keeps.

interface OwnGame {
  game: Game;
  side: Side;
  isStarted: boolean;
  isCounted: boolean;
  /** The games that it replaced, the latest last. */
  earlier?: OwnGame[];
}

interface Tally {
  won: number;
  lost: number;
  drawn: number;
}

interface Kept {
  variant?: string;
  level?: number;
  games: Record<string, OwnGame>;
  records: Record<string, Tally>;
  setups: Record<string, Game["start"]>;
}

interface Place {
  first_variant: string;
  variant: string;
  mode: Mode;
}
