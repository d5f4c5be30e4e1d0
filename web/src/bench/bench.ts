// Everything that is alive while a lab or a playground is open.

import { type Signal, computed, signal } from "@preact/signals";
import type { Line } from "#report/types.js";
import type { Space } from "../course";
import { Editors } from "../editor/editors";
import type { Screen, Setting, Trial } from "../engine/protocol";
import * as store from "../work/store";
import { Work } from "../work/work";
import { Debugging, type Opening } from "./debugging";
import { Testing } from "./testing";

export type View = "task" | "code" | "tests" | "debug";

export function settingOf(space: Space, dialect = ""): Setting {
  if (space.lab) return { lab: space.lab.copy };
  return { machine: { isa: space.isa, dialect: space.dialects.includes(dialect) ? dialect : null } };
}

function savedScreen(key: store.Key): Screen | null {
  const [, width, height, base] = /^(\d+) (\d+) (.+)$/.exec(store.read(key) ?? "") ?? [];
  return base ? { base, width: Number(width), height: Number(height) } : null;
}

export class Bench {
  readonly work: Work;
  readonly editors: Editors;
  /** A playground has none. */
  readonly testing: Testing | null;
  readonly debugging: Debugging;
  /** The part that was last asked for. A wide screen shows others beside it. */
  readonly view: Signal<View>;
  /** A playground has no other panel than the debugger. */
  readonly isDebugging = computed(() => this.view.value === "debug" || !this.space.lab);
  /** A playground's display. A lab has its own, or none. */
  readonly screen = signal<Screen | null>(null);
  private readonly unwatch: () => void;

  constructor(
    readonly space: Space,
    readonly dialect: string,
  ) {
    const setting = settingOf(space, dialect);
    this.work = new Work(space);
    if (!space.lab) this.screen.value = savedScreen(this.screenKey());
    this.view = signal(space.lab && !this.work.isBegun ? "task" : "code");
    this.editors = new Editors(this.work, setting);
    this.testing = space.lab && new Testing(this.work.files, setting);
    this.debugging = new Debugging(
      this.work.files,
      this.editors.breakpoints,
      this.screen,
      this.isDebugging,
      setting,
    );
    this.unwatch = store.watch(() => this.work.refresh());
  }

  /** With no trial, it is the whole program, on typed input. */
  debug(trial: Trial | null, opening: Opening): void {
    this.view.value = "debug";
    this.debugging.start(trial, opening);
  }

  connect(screen: Screen | null): void {
    this.screen.value = screen;
    store.write(this.screenKey(), screen && `${screen.width} ${screen.height} ${screen.base}`);
    if (this.debugging.subject.peek()) this.debug(null, "run");
  }

  private screenKey(): store.Key {
    return ["", this.space.isa, "choice", "display"];
  }

  /** Opens the debugger where it was, or else on the most telling test. */
  showDebugger(): void {
    const test = this.testing?.verdict.peek()?.telling ?? this.space.lab?.tests[0];
    if (test !== undefined && !this.debugging.subject.peek()) this.debug({ test }, "start");
    else this.view.value = "debug";
  }

  showLine({ file, line }: Line): void {
    if (this.view.peek() !== "debug") this.view.value = "code";
    this.editors.goTo(file, { line: line - 1, character: null });
  }

  close(): void {
    this.unwatch();
    this.editors.close();
    this.testing?.close();
    this.debugging.close();
  }
}
