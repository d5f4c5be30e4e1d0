// The machine at one step: the console, the registers, the stack, memory and the cost so far.

import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp, Eye, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { drawCost, drawOutput, drawPanels, drawRows, drawWindow, pane } from "#report/panes.js";
import type { Format, Row } from "#report/types.js";
import { type Debugging, windowAt } from "../bench/debugging";
import type { Paused } from "../engine/protocol";
import { Drawn, PLAIN, Tool } from "./parts";

interface Props {
  debugging: Debugging;
  paused: Paused;
}

const FORMATS: Format[] = ["hex", "decimal", "text"];

export function Pane({
  title,
  name,
  draw,
}: {
  title: string;
  name: string;
  draw: (body: HTMLElement) => void;
}): JSX.Element {
  const { root, body } = useMemo(() => pane(title), [title]);
  const place = (holder: HTMLElement): void => {
    holder.className = `holder ${name}-pane`;
    if (holder.firstChild !== root) holder.replaceChildren(root);
    draw(body);
  };
  return <Drawn draw={place} />;
}

function Input({ debugging }: { debugging: Debugging }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (debugging.paused.peek()?.isMove) field.current?.focus();
  }, []);
  const send = (event: Event): void => {
    event.preventDefault();
    if (!field.current) return;
    debugging.send({ do: "input", text: field.current.value });
    field.current.value = "";
  };
  return (
    <form class="input" onSubmit={send}>
      <input
        {...PLAIN}
        ref={field}
        aria-label="Input for your program"
        placeholder="Your program waits for a line"
      />
      <button class="primary">Send</button>
      <button type="button" onClick={() => debugging.send({ do: "end_input" })}>
        End input
      </button>
    </form>
  );
}

/** Any place that can be named: to look at, to watch, or to trace back. */
function Inspector({ debugging, paused: { answer, overview } }: Props): JSX.Element {
  const target = useSignal("");
  const field = useRef<HTMLInputElement>(null);
  const section = useRef<HTMLElement>(null);
  const { window } = answer;
  useLayoutEffect(() => {
    if (window) section.current?.scrollIntoView({ block: "nearest" });
  }, [window === null]);
  const show = (at: string, format = window?.format ?? "hex"): void => debugging.send(windowAt(at, format));
  const submit = (event: Event): void => {
    event.preventDefault();
    show(target.value);
  };
  const ask = (command: "watch" | "who_wrote") => () => {
    if (field.current?.reportValidity()) debugging.send({ do: command, target: target.value });
  };
  return (
    <section ref={section} class="inspector" aria-label="Any place in memory">
      <form onSubmit={submit}>
        <input
          {...PLAIN}
          ref={field}
          required
          list="places"
          aria-label="A label, an address or a register"
          placeholder="Label, address or register"
          value={target.value}
          onInput={(event) => (target.value = event.currentTarget.value)}
        />
        <button>Show</button>
        <button type="button" onClick={ask("watch")}>
          Watch
        </button>
        <button type="button" onClick={ask("who_wrote")}>
          Who wrote it?
        </button>
        <datalist id="places">
          {overview.labels.map((label) => (
            <option value={label} />
          ))}
        </datalist>
      </form>
      {answer.watches.length > 0 && (
        <p class="watches">
          {answer.watches.map(({ target, name }) => (
            <button
              aria-label={`Stop watching ${name}`}
              onClick={() => debugging.send({ do: "unwatch", target })}
            >
              <Eye aria-hidden /> {name} <X aria-hidden />
            </button>
          ))}
        </p>
      )}
      {window && (
        <div class="memory-window">
          <div class="window-bar">
            {FORMATS.map((format) => (
              <button
                class="quiet"
                aria-pressed={format === window.format}
                onClick={() => show(window.at, format)}
              >
                {format}
              </button>
            ))}
            <Tool icon={ChevronUp} label="Lower addresses" onClick={() => show(window.earlier)} />
            <Tool icon={ChevronDown} label="Higher addresses" onClick={() => show(window.later)} />
            <Tool
              icon={X}
              label="Close this view of memory"
              onClick={() => debugging.send({ do: "close_window" })}
            />
          </div>
          <Pane
            title="Memory by address"
            name="window"
            draw={(body) => drawWindow(body, window, { pick: (picked) => (target.value = picked) })}
          />
        </div>
      )}
    </section>
  );
}

export function MachinePanes({ debugging, paused }: Props): JSX.Element {
  const { answer, overview } = paused;
  const actions = {
    whoWrote: (target: string) => debugging.send({ do: "who_wrote", target }),
    watch: (target: string, on: boolean) => debugging.send({ do: on ? "watch" : "unwatch", target }),
  };
  const rows = (all: Row[], empty: string) => (body: HTMLElement) => drawRows(body, all, { empty, actions });
  const isWaiting = answer.state === "waiting";
  return (
    <>
      {(overview.has_output || isWaiting) && (
        <Pane title="Output" name="output" draw={(body) => drawOutput(body, answer.output)} />
      )}
      {isWaiting && <Input debugging={debugging} />}
      {answer.panels.length > 0 && <Drawn draw={(place) => drawPanels(place, answer.panels)} />}
      <div class="machine-panes">
        <Pane title="Registers" name="registers" draw={rows(answer.registers, "None is used")} />
        <Pane title="Stack" name="stack" draw={rows(answer.stack, "The stack is empty")} />
        {answer.memory.length > 0 && <Pane title="Memory" name="memory" draw={rows(answer.memory, "")} />}
      </div>
      <Inspector debugging={debugging} paused={paused} />
      <section class="so-far">
        <h3>
          <span class="eyebrow">Cost so far</span> <span class="dim">{answer.cost.total}</span>
        </h3>
        <Drawn draw={(place) => drawCost(place, answer.cost)} />
      </section>
    </>
  );
}
