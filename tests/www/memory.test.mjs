// What follows a reply: the consistency check and the summary.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { assertAccessible, button, pageTest, press, see, type } from "./browser.mjs";
import { connect } from "./scripted-server.mjs";

/** Messages, and the line of the story's memory that each contradicts. */
const CONFLICTS = {
  "Run npm install": "Use pnpm, not npm.",
  "Store local times": "Dates are stored in UTC.",
  "Commit without testing": "Run the tests before every commit.",
};
const MESSAGES = Object.keys(CONFLICTS);

const isCheck = ({ messages }) => /REMARK:/.test(messages[0].content);
const isSummary = ({ messages }) => /Fold Recent/.test(messages[0].content);
const numbered = ({ step, delta }) => delta({ content: `Reply ${step}` });

function remarking({ body, delta }) {
  const said = isCheck(body) && MESSAGES.find((it) => body.messages[1].content.includes(it));
  delta({ content: said ? `REMARK: Is that meant?\nCONFLICT: ${CONFLICTS[said]}` : "NONE" });
}

async function converse(page, text) {
  const replies = await page.locator(".copy").count();
  await type(page, text);
  await page.locator(".copy").nth(replies).waitFor();
}

async function assertEachIsNamed(page) {
  const remarks = page.locator(".remark");
  await remarks.nth(MESSAGES.length - 1).waitFor();
  assert.deepEqual(await remarks.locator("q").allInnerTexts(), Object.entries(CONFLICTS).flat());
}

pageTest("G3: a contradiction right after a remark gets a remark too", async (page, t) => {
  await connect(page, t, numbered, { background: remarking });
  for (const [at, message] of MESSAGES.entries()) {
    await type(page, message);
    await page.locator(".remark").nth(at).waitFor();
  }
  await assertEachIsNamed(page);
});

pageTest("G3: messages that come while a check runs each get their remark", async (page, t) => {
  const gate = new EventEmitter();
  const opened = once(gate, "open");
  const background = (server) => opened.then(() => remarking(server));
  await connect(page, t, numbered, { background });
  for (const message of MESSAGES) await converse(page, message);
  gate.emit("open");
  await assertEachIsNamed(page);
});

pageTest("G3: a message that got no reply is checked with the next one", async (page, t) => {
  const answer = (server) => (server.step < 3 ? server.refuse(500, "") : numbered(server));
  await connect(page, t, answer, { background: remarking });
  for (const message of MESSAGES.slice(0, 2)) {
    await type(page, message);
    await button(page, "Continue the reply").waitFor();
  }
  await type(page, MESSAGES[2]);
  await assertEachIsNamed(page);
});

pageTest("G3: a check that is left out after failures is noticed", async (page, t) => {
  const background = ({ body, refuse, delta }) =>
    isCheck(body) ? refuse(500, "") : delta({ content: "NONE" });
  await connect(page, t, numbered, { background });
  for (const message of MESSAGES) {
    await type(page, message);
    await see(page, /not checked against memory.*\(500\)/);
  }
  await type(page, "And this?");
  await see(page, /not checked against memory. Several checks in a row have failed/);
});

pageTest("a hint that comes soon after another only waits under Decisions", async (page, t) => {
  const themes = ["Invoices use integer cents", "Branch names start with a ticket number"];
  let theme;
  function background({ body, delta }) {
    if (isCheck(body)) return delta({ content: "NONE" });
    if (isSummary(body)) theme = themes.shift();
    const summary = `${theme}, as the person said again.`;
    const hint = `HINT: ${theme}?\nRULE: ${theme}.\nQUOTE: ${summary}`;
    delta({ content: isSummary(body) ? summary : hint });
  }
  await connect(page, t, numbered, { background });
  await converse(page, "One");
  await press(page, "Refresh summary");
  await see(page, "1 hint undecided");
  await converse(page, "Two");
  await press(page, "Refresh summary");
  await see(page, "2 hints undecided");
  assert.equal(await page.getByRole("note", { name: "Memory hint" }).count(), 1);
});

/** Plays one turn that leaves the summary 9 messages behind, and opens New chat. */
async function fallBehind(page, t, background) {
  const call = (step) => ({ index: 0, id: `call_${step}`, function: { name: "TaskList" } });
  const answer = ({ step, delta }) =>
    delta(step > 4 ? { content: "Done." } : { tool_calls: [call(step)] });
  await connect(page, t, answer, { background });
  await converse(page, "Go.");
  await press(page, "New chat");
  const dialog = page.getByRole("dialog");
  await see(dialog, "The summary is 9 messages behind. Refresh it first");
  return dialog;
}

pageTest("G4: New chat warns of a summary that is behind, and can refresh it", async (page, t) => {
  const background = ({ body, delta }) =>
    delta({ content: isSummary(body) ? "The list was read four times." : "NONE" });
  const dialog = await fallBehind(page, t, background);
  await assertAccessible(page, "the warning");
  await press(dialog, "Refresh summary");
  await dialog.locator(".warning").waitFor({ state: "hidden" });
  await press(page, "Keep memory");
  await page.locator(".welcome").waitFor();
  const summary = await page.getByRole("textbox", { name: "Summary" }).inputValue();
  assert.equal(summary, "The list was read four times.");
});

pageTest("G4: a summary that was left behind is not called up to date", async (page, t) => {
  const background = ({ body, delta, refuse }) =>
    isSummary(body) ? refuse(500, "") : delta({ content: "NONE" });
  await page.getByRole("textbox", { name: "Summary" }).fill("Earlier work.");
  const dialog = await fallBehind(page, t, background);
  await press(dialog, "Refresh summary");
  await see(page, /The summary was not refreshed.*\(500\)/);
  assert.equal(await page.locator(".prompt").count(), 1);

  await press(page, "New chat");
  await press(page, "Keep memory");
  await page.locator(".welcome").waitFor();
  assert.doesNotMatch(await page.locator(".project").innerText(), /up to date/);
});
