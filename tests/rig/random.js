import { createHash } from "node:crypto";

/** Random choices that are the same for the same seed. */
export function seeded(seed) {
  let count = 0;
  const next = () => createHash("md5").update(`${seed}.${count++}`).digest().readUInt32BE() / 2 ** 32;
  return { choose: (list) => list[Math.floor(next() * list.length)], chance: (odds) => next() < odds };
}
