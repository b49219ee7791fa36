// What the server sends and takes.

type Side = "attackers" | "defenders";
type Piece = "attacker" | "defender" | "king";
type Mode = "play" | "explore" | "setup";

interface Variant {
  id: string;
  name: string;
  size: number;
  king: string;
  goal: "corner" | "exit";
  squares: Record<string, string>;
  how_to_play: [string, string[]][];
}

interface RunInfo {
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
  run: RunInfo | null;
}

interface Game {
  variant: string;
  start: { position: string; side: Side } | null;
  moves: string[];
  run_game?: number;
}

interface View {
  position: string;
  side_to_move: Side;
  pieces: Record<string, Piece>;
  legal: { from: string; to: string; is_lost: boolean }[];
  last: { from: string; to: string; captured: Record<string, Piece>; text: string } | null;
  open_goals: string[];
  ending: { winner: Side | "draw"; text: string } | null;
}

interface Analysis {
  depth: number;
  lines: { moves: string[]; defender_score: number }[];
  book: { move: string; text: string }[];
  proof: { winner: Side; plies: number; line: string[] } | null;
}

interface RunGame {
  index: number;
  number: number;
  players: string;
  winner: string;
  reason: string | null;
  plies: number;
}

interface RunPage {
  games: RunGame[];
  total: number;
  pages: number;
}

interface Answers {
  view: View;
  move: string;
  analysis: Analysis;
  graph: (number | null)[];
  rules: string;
  otg: { text: string; warnings: string[] };
}

// What the device keeps.

interface OwnGame {
  game: Game;
  side: Side;
  isStarted: boolean;
  isCounted: boolean;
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
}
