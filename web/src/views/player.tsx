// A live run, with its display, its console and real keys; and the choice of a playground's display.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { drawOutput, drawPicture } from "#report/panes.js";
import { type Bench, settingOf } from "../bench/bench";
import { Playing } from "../bench/playing";
import type { Screen } from "../engine/protocol";
import { Pane } from "./machine";
import { Dialog, PLAIN, Prose } from "./parts";

/** The keys that type a character which no text field takes. */
const CONTROLS: Partial<Record<string, string>> = { Enter: "\n", Backspace: "\b" };

/** Those that MARS and RARS offer. */
const BASES = { "0x10008000": "global pointer", "0x10010000": "static data", "0x10040000": "heap" };

export function Player({ bench, onClose }: { bench: Bench; onClose: () => void }): JSX.Element {
  const round = useSignal(0);
  const playing = useMemo(
    () => new Playing(settingOf(bench.space, bench.dialect), bench.work.files.peek(), bench.screen.peek()),
    [round.value],
  );
  useLayoutEffect(() => () => playing.close(), [playing]);
  const { picture, output, status } = playing.frame.value;
  const typed = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    playing.press(currentTarget.value);
    currentTarget.value = "";
  };
  const again = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    round.value += 1;
    currentTarget.parentElement?.querySelector("input")?.focus();
  };
  return (
    <Dialog title="Live run" onClose={onClose}>
      <div class="player">
        {picture && <Pane title="Display" name="display" draw={(body) => drawPicture(body, picture)} />}
        {output && <Pane title="Output" name="output" draw={(body) => drawOutput(body, output)} />}
        <p role="status">
          <Prose text={status} />
        </p>
        <div class="input">
          <input
            {...PLAIN}
            data-first
            aria-label="Keyboard of your program"
            placeholder="Keys pressed here go to your program"
            onInput={typed}
            onKeyDown={({ key }) => playing.press(CONTROLS[key] ?? "")}
          />
          <button onClick={again}>Start again</button>
        </div>
      </div>
    </Dialog>
  );
}

export function ScreenChoice({ bench }: { bench: Bench }): JSX.Element {
  const screen = bench.screen.value;
  const connect = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const [width, height] = [Number(fields.get("width")), Number(fields.get("height"))];
    bench.connect({ base: (fields.get("base") as string).trim(), width, height });
  };
  const side = (name: keyof Screen, label: string): JSX.Element => (
    <label>
      {label}{" "}
      <input name={name} type="number" required min={1} max={1024} defaultValue={screen?.[name] ?? 32} />
    </label>
  );
  return (
    <details class="screen-choice">
      <summary>
        {screen ? `Display: ${screen.width} by ${screen.height} at ${screen.base}` : "Add a display"}
      </summary>
      <form onSubmit={connect}>
        <label>
          Address or label{" "}
          <input {...PLAIN} name="base" required list="bases" defaultValue={screen?.base ?? "0x10008000"} />
        </label>
        {side("width", "Width")}
        {side("height", "Height")}
        <button>Connect</button>
        {screen && (
          <button type="button" onClick={() => bench.connect(null)}>
            Remove
          </button>
        )}
        <datalist id="bases">
          {Object.entries(BASES).map(([base, name]) => (
            <option value={base}>{name}</option>
          ))}
        </datalist>
      </form>
    </details>
  );
}
