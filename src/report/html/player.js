// Plays the recorded steps of the report's page.
import { drawCost, drawOutput, drawPanels, drawRows, drawStatus, keepInView, pane } from "./panes.js";
/** @import { Cost, Mark, Panel, Row } from "./types.js" */

/**
 * Rows, lists of rows and texts recur, so a step names each by its place in the pool.
 * @typedef {[step: number, position: string, line: ?number, registers: number, stack: number,
 *   memory: number, output: number, status: number, notices: number, panels: number]} Step
 * @typedef {object} Reel
 * @property {Step[]} steps
 * @property {number[]} gaps The steps after which some are left out.
 * @property {[suspect: ?number, problem: ?number]} leads
 * @property {[line: number, cycles: string, heat: number][]} heat
 * @property {Cost} cost
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{pool: any[], reels: Reel[]}} */
const { pool, reels } = JSON.parse(byId("film").textContent ?? "");
const lines = [...byId("source").querySelectorAll(".line")];
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const chooser = /** @type {?HTMLSelectElement} */ (document.getElementById("test"));
const lists = /** @type {const} */ ([
  ["registers", 3, pane("Registers")],
  ["stack", 4, pane("Stack", "newest first")],
  ["memory", 5, pane("Memory")],
]);
const output = pane("Output");
let reel = reels[0];

/** @param {number} list @returns {Row[]} */
function rowsOf(list) {
  return pool[list].map((/** @type {number} */ row) => {
    /** @type {[string, string, string, Mark, boolean]} */
    const [name, value, note, mark, is_heading] = pool[row];
    return { name, value, note, mark, is_heading, target: null, is_watched: false };
  });
}

/** @param {number} list */
const pooled = (list) => pool[list].map((/** @type {number} */ row) => pool[row]);

/** @param {number} list @returns {Panel[]} */
function panelsOf(list) {
  return pool[list].map((/** @type {{rows: number, picture?: number}} */ panel) => ({
    ...panel,
    rows: pooled(panel.rows),
    picture: panel.picture === undefined ? undefined : pooled(panel.picture),
  }));
}

/** @param {number} wanted */
function show(wanted) {
  slider.value = String(wanted);
  const step = reel.steps[slider.valueAsNumber];
  const [, position, line, , , , printed, status, notices, panels] = step;
  byId("position").textContent = slider.ariaValueText = position;
  drawStatus(byId("status"), { status: pool[status], notices: pool[notices] });
  lines.forEach((row, index) => row.classList.toggle("next", index === line));
  keepInView(byId("source"), byId("source").querySelector(".next"));
  for (const [, place, { body }] of lists) drawRows(body, rowsOf(step[place]));
  drawOutput(output.body, pool[printed]);
  drawPanels(byId("panels"), panelsOf(panels));
}

/** Each pane gets the height that it needs at its fullest, so that nothing moves between steps. */
function fitPanes() {
  for (const [name, place, { root, body }] of lists) {
    const most = Math.max(...reel.steps.map((step) => pool[step[place]].length));
    // A stack always has the heading of its first frame.
    root.hidden = most <= Number(name === "stack");
    body.style.setProperty("--rows", String(most));
  }
  const most = Math.max(...reel.steps.map((step) => pool[step[6]].split("\n").length));
  output.root.hidden = reel.steps.every((step) => !pool[step[6]]);
  output.body.style.setProperty("--rows", String(most));
}

/** @param {number} index */
function choose(index) {
  reel = reels[index];
  slider.max = String(reel.steps.length - 1);
  for (const part of document.querySelectorAll("[data-reel]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-reel") !== String(index));
  }
  const heats = new Map(reel.heat.map(([line, ...rest]) => [line, rest]));
  lines.forEach((row, line) => {
    const [cell, [cycles, heat]] = [/** @type {HTMLElement} */ (row.firstChild), heats.get(line) ?? ["", 0]];
    cell.textContent = cycles;
    cell.style.setProperty("--heat", `${heat}%`);
  });
  const marks = reel.gaps.map((gap) => {
    const mark = document.createElement("i");
    mark.style.left = `${(100 * (gap + 0.5)) / (reel.steps.length - 1)}%`;
    return mark;
  });
  byId("gaps").replaceChildren(...marks);
  [byId("suspect").hidden, byId("problem").hidden] = reel.leads.map((lead) => lead === null);
  drawCost(byId("spent"), reel.cost);
  fitPanes();
  show(0);
}

/** Whether an element has a use of its own for the left and right keys. @param {?EventTarget} target */
const takesArrows = (target) =>
  target instanceof HTMLElement &&
  (target.matches("input, select") || (target.tabIndex >= 0 && target.scrollWidth > target.clientWidth));

/** @param {number} by */
const move = (by) => show(slider.valueAsNumber + by);
for (const [id, , { root, body }] of [...lists, /** @type {const} */ (["output", 6, output])]) {
  body.id = id;
  byId("values").append(root);
}
slider.addEventListener("input", () => move(0));
chooser?.addEventListener("change", () => choose(chooser.selectedIndex));
byId("back").addEventListener("click", () => move(-1));
byId("forward").addEventListener("click", () => move(1));
byId("suspect").addEventListener("click", () => show(reel.leads[0] ?? 0));
byId("problem").addEventListener("click", () => show(reel.leads[1] ?? 0));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (by && !isModified && !takesArrows(event.target)) {
    event.preventDefault();
    move(by);
  }
});
choose(0);
