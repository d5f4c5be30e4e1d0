// Draws the parts of an answer. A student's text only ever goes into a text node.
/** @import { Cost, Notice, Panel, PanelRow, Row, Window } from "./types.js" */
/** @typedef {{whoWrote(target: string): void, watch(target: string, on: boolean): void}} RowActions */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {string} label It tells the button from the others, across redrawing too.
 * @param {() => void} act
 */
function button(text, label, act) {
  const made = element("button", "quiet", text);
  made.type = "button";
  made.title = made.ariaLabel = label;
  made.tabIndex = -1;
  made.addEventListener("click", act);
  return made;
}

/**
 * A pane is one stop for Tab, however many buttons it holds: Enter goes in, the arrows move
 * among them, and Escape comes out.
 * @param {HTMLElement} body
 * @param {KeyboardEvent} event
 */
function moveAmongButtons(body, event) {
  const all = [...body.querySelectorAll("button")];
  const at = all.findIndex((one) => one === event.target);
  const across = all[at]?.closest("tr")?.querySelectorAll("button").length ?? 0;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  let next;
  if (at < 0) next = event.key === "Enter" ? all[0] : undefined;
  else if (event.key === "Escape") next = body;
  else if (by) next = all[at + by] ?? all[at];
  if (!next) return;
  event.preventDefault();
  event.stopPropagation();
  next.focus();
}

/**
 * Replaces what a pane holds. The focus stays on the same button or, if that is gone, in the pane.
 * @param {HTMLElement} body
 * @param {HTMLElement} content
 */
function refill(body, content) {
  const focused = body.querySelector("button:focus");
  body.replaceChildren(content);
  const buttons = [...content.querySelectorAll("button")];
  body.ariaDescription = buttons.length ? "Press Enter, then the arrow keys, to choose a value" : null;
  if (focused) (buttons.find((one) => one.ariaLabel === focused.ariaLabel) ?? body).focus();
  else keepInView(body, content.querySelector(".written") ?? content.querySelector(".read"));
}

/** @param {string} title @param {string} [hint] */
export function pane(title, hint = "") {
  const body = element("div", "rows");
  body.tabIndex = 0;
  body.role = "group";
  body.ariaLabel = title;
  body.addEventListener("keydown", (event) => moveAmongButtons(body, event));
  const heading = element("h3", "", element("span", "eyebrow", title), " ", element("span", "dim", hint));
  return { root: element("section", "pane", heading, body), body };
}

/** Scrolls a pane, and never the page around it. @param {Element} scroller @param {?Element} [child] */
export function keepInView(scroller, child) {
  if (!child) return;
  const [outer, inner] = [scroller.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.top + scroller.clientHeight) {
    scroller.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

/** What stands between backticks becomes code. @param {string} text */
export function prose(text) {
  const fragment = document.createDocumentFragment();
  const pieces = text.split(/`([^`]*)`/);
  fragment.append(...pieces.map((piece, index) => (index % 2 ? element("code", "", piece) : piece)));
  return fragment;
}

/** @param {Row} row @param {RowActions} [actions] */
function drawRow({ name, value, note, mark, is_heading, target, is_watched }, actions) {
  if (is_heading) {
    const cell = element("td", "", element("b", "", name), name && " ", note);
    cell.colSpan = actions ? 4 : 3;
    return element("tr", "heading", cell);
  }
  const head = element("th", "", name);
  head.scope = "row";
  const row = element("tr", mark, head, element("td", "value", value), element("td", "note", note));
  row.classList.toggle("watched", is_watched);
  if (actions) {
    const cell = row.appendChild(element("td", "actions"));
    if (!target) return row;
    const watch = button("watch", `Watch ${name}`, () => actions.watch(target, !is_watched));
    watch.ariaPressed = String(is_watched);
    cell.append(button("who?", `Who wrote ${name}?`, () => actions.whoWrote(target)), watch);
  }
  return row;
}

/**
 * The registers, the stack or memory.
 * @param {HTMLElement} body
 * @param {Row[]} rows
 * @param {{empty?: string, actions?: RowActions}} [options]
 */
export function drawRows(body, rows, { empty = "Nothing here", actions } = {}) {
  const table = () => element("table", "values", ...rows.map((row) => drawRow(row, actions)));
  refill(body, rows.length ? table() : element("p", "empty", empty));
}

/** @param {HTMLElement} body @param {Window} memory @param {{pick?(target: string): void}} [options] */
export function drawWindow(body, memory, { pick } = {}) {
  const table = element("table", "window");
  for (const { address, label, cells } of memory.rows) {
    const head = element("th", "", address);
    head.scope = "row";
    const drawn = cells.map(({ text, mark, target }, index) => {
      if (!target) return element("td", "absent", text);
      if (!pick) return element("td", mark, text);
      const cell = button(text, `${text}, cell ${index + 1} from ${address}`, () => pick(target));
      return element("td", mark, cell);
    });
    table.append(element("tr", "", head, ...drawn, element("td", "note", label)));
  }
  refill(body, table);
}

/** @param {PanelRow} row */
function drawPanelRow({ name, cells, note, is_current }) {
  const head = element("th", "", name);
  head.scope = "row";
  const drawn = cells.map(([text, shade]) => element("td", `shade-${shade}`, text));
  return element("tr", is_current ? "current" : "", head, ...drawn, element("td", "note", note));
}

/** @param {HTMLElement} body @param {Panel} panel */
function drawGrid(body, { heads, rows }) {
  const table = element("table", "grid", ...rows.map(drawPanelRow));
  const columns = heads.map((head) => Object.assign(element("th", "", head), { scope: "col" }));
  if (heads.length) table.prepend(element("tr", "", element("td", ""), ...columns));
  body.replaceChildren(table);
  keepInView(body, table.querySelector(".current"));
}

/**
 * @param {HTMLElement} body
 * @param {string[]} rows Each holds stretches of one colour, such as `ff0000*3 000000`.
 */
export function drawPicture(body, rows) {
  const stretches = rows.map((row) => row.split(" ").map((word) => word.split("*")));
  const width = stretches[0].reduce((sum, [, count = "1"]) => sum + Number(count), 0);
  const image = new ImageData(width, rows.length);
  const pixels = new DataView(image.data.buffer);
  let at = 0;
  for (const [colour, count = "1"] of stretches.flat()) {
    const opaque = parseInt(`${colour}ff`, 16);
    for (const end = at + 4 * Number(count); at < end; at += 4) pixels.setUint32(at, opaque);
  }
  const canvas = body.querySelector("canvas") ?? element("canvas", "picture");
  Object.assign(canvas, { width, height: rows.length, role: "img", ariaLabel: "What the display shows" });
  canvas.style.setProperty("--shape", String(width / rows.length));
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  if (!canvas.parentNode) body.replaceChildren(canvas);
}

/**
 * A pane for each, which stays from step to step, and so keeps the focus.
 * @param {HTMLElement} place
 * @param {Panel[]} panels
 */
export function drawPanels(place, panels) {
  place.classList.add("panels");
  place.hidden = !panels.length;
  if (place.children.length !== panels.length) place.replaceChildren(...panels.map(({ title }) => pane(title).root));
  panels.forEach((panel, index) => {
    const [heading, body] = /** @type {HTMLElement[]} */ ([...place.children[index].children]);
    heading.children[0].textContent = body.ariaLabel = panel.title;
    heading.children[1].textContent = panel.hint;
    body.style.setProperty("--rows", String(panel.height + Math.sign(panel.heads.length)));
    if (panel.picture) drawPicture(body, panel.picture);
    else drawGrid(body, panel);
  });
}

/** @param {HTMLElement} body @param {string} text */
export function drawOutput(body, text) {
  if (text && body.textContent === text) return;
  body.replaceChildren(text ? element("pre", "", text) : element("p", "empty", "Nothing printed yet"));
  body.scrollTop = body.scrollHeight;
}

/** A bar, and under it each part's cycles and share. @param {HTMLElement} place @param {Cost} cost */
export function drawCost(place, { parts }) {
  const [bar, legend] = [element("div", "bar"), element("ul", "legend")];
  for (const { key, name, cycles, share } of parts.filter((part) => part.cycles !== "0")) {
    bar.appendChild(element("span", `cost-${key}`)).style.flexGrow = String(share);
    const figures = [element("b", "", `${share.toFixed(1)}%`), " ", element("span", "dim", `(${cycles})`)];
    legend.append(element("li", "", element("i", `swatch cost-${key}`), `${name} `, ...figures));
  }
  place.classList.add("cost");
  place.replaceChildren(bar, legend);
}

/** @param {HTMLElement} place @param {{status: string, notices: Notice[]}} answer */
export function drawStatus(place, { status, notices }) {
  const told = notices.map(({ tone, title, text }) => {
    const lead = title && element("b", "", `${title}: `);
    return element("p", `notice ${tone}`, lead, prose(text));
  });
  place.classList.add("notices");
  place.replaceChildren(element("p", "last-line", status), ...told);
}
