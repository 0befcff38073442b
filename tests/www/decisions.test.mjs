import assert from "node:assert/strict";
import { assertAccessible, button, pageTest, press, see, visit } from "./browser.mjs";
import { connect } from "./scripted-server.mjs";

const RULE = "Keep money in integer cents, never in floats.";
const memoryOf = (page) => page.getByRole("textbox", { name: "Project memory" });
const openDecisions = (page) => page.getByText("Decisions", { exact: true }).click();
const decision = (page, text) => page.locator(".decisions li", { hasText: text }).waitFor();

/** Writes the summary that the scripted model answers with its hint. */
async function bringHint(page, ending = ".") {
  const summary = page.getByRole("textbox", { name: "Summary" });
  const evidence = "Amounts moved to integer cents for the third time, after tax and refunds";
  await summary.fill(evidence + ending);
  await summary.blur();
}

async function newChat(page) {
  await press(page, "New chat");
  await press(page, "Keep memory");
}

pageTest("B15: a hint that was put off can be saved two chats later", async (page) => {
  await bringHint(page);
  await press(page, "Not now");
  await newChat(page);
  await newChat(page);
  await page.reload();
  await see(page, "1 hint undecided");
  await openDecisions(page);
  await press(page, "Show the hint");
  await press(page, "Save");
  await decision(page, `Saved ${RULE}`);
  assert.ok((await memoryOf(page).inputValue()).includes(RULE));
});

pageTest(
  "B15: undoing a Never in a later chat brings the hint back, on a phone too",
  async (page) => {
    await visit(page, "Project");
    await bringHint(page);
    await visit(page, "Chat");
    await press(page, "Never");
    await visit(page, "Project");
    await newChat(page);
    await visit(page, "Project");
    await openDecisions(page);
    await press(page, "Undo");
    await page.locator(".aside:focus").waitFor();
    await press(page, "Save");
    await see(page, `+ - ${RULE}`);
  },
  { viewport: { width: 360, height: 640 } },
);

pageTest("B15: a hint that is on show and recurs has one card", async (page) => {
  await bringHint(page);
  await press(page, "Not now");
  await newChat(page);
  await openDecisions(page);
  await press(page, "Show the hint");
  await bringHint(page, ", once more.");
  await page.locator(".aside[hidden]").waitFor({ state: "attached" });
  await press(page, "Save");
  await decision(page, `Saved ${RULE}`);
  assert.equal(await page.locator(".decisions li").count(), 1);
});

pageTest("B16: a saved rule whose line is deleted says so, and is offered again", async (page) => {
  const before = await memoryOf(page).inputValue();
  await bringHint(page);
  await press(page, "Save");
  await openDecisions(page);
  await decision(page, `Saved ${RULE}`);
  await memoryOf(page).fill(before);
  await decision(page, `No longer in memory ${RULE}`);
  await press(page, "Offer it again");
  await press(page, "Save");
  await decision(page, `Saved ${RULE}`);
  assert.equal(await memoryOf(page).inputValue(), `${before}- ${RULE}\n`);

  // In a later chat it also comes back by itself, when it recurs.
  await memoryOf(page).fill(before);
  await newChat(page);
  await page.reload();
  await openDecisions(page);
  await decision(page, `No longer in memory ${RULE}`);
  await bringHint(page, ", once more.");
  await button(page, "Save").waitFor();
});

pageTest("B20: an empty rule gets plain words, which go once it is mended", async (page) => {
  const before = await memoryOf(page).inputValue();
  await bringHint(page);
  await press(page, "Edit");
  const rule = page.getByRole("textbox", { name: "Rule", exact: true });
  for (const empty of ["", " 　", "- "]) {
    await rule.fill(empty);
    await press(page, "Save");
    await see(page, "Write the rule in a few words");
    await rule.fill("Cents");
    assert.equal(await page.locator(".problem:visible, .notice").count(), 0);
  }
  await rule.fill("x".repeat(2001));
  await press(page, "Save");
  await see(page, "Shorten the rule to 2,000 characters");
  await assertAccessible(page, "a refused rule");
  assert.equal(await memoryOf(page).inputValue(), before);
  await rule.fill("Use cents.");
  await press(page, "Save");
  await see(page, "+ - Use cents.");
});

pageTest("G5: Save on a hint that has no rule yet shows the line first", async (page, t) => {
  const asked = [];
  function background({ body, delta }) {
    const isForHint = /HINT:/.test(body.messages[0].content);
    asked.push(isForHint ? "hint" : "wording");
    delta({ content: isForHint ? "Amounts in integer cents keep coming up." : RULE });
  }
  await connect(page, t, undefined, { background });
  const before = await memoryOf(page).inputValue();
  await bringHint(page);
  await press(page, "Save");
  assert.equal(await page.getByRole("textbox", { name: "Rule", exact: true }).inputValue(), RULE);
  await press(page, "Cancel");
  await see(page, RULE);
  assert.equal(await memoryOf(page).inputValue(), before);
  await press(page, "Save");
  await see(page, `+ - ${RULE}`);
  assert.deepEqual(asked, ["hint", "wording"]);
});
