import assert from "node:assert/strict";
import { button, pageTest, playTurns, press, see, site, type, visit } from "./browser.mjs";

const memoryOf = (page, name = "Project memory") => page.getByRole("textbox", { name });

/** The story's first commit got the rule in place of its result, and the second ran. */
async function assertPausedOnce(page, note, rule, result) {
  await see(page, note);
  const commits = await page.locator(".steps li", { hasText: "git commit -am" }).allTextContents();
  assert.deepEqual(
    commits.map((text) => [text.includes(rule), text.includes(result)]),
    [
      [true, false],
      [false, true],
    ],
  );
}

pageTest("the English story: tasks, a reminder, a hint, its diff and a remark", async (page) => {
  await button(page, "Scripted model").waitFor();
  await playTurns(page, 1);
  await see(page, "1 of 3 done");
  assert.equal(await page.getByRole("link", { name: "See request 10" }).count(), 1);
  await see(page, "because several stayed in progress with no update");
  await page.locator(".copy").click();
  await button(page, "Copied").waitFor();
  assert.equal(
    await page.evaluate("navigator.clipboard.readText()"),
    "The exporter is in csv.ts and quoting is tested. Could you check the totals?",
  );

  const before = await memoryOf(page).inputValue();
  await playTurns(page, 1);
  const meter = await page.getByRole("meter").getAttribute("aria-valuetext");
  assert.equal(meter, "Next reminder in 25 requests at the latest");
  const hint = page.getByRole("note", { name: "Memory hint" });
  assert.match(await hint.innerText(), /Evidence\s+Amounts moved to integer cents/);
  assert.equal(await memoryOf(page).inputValue(), before);
  await press(page, "Save");
  const line = "- Keep money in integer cents, never in floats.";
  assert.equal(await hint.locator("ins").innerText(), `+ ${line}`);
  assert.equal(await memoryOf(page).inputValue(), `${before}${line}\n`);

  await playTurns(page, 1);
  assert.match(await page.locator(".remark").innerText(), /Project memory\s.*Use pnpm, not npm/);
  await see(page, "because a new message came while the list lay idle. See request 18");
  await assertPausedOnce(page, "Paused a call once", "Run the tests before", "4 files changed");
  await see(page, "No open task, so no reminder");
  await press(page, "Refresh summary");
  await see(page, "Summary is up to date");
  assert.match(await memoryOf(page, "Summary").inputValue(), /no new package/);
  await page.getByText("Usage").click();
  assert.match(await page.getByRole("row", { name: "Chat" }).innerText(), /^Chat\s+24\s/);
  assert.match(await page.getByRole("row", { name: "Summary" }).innerText(), /^Summary\s+2\s/);

  await type(page, "What else?");
  await see(page, "I am a scripted model");
});

pageTest(
  "the Japanese story, with the hint in the person's own words",
  async (page) => {
    assert.equal(await page.locator("html").getAttribute("lang"), "ja");
    await playTurns(page, 2);
    await see(page, /^複数のタスクが進行中のまま.*リクエスト 10 を見る$/);
    await press(page, "編集");
    await page.getByRole("textbox", { name: "ルール", exact: true }).fill("日付は JST で比べる。");
    await page.keyboard.press("Enter");
    await see(page, "+ - 日付は JST で比べる。");
    assert.match(await memoryOf(page, "プロジェクトメモリ").inputValue(), /JST で比べる。\n$/);
    await playTurns(page, 1);
    assert.match(await page.locator(".remark").innerText(), /お客様向けの文面は敬語で書く/);
    await see(page, /新しいメッセージが届いたため.*リクエスト 18 を見る$/);
    await assertPausedOnce(
      page,
      "呼び出しを一度止めて",
      "必ずテストを実行する",
      "4 ファイルを変更",
    );

    await visit(page, "English");
    await see(page, "A tap on the shoulder");
    await visit(page, "日本語");
    await see(page, "3 件中 3 件完了");
  },
  { locale: "ja-JP" },
);

pageTest("Not now and Never leave memory alone, and a no outlives the chat", async (page) => {
  const before = await memoryOf(page).inputValue();
  await playTurns(page, 2);
  await press(page, "Not now");
  await press(page, "Show");
  await press(page, "Never");
  await page.reload();
  await press(page, "Undo");
  await press(page, "Never");

  await press(page, "New chat");
  await press(page, "Keep memory");
  await playTurns(page, 2);
  await see(page, "Summary is up to date");
  await page.getByText("Decisions", { exact: true }).click();
  await see(page, "Never Keep money in integer cents");
  assert.equal(await page.getByRole("note").count(), 0);
  assert.equal(await memoryOf(page).inputValue(), before);

  await press(page, "New chat");
  await press(page, "Reset everything");
  assert.equal(await memoryOf(page, "Summary").inputValue(), "");
  assert.equal(await page.locator(".decisions").innerText(), "None yet");
});

pageTest("a summary that the person writes can bring a hint, and can be cleared", async (page) => {
  const summary = memoryOf(page, "Summary");
  await summary.fill("Amounts moved to integer cents for the third time, after tax and refunds.");
  await summary.blur();
  await button(page, "Save").waitFor();
  await summary.fill("");
  await summary.blur();
  await page.reload();
  assert.equal(await summary.inputValue(), "");
  await button(page, "Save").waitFor();
});

pageTest("a request shows the reminder and the reusable prefix in both modes", async (page) => {
  await playTurns(page, 1);
  await visit(page, "See request 10");
  const marked = page.locator(".wire tr", { has: page.locator("mark") });
  assert.match(await marked.innerText(), /^tool.*<system-reminder>.*Write the CSV exporter/s);
  assert.doesNotMatch(await marked.locator("td").first().innerText(), /system-reminder/);
  await see(page, "Cache lost 0");

  await page.getByRole("radio", { name: "sticky" }).press("ArrowRight");
  await see(page, "Would have been sent");
  assert.match(await marked.innerText(), /^user/);
  assert.equal(await page.locator("td.reused").count(), 1);
  assert.ok((await page.locator("td.lost").count()) > 15);

  await page.getByRole("radio", { name: /^10/ }).press("ArrowRight");
  await page.getByRole("group", { name: "Request 11" }).waitFor();
  assert.equal(await marked.count(), 0);
  await page.getByRole("radio", { name: "sticky" }).check();
  await see(page, "Cache lost 0");
  assert.equal(await marked.count(), 1);
});

pageTest("a reload loses nothing, even in the middle of a turn or an edit", async (page) => {
  await page.locator(".suggestion:visible").click();
  await see(page, "0 of 3 done");
  await page.reload();
  await press(page, "Continue the reply");
  await page.locator(".copy").waitFor();
  await playTurns(page, 1);
  await press(page, "Edit");
  await page.keyboard.type("Half a thought");
  await memoryOf(page, "Foundation").fill("- Be kind.");
  await page.getByRole("textbox", { name: "Message", exact: true }).fill("A draft");
  await press(page, "Dark theme");

  const everything = async () => [
    await page.locator("header").ariaSnapshot(),
    await page.locator(".chat").ariaSnapshot(),
    await page.locator(".project").ariaSnapshot(),
  ];
  const before = await everything();
  await page.reload();
  assert.deepEqual(await everything(), before);
  assert.equal(await page.locator(".tapped").count(), 1);
  await press(page, "Save");
  await see(page, /^\+ .*Half a thought/);
});

pageTest("a second tab follows the first, and can take over", async (page) => {
  const other = await page.context().newPage();
  await other.goto(site);
  await memoryOf(page).fill("- From the first tab.");
  await playTurns(page, 1);
  await see(other, "Could you check the");
  assert.equal(await memoryOf(other).inputValue(), "- From the first tab.");
  await playTurns(other, 1);
  await press(page, "Save");
  await see(other, "Saved to project memory");
  assert.match(await memoryOf(other).inputValue(), /^- From the first tab.\n- Keep money/);
});

pageTest("a damaged store is set aside, and a full one is reported", async (page) => {
  await page.evaluate(`localStorage["shouldertap.1.chat.en"] = '{"history":['`);
  await page.reload();
  await see(page, "The stored chat could not be read");
  assert.equal(
    await page.evaluate(`localStorage["shouldertap.1.chat.en.damaged"]`),
    '{"history":[',
  );
  await page.evaluate(`Storage.prototype.setItem = () => { throw new Error("quota"); }; 0`);
  await memoryOf(page).fill("- One more rule.");
  await see(page, "storage is full or turned off");
});

pageTest("B19: the chosen language holds at the bare address", async (page) => {
  await visit(page, "日本語");
  await memoryOf(page, "プロジェクトメモリ").fill("- 敬語で書く。");
  await page.goto(site);
  assert.equal(await page.locator("html").getAttribute("lang"), "ja");
  assert.equal(await memoryOf(page, "プロジェクトメモリ").inputValue(), "- 敬語で書く。");
  await visit(page, "English");
  await see(page, "A tap on the shoulder");
  await page.goto(site);
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});

pageTest("B20: the scripted model says why a contradiction gets no remark", async (page) => {
  await type(page, "Use npm, never pnpm.");
  await page.locator(".copy").waitFor();
  await see(page, "they get no remark even if they contradict it");
  assert.equal(await page.locator(".remark").count(), 0);
});
