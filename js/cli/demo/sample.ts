/**
 * The demo's project. All of it is made up. It is kept as text in a module, because a real
 * CLAUDE.md here would be loaded by the agents of those who work on shouldertap.
 */

export const NAME = "seed-shop";

export const MEMORY = `# Seed shop

A made-up shop for garden seeds, which is the sample project of shouldertap's demo.

## Rules

- Run the linter before every commit.
- Open pull requests as drafts.
- Keep error messages short and friendly.
`;

/**
 * Each conversation, by its day. A line starts with `>` for the person's words, `$` for a command
 * that the agent runs, `+` for a file that it writes, and `<` for its reply.
 */
export const CONVERSATIONS: Record<string, string> = {
  "2026-03-02": `
    > Add a search box to the catalogue.
    $ npm install fuse.js
    < I have added fuse.js for the search.
    > Use pnpm here, not npm.
    $ rm package-lock.json && pnpm add fuse.js
    + src/catalogue/search.ts
    $ pnpm lint
    $ git commit -am "Add a search box"
    $ gh pr create --draft --fill
    < The search box is in a draft pull request.`,

  "2026-03-05": `
    > The basket forgets its contents after a reload.
    + src/basket/storage.ts
    $ pnpm test
    $ git commit -am "Keep the basket after a reload"
    < The basket is stored in the browser, and the tests pass.
    > CI failed. Please run the linter before you commit.
    + src/basket/storage.ts
    $ pnpm lint
    $ git commit -am "Remove an unused import"
    < The linter passes.`,

  "2026-03-10": `
    > 注文に発送予定日を追加してください。
    + src/orders/shipping.ts
    < 発送予定日を日本時間で保存するようにしました。
    > 日時は UTC で保存してください。
    + src/orders/shipping.ts
    $ pnpm lint
    $ git commit -am "Add a shipping date"
    $ gh pr create --draft --fill
    < UTC に直して、ドラフトの PR を作りました。`,

  "2026-03-13": `
    > Export the orders as CSV.
    $ npm install csv-stringify
    < I have added csv-stringify.
    > No, use pnpm. npm leaves a second lockfile.
    $ rm package-lock.json && pnpm add csv-stringify
    + src/orders/export.ts
    $ git commit -am "Export orders as CSV"
    $ gh pr create --draft --fill
    < The export is in a draft pull request.`,

  "2026-03-18": `
    > クーポンに有効期限を付けてください。
    + src/coupons/expiry.ts
    $ git commit -am "Let coupons expire"
    < 有効期限を追加しました。
    > また日本時間になっています。保存は UTC で。
    + src/coupons/expiry.ts
    $ pnpm lint
    $ git commit -am "Store the expiry in UTC"
    < UTC で保存するように直しました。`,

  "2026-03-24": `
    > Show a sowing calendar on each product page.
    $ npm install date-fns
    < I have added date-fns.
    > pnpm please
    $ rm package-lock.json && pnpm add date-fns
    + src/catalogue/calendar.ts
    $ git commit -am "Show a sowing calendar"
    < The calendar is committed.
    > You skipped the linter again.
    $ pnpm lint
    $ gh pr create --draft --fill
    < The linter passes, and the draft pull request is open.`,
};
