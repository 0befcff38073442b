// Which messages say a known rule again. The model that finds the rules is scripted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { load } from "./support.mjs";

const { Learner } = await load("learn/learner.js");
const { saidAgain } = await load("learn/known.js");
const { whatIsDue } = await load("learn/pace.js");

/** The index after `rule` was found in `quotes`, each from a conversation of its own. */
async function knownFrom(rule, quotes) {
  const learner = await Learner.start(createTap({ memory: "" }));
  quotes.forEach((text, at) => {
    const words = { source: "codex", conversation: `past-${at}`, said: [{ text, kind: "person" }] };
    learner.read(`/transcripts/past-${at}.jsonl`, "", words);
  });
  learner.plan();
  await learner.judge(0, async () => `RULE: ${rule}\nSAID: 1-${quotes.length}`);
  return learner.known();
}

const CASES = [
  {
    rule: "Open new pull requests as drafts.",
    quotes: ["push it and open a draft PR", "make the PR a draft", "open a PR"],
    again: [
      "fix the cart and open it as a draft PR",
      "Can you open the cart fix as a draft pull request?",
      "Looks good. Make the PR a draft please",
      "I told you to open PRs as drafts",
    ],
    not: [
      "open a PR",
      "don't open it as a draft PR",
      "open the PR, not as a draft",
      "draft a reply to the PR",
      "why did you open a draft PR?",
      "I opened a draft PR",
      "opening draft PRs is wrong",
      "Look:\n```\nopen a draft PR\n```",
    ],
  },
  {
    rule: "Open PRs against main.",
    quotes: ["open the PR against main", "always open PRs against main"],
    again: ["commit, then open a PR against main"],
    not: ["open a PR against develop", "open a PR against develop, not main"],
  },
  {
    rule: "Use pnpm, never npm.",
    quotes: ["Always use pnpm in this repo, not npm."],
    again: ["Add lodash, and use pnpm.", "use pnpm instead of npm"],
    not: ["use npm, not pnpm", "use yarn, never npm", "pnpm", "pnpm crashed"],
  },
  {
    rule: "Run the linter before committing.",
    quotes: ["run the linter before you commit"],
    again: ["Fix it and run the linter before committing"],
    not: ["run the linter after committing", "commit before running the linter"],
  },
  {
    rule: "Never commit without tests.",
    quotes: ["don't commit without tests"],
    again: ["Please never commit without a test"],
    not: ["commit the tests", "commit without tests"],
  },
  {
    rule: "プルリクエストはドラフトで作成する。",
    quotes: ["PRはドラフトで作って", "プルリクはドラフトにしてください"],
    again: ["カートを直してPRはドラフトで作って", "テストを足して、ドラフトでPRを作成して下さい。"],
    not: [
      "PRを作って",
      "PRはドラフトで作らないで",
      "ドラフトでPRを作成するのはダメ",
      "ドラフトでPRを作成しました",
      "記事のドラフトを作って",
    ],
  },
  {
    rule: "PRはmainに向けて出す。",
    quotes: ["PRはmainに向けて出して"],
    again: ["直したら、PRはmainに向けて出してね"],
    not: ["PRはdevelopに向けて出して"],
  },
];

for (const { rule, quotes, again, not } of CASES) {
  test(`"${rule}" is heard inside a request, and its opposites and neighbours are not`, async () => {
    const known = await knownFrom(rule, quotes);
    const heard = [...again, ...not].filter((it) => saidAgain(known, it, "now").length > 0);
    assert.deepEqual(heard, again);
  });
}

test("each conversation counts once, and a rule needs two", async () => {
  const known = await knownFrom("Use pnpm.", ["please use pnpm"]);
  const count = (...args) => saidAgain(known, "use pnpm", ...args)[0]?.conversations;
  const heard = ["yesterday", "yesterday", "now"].map((it) => [0, it]);
  assert.deepEqual([count("past-0"), count("now"), count("now", heard)], [undefined, 2, 3]);
});

test("each failed background run in a row doubles the wait, and a success ends that", () => {
  function daysToWait(...runs) {
    const past = runs.flat().map((kind) => ({ kind, time: 1 }));
    const calendar = { past, newConversations: 3, lastLearnt: 0, mayLearn: true };
    const isDue = (days) => whatIsDue({ ...calendar, now: 1 + days * 86_400_000 }).learn;
    return [...Array(100).keys()].find(isDue);
  }
  const [good, bad] = [["learn"], ["learn", "learn-failed"]];
  const histories = [[good], [bad], [bad, bad], [bad, good], [bad, good, bad], Array(40).fill(bad)];
  assert.deepEqual(
    histories.map((runs) => daysToWait(...runs)),
    [1, 2, 4, 1, 2, 64],
  );
});
