// A program that speaks JSON, one value a line.
import { until } from "./home.js";

export class Lines {
  constructor(home, ...command) {
    this.child = home.start(...command);
    this.stop = () => home.stop(this.child);
  }

  get received() {
    return this.child.printed.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  /** Sends a value, and returns a function that waits for a later line that passes a check. */
  send(value) {
    const before = this.received.length;
    this.child.stdin.write(`${JSON.stringify(value)}\n`);
    return (check) =>
      until(
        () => this.received.slice(before).find(check),
        () => `an answer to ${JSON.stringify(value)}\n${this.child.printed.stderr}`,
      );
  }
}
