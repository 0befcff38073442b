import assert from "node:assert/strict";
import { button, pageTest, playTurns, press, see, type } from "./browser.mjs";
import { connect, forever, KEY, repliesOf, stopWhenStreamed } from "./scripted-server.mjs";
import { streamed, task, tasksOf } from "./scripted-server.mjs";

const RULE = "Keep money in integer cents.";
const SUMMARY = "The person asked for integer cents again.";

function background({ body, delta }) {
  const asked = body.messages[0].content;
  const hint = `HINT: Integer cents keep coming up.\nRULE: ${RULE}\nQUOTE: ${SUMMARY}`;
  delta({ content: /Fold Recent/.test(asked) ? SUMMARY : /HINT:/.test(asked) ? hint : "NONE" });
}

async function reload(page) {
  await page.reload();
  await press(page, "Model: loopback");
  await page.getByLabel("API key").fill(KEY);
  await press(page, "Connect");
}

for (const [name, cut, mark] of [
  ["Stop", ({ page }) => press(page, "Stop"), "the reply was stopped"],
  ["a reload", ({ page }) => reload(page), "Cut off"],
  ["a dropped connection", ({ response }) => response.destroy(), "did not arrive"],
  ["a stream that just ends", ({ response }) => response.end(), "did not arrive"],
  [
    "the length limit",
    ({ delta, response }) => {
      const half = { index: 0, id: "a", function: { name: "TaskCreate", arguments: task("Lost") } };
      delta({ tool_calls: [half] }, "length");
      response.end();
    },
    "reached its length limit",
  ],
]) {
  pageTest(
    `B12: after ${name} the reply is marked, and Continue ends the turn`,
    async (page, t) => {
      let open;
      const answer = ({ step, ...stream }) => {
        if (step !== 2)
          return stream.delta({ content: step === 1 ? "Hello." : "the rest." }, "stop");
        stream.delta({ reasoning_content: "Think." });
        stream.delta({ content: "途中まで, " });
        open = stream;
        return forever();
      };
      const { requests } = await connect(page, t, answer, { background });
      await type(page, "Hi");
      await page.locator(".copy").waitFor();
      await type(page, "Use integer cents");
      await streamed(page, "途中まで");
      await cut({ page, ...open });

      await page.locator(".cut", { hasText: mark }).waitFor();
      await press(page, "Continue the reply");
      await see(page, RULE);
      assert.equal(await page.getByRole("textbox", { name: "Summary" }).inputValue(), SUMMARY);
      assert.deepEqual(await repliesOf(page), ["Hello.", "途中まで, ", "the rest."]);
      assert.deepEqual(await tasksOf(page), []);
      assert.equal(await page.locator(".prompt").count(), 2);
      assert.equal(await button(page, "Continue the reply").count(), 0);

      const [kept, last] = requests[2].messages.slice(-2);
      assert.deepEqual(kept, {
        role: "assistant",
        content: "途中まで, ",
        reasoning_content: "Think.",
      });
      assert.equal(last.role, "user");
      assert.deepEqual(requests[2].messages.slice(0, -2), requests[1].messages);
    },
  );
}

pageTest("G2: a stream that ends for an unknown reason is marked as cut off", async (page, t) => {
  const ENDINGS = [["abort"], ["repetition"], ["constructor"], ["abort", "stop"], ["abort", ""]];
  let reasons;
  await connect(page, t, ({ step, delta }) => {
    const call = { index: 0, id: "a", function: { name: "TaskCreate", arguments: task("Lost") } };
    delta({ content: `Reply ${step}`, ...(step === 1 && { tool_calls: [call] }) });
    for (const reason of reasons) delta({}, reason);
  });
  for (const [at, ending] of ENDINGS.entries()) {
    reasons = ending;
    await type(page, "Go");
    await page.locator(".cut", { hasText: "the server ended the reply early" }).nth(at).waitFor();
  }
  assert.deepEqual(await tasksOf(page), []);

  for (const [at, whole] of ["STOP", "eos", "end_turn"].entries()) {
    reasons = [whole];
    await type(page, "Go");
    await page
      .locator(".copy")
      .nth(ENDINGS.length + at)
      .waitFor();
  }
  assert.equal(await page.locator(".cut").count(), ENDINGS.length);
});

pageTest("G2: an abort is no empty reply, and no summary", async (page, t) => {
  const background = ({ delta }) => delta({ content: "Half a summ" }, "repetition");
  await connect(page, t, ({ delta }) => delta({}, "abort"), { background });
  await type(page, "Go");
  await see(page, /ended the reply before it was whole.*“abort”/);
  assert.deepEqual(await repliesOf(page), []);
  await press(page, "Refresh summary");
  await see(page, /The summary was not refreshed.*before it was whole/);
  assert.equal(await page.getByRole("textbox", { name: "Summary" }).inputValue(), "");
});

pageTest("B12: the story recovers from Stop and a reload", async (page) => {
  await stopWhenStreamed(page, "I'll");
  await page.locator(".suggestion:visible").click();
  await page.locator(".cut").waitFor();
  await page.reload();
  await stopWhenStreamed(page, "The exporter");
  await press(page, "Continue the reply");
  await page.locator(".cut").nth(1).waitFor();
  await press(page, "Continue the reply");
  await page.getByRole("button", { name: "Send next The totals" }).waitFor();
  assert.match((await repliesOf(page)).join(""), /^I'll do it in three steps.The exporter is in/);

  await playTurns(page, 1);
  await see(page, "Integer cents keep coming up");
  await playTurns(page, 1);
  await see(page, "All three are done");
  await see(page, "3 of 3 done");
});

pageTest("B12: the story recovers when the person types in place of Continue", async (page) => {
  await stopWhenStreamed(page, "I'll");
  await page.locator(".suggestion:visible").click();
  await page.locator(".cut").waitFor();
  await type(page, "Never mind");
  await page.getByRole("button", { name: "Send next Add CSV export" }).click();
  await see(page, "0 of 3 done");
});
