// released-chat.json is what release 0.1 stored after two turns of the story, Not now and two edits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageTest, playTurns, press, see, type, visit } from "./browser.mjs";
import { connect, repliesOf } from "./scripted-server.mjs";

const NAME = "shouldertap.1.chat.en";
const stored = readFileSync(new URL("released-chat.json", import.meta.url), "utf8");
const released = JSON.parse(stored);
/** What that release sent with request 10. */
const REMINDER = `<system-reminder>
The task list has not been updated for a while.
Open tasks:
- #1 [in_progress] Write the CSV exporter
- #2 [pending] Test quoting and totals
- #3 [pending] Add the download button
If the list is out of date, update it and drop items that no longer apply. The user's latest request comes first.
</system-reminder>`;

async function open(page, json) {
  await page.evaluate(([name, json]) => (localStorage[name] = json), [NAME, json]);
  await page.reload();
}

pageTest("a chat of release 0.1 opens whole, and its story goes on", async (page) => {
  await open(page, stored);
  await press(page, "Show");
  // By now the page has stored it in its own way.
  await page.reload();
  const fields = await page.locator("textarea").evaluateAll((all) => all.map((it) => it.value));
  for (const text of ["draft", "foundation", "memory", "summary"]) {
    assert.ok(fields.includes(released[text]), text);
  }
  assert.equal((await repliesOf(page)).length, 3);
  await see(page, "2 of 3 done");
  await press(page, "Save");
  await see(page, "+ - Keep money in integer cents");
  await playTurns(page, 1);
  await see(page, "3 of 3 done");
  await visit(page, "See request 10");
  assert.equal(await page.locator("mark").textContent(), REMINDER);
});

pageTest("a chat of release 0.1 keeps its timing, and its past", async (page, t) => {
  await open(page, stored);
  const { requests } = await connect(page, t, ({ delta }) => delta({ content: "Noted." }));
  for (let turn = 0; turn < 6; turn++) {
    await type(page, `Message ${turn}`);
    await page
      .locator(".copy")
      .nth(2 + turn)
      .waitFor();
  }
  const past = structuredClone(released.history);
  past[21].content += `\n\n${REMINDER}`;
  const last = requests.at(-1).messages;
  assert.deepEqual(last.slice(0, past.length), past);
  // Timing version 1 counts 8 requests from the last write, whoever speaks meanwhile.
  const reminded = last.slice(past.length).filter((it) => it.content.includes("<system-reminder>"));
  assert.equal(reminded.length, 1);
  assert.match(reminded[0].content, /^Message 4\n\n<system-reminder>\nThe task list has not been/);
});

pageTest("a chat that release 0.1 stored before it began gets the new timing", async (page) => {
  await open(page, JSON.stringify({ ...released, history: [], notes: [] }));
  await playTurns(page, 1);
  await see(page, "because several stayed in progress");
});

pageTest("a new chat after one of release 0.1 gets the new timing", async (page) => {
  await open(page, stored);
  await see(page, "because the list had not been updated");
  await press(page, "New chat");
  await press(page, "Keep memory");
  await page.locator(".welcome").waitFor();
  await playTurns(page, 1);
  await see(page, "because several stayed in progress");
});

pageTest("a chat that was stored with timing version 2 as `rules` keeps it", async (page) => {
  await playTurns(page, 1);
  const { timing, ...record } = JSON.parse(await page.evaluate(`localStorage["${NAME}"]`));
  const older = { ...record, rules: timing, checked: undefined, destinations: undefined };
  await open(page, JSON.stringify(older));
  await playTurns(page, 1);
  await see(page, "Integer cents keep coming up");
  const meter = await page.getByRole("meter").getAttribute("aria-valuetext");
  assert.equal(meter, "Next reminder in 25 requests at the latest");
});

pageTest("G1: a stored chat that was stuck on unanswered messages goes on", async (page, t) => {
  const unanswered = ["Hello?", "Anyone?"].map((content) => ({ role: "user", content }));
  await open(page, JSON.stringify({ ...released, history: [...released.history, ...unanswered] }));
  const { requests } = await connect(page, t, ({ delta }) => delta({ content: "Here." }));
  await press(page, "Continue the reply");
  await see(page, "Here.");
  const roles = requests[0].messages.slice(-4).map(({ role }) => role);
  assert.deepEqual(roles, ["assistant", "user", "assistant", "user"]);
});
