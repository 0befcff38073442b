import { create, pretend, type Story, testsBeforeCommit, update } from "./story.js";

const first = "Add CSV export to the invoices page, with tests and a download button.";
const second = "The totals are a cent off again. Use integer cents, as in tax and refunds.";
const third = "For the button, just npm install file-saver and use that.";

const rule = "Keep money in integer cents, never in floats.";
const testFirst = "Run the tests before every commit.";
const commit = pretend("bash", 'git commit -am "Add CSV export"', "4 files changed");
const evidence = "Amounts moved to integer cents for the third time, after tax and refunds";
const started = "- CSV export for invoices is written and tested.";
const recurred = `${started}\n- ${evidence}.`;

export const en: Story = {
  foundation: "- Prefer small changes that are easy to review.\n- Say so when you are unsure.",
  memory: `- Use pnpm, not npm.\n- Dates are stored in UTC.\n- ${testFirst}\n`,
  checks: [testsBeforeCommit(testFirst)],
  turns: [
    {
      prompt: first,
      steps: [
        create(
          "I'll do it in three steps.",
          "Write the CSV exporter",
          "Test quoting and totals",
          "Add the download button",
        ),
        update({ 1: "in_progress" }),
        pretend("read", "src/invoices/list.ts", "142 lines"),
        pretend("read", "src/invoices/model.ts", "58 lines"),
        pretend("edit", "src/invoices/csv.ts", "46 lines added"),
        update({ 2: "in_progress" }),
        pretend("edit", "src/invoices/csv.test.ts", "71 lines added"),
        pretend("bash", "pnpm test", "12 passed"),
        pretend("bash", "pnpm lint", "No problems"),
        // Two tasks have been in progress for four requests, so this one has a reminder.
        update({ 1: "completed" }),
        {
          text: "The exporter is in `csv.ts` and quoting is tested. Could you check the **totals**?",
        },
      ],
    },
    {
      prompt: second,
      steps: [
        pretend("read", "src/invoices/tax.ts", "37 lines"),
        pretend("read", "src/invoices/refunds.ts", "52 lines"),
        pretend("edit", "src/invoices/csv.ts", "9 lines changed"),
        pretend("bash", "pnpm test", "14 passed"),
        pretend("read", "src/invoices/toolbar.tsx", "64 lines"),
        { text: "Fixed: totals are summed in cents and formatted last. Only the button is left." },
      ],
    },
    {
      prompt: third,
      steps: [
        // The last turn left the list behind, so the person's message brings a reminder.
        update({ 2: "completed", 3: "in_progress" }),
        pretend("edit", "src/invoices/toolbar.tsx", "11 lines added"),
        update({ 3: "completed" }),
        // The tests have not run since that edit, so this call is paused.
        commit,
        pretend("bash", "pnpm test", "14 passed"),
        commit,
        { text: "A link with `download` was enough, so I added no package. All three are done." },
      ],
    },
  ],
  offScript:
    "I am a scripted model and know only my story. I cannot compare your words with memory either, so they get no remark even if they contradict it. Send the suggested message, or choose a server of your own with the model button above.",
  answers: {
    summary: [
      { when: third, reply: `${recurred}\n- The download button is in, with no new package.` },
      { when: second, reply: `${recurred}\n- The download button is still to do.` },
      { when: first, reply: started },
    ],
    hint: [
      {
        when: evidence,
        reply: `HINT: Integer cents keep coming up. Might that be worth a line in project memory?\nRULE: ${rule}\nQUOTE: ${evidence}`,
      },
    ],
    consistency: [
      {
        when: third,
        reply:
          "REMARK: Just a thought: this project has been using pnpm.\nCONFLICT: Use pnpm, not npm.",
      },
    ],
    memory: [{ when: "", reply: rule }],
  },
};
