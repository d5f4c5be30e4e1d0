// The JSON of a debugging session, as `report/step/protocol.rs` writes and reads it.

/** @typedef {{file: string, line: number}} Line */
/** @typedef {"plain" | "read" | "written"} Mark */
/** @typedef {"hex" | "decimal" | "text"} Format */

/**
 * @typedef {{do: "look" | "problem" | "close_window" | "end_input"}
 *   | {do: "go", stride: "into" | "over" | "out" | "run", direction: "forwards" | "backwards"}
 *   | {do: "seek", step: number}
 *   | {do: "breakpoints", lines: Line[]}
 *   | {do: "watch" | "unwatch" | "who_wrote", target: string}
 *   | {do: "window", at: string, format: Format, rows: number, columns: number}
 *   | {do: "input", text: string}} Command
 */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} value
 * @property {string} note
 * @property {Mark} mark
 * @property {boolean} is_heading
 * @property {?string} target
 * @property {boolean} is_watched
 */

/** @typedef {{tone: "problem" | "note" | "info", title: string, text: string}} Notice */
/** @typedef {{key: string, name: string, count: string, cycles: string, share: number}} Part */
/** @typedef {{total: string, parts: Part[]}} Cost */
/** @typedef {{text: string, mark: Mark, target: ?string}} WindowCell */
/** @typedef {{address: string, label: string, cells: WindowCell[]}} WindowRow */
/** @typedef {{at: string, format: Format, earlier: string, later: string, rows: WindowRow[]}} Window */
/** @typedef {"plain" | "accent" | "good" | "caution" | "bad"} Shade */
/** @typedef {{name: string, cells: [string, Shade][], note: string, is_current: boolean}} PanelRow */
/** @typedef {{title: string, hint: string, heads: string[], rows: PanelRow[], height: number, picture?: string[]}} Panel */

/**
 * @typedef {object} Answer
 * @property {number} step
 * @property {number} last_step
 * @property {string} position
 * @property {?Line} line
 * @property {"paused" | "waiting" | "ended"} state
 * @property {Row[]} registers
 * @property {Row[]} stack
 * @property {Row[]} memory
 * @property {?Window} window
 * @property {Panel[]} panels
 * @property {string} output
 * @property {Cost} cost
 * @property {string} status
 * @property {Notice[]} notices
 * @property {Line[]} breakpoints
 * @property {{target: string, name: string}[]} watches
 */

/**
 * @typedef {object} Overview
 * @property {string} title
 * @property {number} last_step
 * @property {?number} problem_step
 * @property {?Line} suspect
 * @property {boolean} takes_input
 * @property {boolean} has_output
 * @property {Cost} cost
 * @property {(Line & {cycles: string, heat: number})[]} lines
 * @property {string[]} labels
 */

export {};
