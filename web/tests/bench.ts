// Times the page in Chromium, by its own clock, and prints rows for the table of `cargo bench`.

import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Tab, start } from "./browser";
import { Folder, inProject } from "./site";

const OPENINGS = 5;
const KEYS = 11;

/** Notes when the first verdict is on the page. */
const FIRST_VERDICT = `globalThis.opened = new Promise((done) => new MutationObserver(() => {
  if (document.querySelector(".test-list") && document.querySelector(".token-instruction")) done(performance.now());
}).observe(document, { childList: true, subtree: true }));`;

function row(work: string, times: number[]): void {
  const sorted = times.toSorted((one, other) => one - other).map((time) => `${time.toFixed(0)} ms`);
  console.log(`| ${work} | ${sorted[sorted.length >> 1] ?? ""} |  | ${sorted.at(-1) ?? ""} at worst |`);
}

/** From the last key of `act` until the text of what matches `selector` has changed. */
async function timed(tab: Tab, selector: string, act: () => Promise<void>): Promise<number> {
  await tab.page.evaluate((wanted) => {
    const text = (): string | undefined => document.querySelector(wanted)?.textContent;
    const [before, listening] = [text(), new AbortController()];
    let pressed = 0;
    addEventListener("keydown", (key) => (pressed = key.timeStamp), {
      capture: true,
      signal: listening.signal,
    });
    const lag = new Promise((done) => {
      const watcher = new MutationObserver(() => {
        if (text() === before) return;
        done(performance.now() - pressed);
        watcher.disconnect();
        listening.abort();
      });
      watcher.observe(document, { childList: true, subtree: true, characterData: true });
    });
    Object.assign(globalThis, { lag });
  }, selector);
  await act();
  return (await tab.page.evaluate("lag")) as number;
}

async function opening(address: string): Promise<number> {
  const browser = await start("chromium");
  const tab = await Tab.open(browser, address, { before: FIRST_VERDICT });
  const time = (await tab.page.evaluate("opened")) as number;
  await browser.close();
  return time;
}

const address = new Folder().pack();
const openings: number[] = [];
while (openings.length < OPENINGS) openings.push(await opening(`${address}#lab/lab9`));
console.log(
  `| The page of the built-in course | ${(statSync(fileURLToPath(address)).size / 1e6).toFixed(1)} MB |  |  |`,
);
row("Opening it in a new browser, to the first verdict", openings);

const browser = await start("chromium");
const tab = await Tab.open(browser, address);
const [errors, verdicts, steps]: [number[], number[], number[]] = [[], [], []];
for (const [lab, comment, slip] of [
  ["lab3", "//", "PUSH"],
  ["lab9", "#", "lw"],
  ["lab14", ";", "pop"],
  ["lab18", "#", "lw"],
] as const) {
  await tab.go(`lab/${lab}`);
  const solution = inProject(`solutions/${lab}.s`);
  const above = solution.split("\n").findIndex((line) => line.startsWith(`        ${slip} `));
  await tab.write(solution);
  await tab.press("Control+Home", ...Array<string>(above).fill("ArrowDown"));
  const type = (text: string) => () => tab.page.keyboard.type(text);
  while (errors.length < verdicts.length + KEYS) {
    await tab.settled();
    errors.push(await timed(tab, ".cm-lintRange-error", type("!")));
    await tab.press("Backspace");
    await tab.misses(".cm-lintRange-error");
  }
  while (verdicts.length < errors.length) {
    await tab.settled();
    verdicts.push(await timed(tab, ".test-list", type(comment)));
    await tab.press(...Array<string>(comment.length).fill("Backspace"));
  }
}
row("From a key to its error, in four labs", errors);
row("From a key to its verdict", verdicts);

await tab.go("lab/lab9");
const filler = Array.from({ length: 2000 }, (_, line) => `extra${String(line)}: addiu $t0, $t0, 1`);
await tab.write(["nop", inProject("solutions/lab9.s"), ".text", ...filler].join("\n"));
await tab.press("Control+Home");
const longErrors: number[] = [];
while (longErrors.length < KEYS) {
  await tab.settled();
  longErrors.push(await timed(tab, ".cm-lintRange-error", () => tab.page.keyboard.type("!")));
  await tab.press("Backspace");
  await tab.misses(".cm-lintRange-error");
}
row("From a key to its error, in 2,000 lines", longErrors);

await tab.go("play/riscv");
await tab.write(
  "main: li t0, 3000000\nnext: addi t0, t0, -1\nsw t0, -4(sp)\nbnez t0, next\nli a7, 10\necall",
);
await tab.click("Run");
await tab.sees(".notices", "has ended");
await tab.page.focus(".timeline input");
for (let round = 0; round < 9; round++) {
  for (const key of ["PageDown", "ArrowLeft", "ArrowLeft", "ArrowRight"]) {
    steps.push(await timed(tab, ".position", () => tab.press(key)));
  }
}
row("A step or a jump, in a run of 9 million instructions", steps);
await browser.close();
