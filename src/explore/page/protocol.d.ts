// What the server answers. The Rust types of src/explore/ and src/plot/atlas.rs explain the fields.

export type Pair = [number, number];
export type Axis = 0 | 1;
export interface Span { low: number; high: number }
export type Spans = [Span, Span];
export interface Region { panel: number; spans: Spans | null }
export interface Spot { setting: number; at: string }
export interface CommandLine { text: string; downloads: string[] }
export interface Progress { doing: string; share: number | null }
export type Part = "game" | "setting" | "rule" | "request";

export interface Line {
  progress?: Progress;
  bytes?: string;
  result?: unknown;
  problem?: { part: Part; message: string; line: number | null };
}

export interface Listed {
  key: string;
  name: string;
  title: string;
  group: string;
  text: string;
  rule: string | null;
}

export interface Preset { name: string; caption: string | null; options: Record<string, string> }

export interface Game {
  title: string;
  about: string;
  board: string | null;
  upto: string | null;
  params: [string, string][];
  turn: string;
  shows: string[];
  names: string[];
  hint: string;
  presets: Preset[];
}

export interface Ruler { name: string; whole: Span; merged: number; tile: number; ticks: [number, string][] }

export interface Explained {
  meaning: string;
  symbol: "tile" | "bar" | "chip" | "line" | "none";
  colours: string[];
  labels: string[];
}

export interface Drawing {
  titles: [string, string];
  captions: string[];
  region: Region;
  upwards: boolean;
  legend: Explained[];
  axes: [Ruler, Ruler] | null;
  pointers: { place: Pair; selected: boolean }[];
  picture: string;
  formulas: [string, string];
  command: CommandLine;
}

export interface Opening { spot: Spot; words: string; colour: string; count: number }
export interface Worth { outcome: string; words: string }
export interface Piece { name: string; owner: string | null; part: number; columns: Pair; cell: Pair | null }
export interface Diagram { origin: number; size: Pair; walls: Pair[]; chips: Piece[] }
export interface Move { words: string; value: Worth; best: boolean; steps: [Pair, Pair][] }
export interface Edit { part?: number; values?: [number, string][]; switch_turn?: boolean }

export interface Position {
  start: Spot;
  note: string | null;
  spot: Spot | null;
  setting: string | null;
  params: string[];
  turn: string;
  value: Worth;
  parts: { name: string; items: [number, string][] }[][];
  board: Diagram | null;
  moves: Move[];
  more_moves: number;
  played: [string, string][];
  points: [string, string] | null;
  ending: string | null;
  claim: string | null;
}

export interface Objection { words: string; spot: Spot; board: string | null; set: string | null }

export interface Finding {
  verdict: string;
  words: string;
  counterexample: Objection | null;
  rule: string | null;
  command: CommandLine;
}

export interface Answers {
  start: { games: Listed[]; view: Record<string, string | null> };
  game: Game;
  map: Drawing;
  tile: { place: [string, string]; parts: [string, string][] };
  examples: { examples: Opening[]; more: number };
  position: Position;
  check: Finding;
  prove: Finding;
  discover: Finding;
  download: object;
}
