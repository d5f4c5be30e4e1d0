// The page grades as the command line does, and holds no more than the students' copy.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { until } from "./browser";
import { Folder, GRADE, ROOT, inProject } from "./site";
import { inEachBrowser } from "./suite";

interface Graded {
  tests: { name: string; passed: boolean; problems: { message: string }[] }[];
}

const folder = new Folder();
const address = folder.pack();
const labs = readdirSync(join(ROOT, "labs")).map((name) => name.replace(".toml", ""));
folder.run(["package", ...labs, "--for", "students", "--out", "home"]);

/** Keeps each lab's last result, since a worker may still answer for the lab that was left. */
const SPY = `globalThis.graded = {};
Worker = class extends Worker {
  constructor(...all) {
    super(...all);
    this.addEventListener("message", ({ data }) => data.value?.graded && (graded[data.value.graded.lab] = data.value.graded));
  }
};`;

/** The solution, less an instruction from its middle. */
function spoilt(solution: string): string {
  const lines = solution.split("\n");
  const instructions = lines.flatMap((line, index) => (/^\s+[a-z]+\s/i.test(line) ? [index] : []));
  return lines.toSpliced(instructions[instructions.length >> 1] ?? 0, 1).join("\n");
}

test("the practice course is under 5 MB, and neither it nor its engine holds a solution", () => {
  const page = readFileSync(fileURLToPath(address));
  assert.ok(page.length < 5_000_000, `${page.length} bytes`);
  const packed = /<script id="engine"[^>]*>([^<]*)/.exec(page.toString())?.[1] ?? "";
  const [engine, binary] = [gunzipSync(Buffer.from(packed, "base64")), readFileSync(GRADE)];
  assert.ok(WebAssembly.validate(engine));
  const copies = labs.map((lab) => readFileSync(join(folder.path, `home/labs/${lab}.toml`), "utf8")).join("");
  const ownLines = (path: string): string[] =>
    inProject(path)
      .split("\n")
      .filter((line) => line.length > 30 && !copies.includes(line.trim()));
  const secrets = labs.flatMap((lab) => [...ownLines(`solutions/${lab}.s`), ...ownLines(`labs/${lab}.toml`)]);
  // The binary has them all, which shows that the search can find them.
  assert.ok(secrets.length > 100 && secrets.every((line) => binary.includes(line)));
  const isHeld = (line: string): boolean =>
    engine.includes(line) || page.includes(JSON.stringify(line).slice(1, -1));
  assert.deepEqual(secrets.filter(isHeld), []);
});

let homes = 0;

inEachBrowser(({ open }) => {
  test("each built-in lab gives the command line's result, for its starter, a slip and its solution", async () => {
    const tab = await open(address, { before: SPY });
    const home = `home-${++homes}`;
    folder.run(["package", ...labs, "--for", "students", "--out", home]);
    let failures = 0;
    for (const lab of labs) {
      await tab.go(`lab/${lab}`);
      const [file = ""] = await tab.texts(".file");
      const solution = inProject(`solutions/${lab}.s`);
      for (const source of [null, spoilt(solution), solution]) {
        if (source !== null) {
          folder.write(`${home}/${file}`, source);
          await tab.write(source);
        }

        const expected = JSON.parse(folder.run([lab, "--format", "json"], { within: home }).stdout) as Graded;
        const latest = async (): Promise<unknown> =>
          JSON.parse((await tab.page.evaluate(`JSON.stringify(graded.${lab} ?? null)`)) as string);
        await until(latest, () => `${lab} was never graded`);
        await tab.settled();
        assert.deepEqual(await latest(), expected, lab);
        const failed = expected.tests.filter((it) => !it.passed);
        assert.deepEqual(
          await tab.texts('.test-list li:has([aria-label="Passed:"]) .test-name'),
          expected.tests.filter((it) => it.passed).map((it) => it.name),
        );
        if (failed[0])
          await tab.sees(".explanation .card", failed[0].problems[0]?.message.replaceAll("`", ""));
        if (source === solution) assert.deepEqual(failed, [], lab);
        failures += Number(failed.length > 0);
      }
    }
    assert.ok(failures > 1.5 * labs.length);
    await tab.go("");
    await tab.sees(".tally", `${labs.length} of ${labs.length} done`);
  });

  test("each playground's example costs what `grade run` says", async () => {
    const tab = await open(address);
    for (const isa of await tab.texts(".machine")) {
      await tab.go(`play/${isa}`);
      folder.write("main.s", await tab.code());
      await tab.click("Run");
      if (isa === "mips") {
        await tab.sees(".input");
        await tab.page.type(".input input", "10\n");
      }
      // The program has ended, or its `main` has returned.
      await tab.sees(".notices", "has ");
      const { stdout, stderr } = folder.run(["run", "main.s", "--isa", isa, "--stats"], { input: "10\n" });
      await tab.sees(".so-far h3", ` ${/total +([\d,]+)/.exec(stderr)?.[1] ?? "no total"} cycles`);
      const lastWord = /\S+\s*$/.exec(stdout)?.[0].trim();
      await (lastWord ? tab.sees(".output-pane", lastWord) : tab.sees(".memory-pane", "55"));
    }
  });

  test("the page asks for nothing", async () => {
    const tab = await open(address, {
      before: `addEventListener("securitypolicyviolation", (it) => reportError(it.blockedURI));`,
    });
    const asked: string[] = [];
    tab.page.on("request", (request) => asked.push(request.url()));
    await tab.page.reload();
    await tab.go("lab/lab8");
    await tab.settled();
    await tab.click("Debug");
    await tab.sees(".registers-pane td");
    assert.deepEqual(
      asked.filter((url) => url !== address && !/^(data|blob):/.test(url)),
      [],
    );
  });
});
