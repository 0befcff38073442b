import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { Learner, readWords } from "shouldertap/learn";

async function learnerOf(tap, conversations, library = { Learner }) {
  const learner = await library.Learner.start(tap);
  for (const [name, said] of conversations.entries()) {
    const messages = said.map((content) => ({ role: "user", content }));
    learner.read(`${name}.json`, "", await readWords([Buffer.from(JSON.stringify(messages))]));
  }
  return learner;
}

test("a required learner works with an imported tap", async () => {
  const tap = createTap();
  const said = ["Always use pnpm here, not npm."];
  const required = createRequire(import.meta.url)("shouldertap/learn");
  const learner = await learnerOf(tap, [said, said], required);
  learner.plan();
  const { suggestions } = await learner.suggest(tap, 5, true);
  assert.equal(await tap.accept(suggestions[0].id), `- ${said[0]}\n`);
});

test("showing another prompt while the model thinks does not change what its numbers mean", async () => {
  const tap = createTap();
  const filler = Array.from(
    { length: 200 },
    (_, at) => `Rename widget ${at} in the gadget module.`,
  );
  const learner = await learnerOf(tap, [["pnpm please"], ["No, use pnpm."], filler]);
  assert.ok(learner.plan(2000).prompts > 1);
  await learner.judge(0, async () => (learner.prompt(1), "RULE: Use pnpm.\nSAID: 1, 2"));
  const { suggestions } = await learner.suggest(tap, 5, false);
  const quotes = suggestions.flatMap(({ quotes }) => quotes.map(({ text }) => text));
  assert.deepEqual(quotes.sort(), ["No, use pnpm.", "pnpm please"]);
});
