import { test } from "node:test";
import { checkConversation } from "./run.mjs";

for (const version of [1, 2]) {
  for (let seed = 0; seed < 72; seed++) {
    test(`version ${version} keeps the promises over generated conversation ${seed}`, () =>
      checkConversation(seed, 60, version));
  }
}
