// One run in the debugger. After an edit it is made again, and returns to the same step.

import { type ReadonlySignal, batch, effect, signal, untracked } from "@preact/signals";
import type { Command, Format, Line } from "#report/types.js";
import type { Text } from "../course";
import { Channel, Stopped } from "../engine/channel";
import type { Paused, Screen, Setting, Trial } from "../engine/protocol";
import { wordsOf } from "../notice";

export type Opening = "start" | "problem" | "run";

export function windowAt(at: string, format: Format): Command {
  return { do: "window", at, format, rows: 8, columns: matchMedia("(width < 30rem)").matches ? 2 : 4 };
}

const OPENINGS: Record<Opening, Command> = {
  start: { do: "look" },
  problem: { do: "problem" },
  run: { do: "go", stride: "run", direction: "forwards" },
};

const TO_THE_END: Command = { do: "seek", step: Number.MAX_SAFE_INTEGER };

/** The run is made again once the typing has paused this long. */
const PAUSE_MS = 300;

export class Debugging {
  /** What is being run. With no trial, it is the whole program, on typed input. */
  readonly subject = signal<{ trial: Trial | null } | null>(null);
  readonly paused = signal<(Paused & { files: Text[]; isMove: boolean }) | null>(null);
  readonly trouble = signal<string | null>(null);
  readonly isBusy = signal(false);

  private readonly channel: Channel;
  private queue: Command[] = [];
  /** The files of the run that the worker holds. */
  private loaded: Text[] | null = null;
  /** Those of the newest run, which may have failed or be under way. */
  private attempted: Text[] | null = null;
  /** The input so far, to give again after an edit. */
  private typed: Command[] = [];
  private readonly dispose: () => void;

  constructor(
    private readonly files: ReadonlySignal<Text[]>,
    private readonly breakpoints: ReadonlySignal<Line[]>,
    private readonly screen: ReadonlySignal<Screen | null>,
    isShown: ReadonlySignal<boolean>,
    setting: Setting,
  ) {
    this.channel = new Channel(setting);
    this.dispose = effect(() => {
      if (!isShown.value || files.value === this.attempted) return;
      const timer = setTimeout(() => untracked(() => this.follow()), PAUSE_MS);
      return () => clearTimeout(timer);
    });
  }

  start(trial: Trial | null, opening: Opening): void {
    if (this.isBusy.peek()) this.channel.stop();
    this.subject.value = { trial };
    this.typed = [];
    this.loaded = null;
    this.queue = [];
    this.send({ do: "seek", step: 0 }, OPENINGS[opening]);
  }

  send(...commands: Command[]): void {
    for (const command of commands) {
      // Dragging along the timeline asks for steps faster than they can be shown.
      if (command.do === "seek" && this.queue.at(-1)?.do === "seek") this.queue.pop();
      this.queue.push(command);
    }
    if (!this.isBusy.peek()) void this.drain();
  }

  stop(): void {
    this.queue = [];
    this.channel.stop();
    this.trouble.value = "You stopped the run.";
  }

  close(): void {
    this.dispose();
    this.stop();
  }

  private follow(): void {
    if (!this.subject.value || this.files.value === this.attempted) return;
    if (this.isBusy.value) this.channel.stop();
    this.send({ do: "look" });
  }

  private async drain(): Promise<void> {
    this.isBusy.value = true;
    while (this.queue.length > 0) {
      const [commands, files, subject] = [this.queue.splice(0), this.files.peek(), this.subject.peek()];
      if (!subject) break;
      this.attempted = files;
      try {
        const paused = await this.obey(subject.trial, files, commands);
        this.typed.push(...commands.filter((it) => it.do === "input" || it.do === "end_input"));
        batch(() => {
          this.loaded = files;
          this.paused.value = { ...paused, files, isMove: commands.some((it) => it.do !== "look") };
          this.trouble.value = null;
        });
      } catch (error) {
        this.loaded = null;
        if (!(error instanceof Stopped)) this.trouble.value = wordsOf(error);
      }
    }
    this.isBusy.value = false;
  }

  private obey(trial: Trial | null, files: Text[], asked: Command[]): Promise<Paused> {
    const breakpoints: Command = { do: "breakpoints", lines: this.breakpoints.peek() };
    if (files === this.loaded) return this.channel.ask("obey", { commands: [breakpoints, ...asked] });
    const { step = 0, state, watches = [], window } = this.paused.peek()?.answer ?? {};
    const commands: Command[] = [
      ...this.typed.flatMap((input) => [TO_THE_END, input]),
      breakpoints,
      ...watches.map(({ target }): Command => ({ do: "watch", target })),
      ...(window ? [windowAt(window.at, window.format)] : []),
      // A run that had ended is shown at its new end.
      state === "ended" ? TO_THE_END : { do: "seek", step },
      ...asked,
    ];
    return this.channel.ask("debug", { files, trial, screen: this.screen.peek(), commands });
  }
}
