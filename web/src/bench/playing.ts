// A run that goes at the program's own pace, a frame at a time, and takes keys as they come.

import { signal } from "@preact/signals";
import type { Text } from "../course";
import { Channel, Stopped } from "../engine/channel";
import type { Frame, Screen, Setting } from "../engine/protocol";
import { wordsOf } from "../notice";

const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

export class Playing {
  readonly frame = signal<Frame>({ picture: null, output: "", status: "Starting.", milliseconds: 0 });

  private readonly channel: Channel;
  private keys = "";
  private isClosed = false;

  constructor(setting: Setting, files: Text[], screen: Screen | null) {
    this.channel = new Channel(setting);
    this.play(files, screen).catch((error: unknown) => {
      if (error instanceof Stopped) return;
      this.frame.value = { ...this.frame.value, status: wordsOf(error), milliseconds: null };
    });
  }

  press(keys: string): void {
    this.keys += keys;
  }

  close(): void {
    this.isClosed = true;
    this.channel.stop();
  }

  private async play(files: Text[], screen: Screen | null): Promise<void> {
    await this.channel.ask("play", { files, screen });
    while (!this.isClosed) {
      const [began, keys] = [performance.now(), this.keys];
      this.keys = "";
      const frame = await this.channel.ask("advance", { keys });
      this.frame.value = { ...frame, picture: frame.picture ?? this.frame.peek().picture };
      if (frame.milliseconds === null) return;
      await sleep(began + frame.milliseconds - performance.now());
    }
  }
}
