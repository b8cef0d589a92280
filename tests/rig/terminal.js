// A program in a real terminal: tmux, on a socket of its own.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./home.js";

export class Terminal {
  static async open(home, command, ready) {
    const terminal = new Terminal();
    terminal.tmux = (...args) => home.runSync("tmux", ["-S", join(home.top, "tmux"), ...args]).stdout;
    // The home is about to take the socket with it, so the server must go first.
    home.beforeRemoval.push(() => terminal.tmux("kill-server"));
    terminal.tmux("-u", "new-session", "-d", "-x", "160", "-y", "70", ...command);
    await terminal.shows(ready);
    return terminal;
  }

  screen = () => this.tmux("capture-pane", "-p").replace(/\n\s*\n/g, "\n");

  shows = (pattern) =>
    until(
      () => pattern.test(this.screen()),
      () => `${pattern} on the screen:\n${this.screen()}`,
    );

  /** Waits for the screen to rest, since a program that is busy drops keys or takes Enter for part of a paste. */
  async type(text) {
    await this.rest();
    // A rewind or an interrupt puts the old prompt back in the box.
    this.tmux("send-keys", "C-e", "C-u");
    this.tmux("send-keys", "-l", "--", text);
    await this.rest();
    this.tmux("send-keys", "Enter");
  }

  async press(...keys) {
    for (const key of keys) {
      await sleep(1500);
      this.tmux("send-keys", key);
    }
  }

  /** Types a prompt, waits until the model's reply is shown, and returns the request that the model got. */
  ask(model, text, reply = {}) {
    const mark = `REPLY-${model.requests.length}`;
    // A slash command may reach the model expanded, but its last word is kept.
    model.on(text.split(" ").at(-1), { ...reply, text: `${reply.text ?? ""} ${mark}` });
    return model.turn(async () => {
      await this.type(text);
      await this.shows(new RegExp(mark));
    });
  }

  async rest() {
    await until(
      async () => {
        const before = this.screen();
        await sleep(1000);
        return before === this.screen();
      },
      () => `the screen to rest:\n${this.screen()}`,
    );
  }
}
