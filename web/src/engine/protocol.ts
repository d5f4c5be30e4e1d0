// What the page asks of the engine, and what it answers. src/browser/desk.rs has the same types.

import type { Answer, Command, Cost, Line, Overview } from "#report/types.js";
import type { Call, Text } from "../course";

export type Setting = { lab: unknown } | { machine: { isa: string; dialect: string | null } };
export type Trial = "all" | { test: string } | { own: Call };

/** As in the Language Server Protocol: from 0, and in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  file: string;
  range: Range;
}

export interface Diagnostic extends Location {
  severity: "error" | "warning";
  message: string;
  help: string | null;
}

export interface Analysis {
  tokens: { range: Range; kind: string }[];
  diagnostics: Diagnostic[];
  symbols: { name: string; range: Range }[];
}

export interface Completions {
  range: Range;
  items: { label: string; kind: string; detail: string; doc: string }[];
}

export interface Hover {
  range: Range;
  title: string;
  doc: string;
  forms: { display: string; doc: string | null; pseudo: boolean }[];
  expansion: string[];
}

export interface Mark extends Line {
  kind: "first" | "suspect" | "problem" | "note";
  text: string;
}

export interface Verdict {
  /** The result as `--format json` gives it. */
  graded: unknown;
  passed: boolean;
  assembles: boolean;
  headline: string;
  score: string;
  most: string;
  tests: { name: string; passed: boolean; ran: boolean; remark: string; points: string }[];
  /** The test to step through first, if any ran. */
  telling: string | null;
  /** The report page's own markup, in which every text is escaped. */
  explanation: string;
  marks: Mark[];
  cost: { title: string; account: Cost } | null;
  /** Only after a search. */
  profile: { test: string; lines: Overview["lines"] } | null;
}

export interface Paused {
  overview: Overview;
  answer: Answer;
}

/** Where a playground's display lies. */
export interface Screen {
  /** An address, or a label. */
  base: string;
  width: number;
  height: number;
}

export interface Frame {
  /** Only if it has changed. */
  picture: string[] | null;
  output: string;
  status: string;
  /** When the next frame is due, unless the run is over. */
  milliseconds: number | null;
}

interface Source {
  files: Text[];
}

export interface Cursor extends Source {
  file: string;
  at: Position;
}

/** Each request's fields, and its reply. */
export interface Exchanges {
  open: [{ setting: Setting }, null];
  decode: [{ bytes: number[] }, string];
  analyse: [Source & { file: string }, Analysis];
  complete: [Cursor, Completions];
  hover: [Cursor, Hover | null];
  definition: [Cursor, Location | null];
  grade: [Source & { trial: Trial; search: boolean }, Verdict];
  /** With no trial, the whole program runs on typed input. */
  debug: [Source & { trial: Trial | null; screen: Screen | null; commands: Command[] }, Paused];
  obey: [{ commands: Command[] }, Paused];
  play: [Source & { screen: Screen | null }, null];
  advance: [{ keys: string }, Frame];
}

export type Reply = { value: unknown } | { refusal: string } | { crash: string };
