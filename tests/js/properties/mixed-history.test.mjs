import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, deepFreeze } from "../support/conversation.mjs";
import { randomFrom } from "../support/random.mjs";
import { mixedHistory } from "./mixed-history.mjs";

const options = { reminders: { after: 1, cooldown: 1, backoff: 1, limit: Infinity } };

test("on odd messages of mixed formats nothing throws, and a new tap equals a long-lived one", () => {
  let reminders = 0;
  for (let seed = 0; seed < 150; seed++) {
    const whole = deepFreeze(mixedHistory(randomFrom(seed), 20));
    const steady = createTap(options);
    for (let length = 1; length <= whole.length; length++) {
      const [history, fresh] = [whole.slice(0, length), createTap(options)];
      const [sent, place] = [steady.onPreLlmRequest(history), `seed ${seed}, length ${length}`];
      assert.deepEqual(fresh.onPreLlmRequest(history), sent, place);
      assert.deepEqual(fresh.tasks(), steady.tasks(), place);
      fresh.dispose();
      if (length === whole.length) reminders += blocksIn(sent).length - blocksIn(history).length;
    }
    steady.dispose();
  }
  assert.ok(reminders > 150, `only ${reminders} reminders were compared`);
});
