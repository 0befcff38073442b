import assert from "node:assert/strict";
import { assertAccessible, button, pageTest, playTurns, see } from "./browser.mjs";
import { drop, onDisk } from "./files.mjs";

for (const [name, options] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 320, height: 640 } },
  "a Japanese phone": { locale: "ja-JP", viewport: { width: 320, height: 640 } },
})) {
  async function everyView(page, t) {
    await assertAccessible(page, "the empty chat");
    await playTurns(page, 2);
    await page.locator(".aside").waitFor();
    await page.locator(".steps summary").first().click();
    await assertAccessible(page, "a hint");
    await page.locator(".aside .primary").click();
    await playTurns(page, 1);
    await assertAccessible(page, "a diff and a remark");

    for (const view of ["project", "requests/10/sticky", "requests/10/ephemeral", "replay"]) {
      await page.evaluate(`location.hash = "/${view}"`);
      await page.locator(`.${view.split("/")[0]}`).waitFor();
      await assertAccessible(page, view);
    }
    await page.locator(".replay .drop button").click();
    await page.locator(".chart svg").waitFor();
    await assertAccessible(page, "the chart");

    await page.evaluate(`location.hash = "/learn"`);
    await page.locator(".learn").waitFor();
    await assertAccessible(page, "learn");
    const said = JSON.stringify([{ role: "user", content: "Always use pnpm here, not npm." }]);
    const path = onDisk(t, { "app/a.json": said, "app/b.json": said, "CLAUDE.md": "# Rules\n" });
    await drop(page, path("app"), path("CLAUDE.md"));
    await page.locator(".rule button").first().click();
    await page.locator(".rule ins").waitFor();
    await assertAccessible(page, "a suggestion");
    await page.locator(".rule .primary").click();
    await page.locator(".changed").waitFor();
    await assertAccessible(page, "the changed memory");

    await page.evaluate(`location.hash = "/project"`);
    for (const opener of await page.locator(".model, .tools button:not(.theme)").all()) {
      await opener.click();
      await assertAccessible(page, await opener.innerText());
      await page.keyboard.press("Escape");
    }
  }
  pageTest(`every view passes axe and fits ${name}`, everyView, options);
}

pageTest("the story can be played by keyboard, and is announced", async (page) => {
  async function reach(target) {
    await target.waitFor();
    for (let tabs = 0; tabs < 60; tabs++) {
      if (await target.and(page.locator(":focus")).count()) return page.keyboard.press("Enter");
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${target}`);
  }
  const announced = (text) =>
    page.getByRole("status").getByText(text).waitFor({ state: "attached" });

  await reach(page.getByRole("button", { name: "Send next" }));
  await announced("Reminded the agent");
  await announced("Could you check the totals?");
  await reach(page.getByRole("button", { name: "Send next" }));
  await announced("Integer cents keep coming up");
  await reach(button(page, "Save"));
  await see(page, "Saved to project memory");
  await page.locator(".aside:focus").waitFor();
});

pageTest("the theme follows the system until it is chosen", async (page) => {
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await button(page, "Dark theme").click();
  assert.equal(await background(), light);
});
