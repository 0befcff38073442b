import { test } from "node:test";
import { checkConversation } from "./run.mjs";

for (let seed = 0; seed < 72; seed++) {
  test(`the promises hold over generated conversation ${seed}`, () => checkConversation(seed, 60));
}
