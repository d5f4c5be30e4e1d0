// The debugger's controls: what runs, the moves and the timeline.

import { useSignal } from "@preact/signals";
import {
  StepForward,
  ArrowUpFromDot,
  CircleDot,
  Crosshair,
  FastForward,
  Gamepad2,
  type LucideIcon,
  Play,
  RedoDot,
  Rewind,
  RotateCcw,
  StepBack,
  UndoDot,
} from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { drawStatus } from "#report/panes.js";
import type { Command } from "#report/types.js";
import type { Bench } from "../bench/bench";
import type { Debugging } from "../bench/debugging";
import type { Paused, Trial } from "../engine/protocol";
import { MOD } from "./keys";
import { MachinePanes } from "./machine";
import { Drawn, Prose, Tool } from "./parts";
import { Player, ScreenChoice } from "./player";

type Go = Extract<Command, { do: "go" }>;

const MOVES: [LucideIcon, caption: string, label: string, keys: string, Go["stride"], Go["direction"]][] = [
  [Rewind, "Rewind", "Rewind to a breakpoint", `${MOD}+Shift+Enter`, "run", "backwards"],
  [UndoDot, "Over", "Step back over", "Shift+F10", "over", "backwards"],
  [StepBack, "Back", "Step back", "Shift+F11", "into", "backwards"],
  [StepForward, "Step", "Step into", "F11", "into", "forwards"],
  [RedoDot, "Over", "Step over", "F10", "over", "forwards"],
  [ArrowUpFromDot, "Out", "Step out", "", "out", "forwards"],
  [FastForward, "Run", "Run on to a breakpoint", `${MOD}+Enter`, "run", "forwards"],
];

const ARROWS: Partial<Record<string, Go["direction"]>> = { ArrowLeft: "backwards", ArrowRight: "forwards" };

function Subjects({ bench }: { bench: Bench }): JSX.Element {
  const { debugging, testing, space } = bench;
  const own = testing?.ownCall.value;
  const subjects = (space.lab?.tests ?? []).map((test): [string, Trial | null] => [test, { test }]);
  if (own) subjects.push([`${own.call}(${own.args})`, { own }]);
  if (space.lab?.reads_input) subjects.push(["Input of your own", null]);
  const isOpen = (trial: Trial | null): boolean =>
    JSON.stringify(trial) === JSON.stringify(debugging.subject.value?.trial);
  const sign = (name: string): string => {
    const test = testing?.verdict.value?.tests.find((known) => known.name === name);
    return test ? (test.passed ? "✓ " : "✗ ") : "";
  };
  const choose = (index: number): void => bench.debug(subjects[index]?.[1] ?? null, "start");
  return (
    <select aria-label="Test to step through" onChange={(event) => choose(event.currentTarget.selectedIndex)}>
      {subjects.map(([name, trial]) => (
        <option selected={isOpen(trial)}>{sign(name) + name}</option>
      ))}
    </select>
  );
}

function Timeline({
  debugging,
  paused: { answer, overview },
}: {
  debugging: Debugging;
  paused: Paused;
}): JSX.Element {
  const slider = useRef<HTMLInputElement>(null);
  const isBusy = debugging.isBusy.value;
  // An answer to an earlier step must not pull the thumb from under the pointer.
  useLayoutEffect(() => {
    if (slider.current && !isBusy) slider.current.valueAsNumber = answer.step;
  });
  const arrow = (event: KeyboardEvent): void => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    // One line may be several steps, so a step of the slider's own could stay on it.
    event.preventDefault();
    debugging.send({ do: "go", stride: "into", direction });
  };
  const share = (step: number): string => `${step / Math.max(1, answer.last_step)}`;
  return (
    <div class="timeline">
      <div class="track">
        {overview.problem_step !== null && <i class="flag" style={`--at: ${share(overview.problem_step)}`} />}
        <input
          ref={slider}
          type="range"
          aria-label="Timeline"
          aria-valuetext={answer.position}
          max={answer.last_step}
          onKeyDown={arrow}
          onInput={(event) => debugging.send({ do: "seek", step: event.currentTarget.valueAsNumber })}
        />
      </div>
      <span class="position">{answer.position}</span>
    </div>
  );
}

function Moves({ bench: { debugging, editors }, paused }: { bench: Bench; paused: Paused }): JSX.Element {
  const { step, state } = paused.answer;
  return (
    <div class="moves" role="group" aria-label="Moves">
      <span class="strides">
        {MOVES.map(([icon, caption, label, keys, stride, direction]) => (
          <Tool
            {...{ icon, caption, label, keys }}
            class={`${direction} ${stride}`}
            isOff={direction === "backwards" ? step === 0 : state !== "paused"}
            onClick={() => debugging.send({ do: "go", stride, direction })}
          />
        ))}
      </span>
      <Tool
        icon={CircleDot}
        label="Breakpoint on the cursor's line"
        keys="F9"
        onClick={() => editors.toggleBreakpoint()}
      />
    </div>
  );
}

export function DebugPanel({ bench }: { bench: Bench }): JSX.Element {
  const { debugging, testing } = bench;
  const trouble = debugging.trouble.value;
  const paused = trouble === null ? debugging.paused.value : null;
  const panel = useRef<HTMLElement>(null);
  const isLive = useSignal(false);
  // The button that opened the debugger has gone, and the focus with it.
  useLayoutEffect(() => {
    if (testing && !document.activeElement?.closest(".tabs, .code")) panel.current?.focus();
  }, []);
  const restart = (): void => bench.debug(debugging.subject.value?.trial ?? null, "start");
  return (
    <section
      ref={panel}
      class="side debugger"
      aria-label="Debugger"
      data-busy={debugging.isBusy.value}
      tabindex={0}
    >
      <h2 class="unseen">Debugger</h2>
      <div class="controls card">
        <div class="subject">
          {testing ? (
            <>
              <Subjects bench={bench} />
              <Tool icon={RotateCcw} label="Start again" onClick={restart} />
            </>
          ) : (
            <>
              <button
                class="primary"
                title={`Run from the start (${MOD}+Enter)`}
                onClick={() => bench.debug(null, "run")}
              >
                <Play aria-hidden /> Run
              </button>
              <button onClick={restart}>Step from the start</button>
            </>
          )}
          {(bench.space.lab?.reads_input ?? true) && (
            <button
              title="Run at the program's own pace, with real keys"
              onClick={() => (isLive.value = true)}
            >
              <Gamepad2 aria-hidden /> Live
            </button>
          )}
          {typeof paused?.overview.problem_step === "number" && (
            <button class="to-problem" onClick={() => debugging.send({ do: "problem" })}>
              <Crosshair aria-hidden /> <span>Go to the problem</span>
            </button>
          )}
        </div>
        {paused && <Moves bench={bench} paused={paused} />}
        {paused && <Timeline debugging={debugging} paused={paused} />}
        {debugging.isBusy.value && (
          <p class="slow">
            Still running <button onClick={() => debugging.stop()}>Stop</button>
          </p>
        )}
      </div>
      {!testing && <ScreenChoice bench={bench} />}
      {isLive.value && <Player bench={bench} onClose={() => (isLive.value = false)} />}
      {trouble !== null && (
        <p class="trouble" role="alert">
          <Prose text={trouble} />
        </p>
      )}
      {paused && <Drawn isLive draw={(place) => drawStatus(place, paused.answer)} />}
      {paused && <MachinePanes debugging={debugging} paused={paused} />}
      {!debugging.subject.value && (
        <p class="invitation dim">
          Run your program to see what it prints. Then go back to any step of the run, and see the registers,
          the stack and memory as they were. A click beside a line's number sets a breakpoint.
        </p>
      )}
    </section>
  );
}
