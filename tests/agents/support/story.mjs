// The same conversation for every host: a plan, idle steps, a compaction, and a resume.
//
// A driver, in ../drivers, is what differs between hosts:
//   name, title
//   setUp(home, url)                  points the host at the model, with its task tools on
//   afterInstall(home)                what the person has to do after `install`, if anything
//   say(home, prompt, { resume })     runs one turn in a new process; gives what the person sees
//   plan(tasks, request)              the replies that write the list, each a list of calls
//   idle(step, home)                  a harmless call, different at each step
//   kindOf(request)                   "main", "summary", or "aside" for titles and the like
//   fullTokens                        a token count at which the host compacts
//   keepsCurrentTurn                  true if a compaction only replaces earlier turns
//   compact(home)                     only for a host that does not compact within a turn
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Home } from "./home.mjs";
import { startModel } from "./model.mjs";

/** Four open tasks make a long list, which is reminded on the eighth idle request. */
export const TASKS = [
  { id: "1", subject: "Read the price list", status: "completed" },
  { id: "2", subject: "Convert prices to cents", status: "in_progress" },
  { id: "3", subject: "請求書のテストを直す", status: "pending" },
  { id: "4", subject: "Round the totals", status: "pending" },
  { id: "5", subject: "Note it in the changelog", status: "pending" },
];
export const IDLE_STEPS = 12;
const COOLDOWN = 8;

const SUMMARY =
  "<summary><state_snapshot>The shop is being fixed. Files were read.</state_snapshot></summary>";

export const count = (text, part) => text.split(part).length - 1;
const mentions = (request) => count(request.text, TASKS[1].subject);

/** A home whose host talks to a model that gives the replies in `queue`, and then "Done." */
export async function startHost(context, driver, { installed, settings } = {}) {
  const home = new Home();
  const queue = [];
  const model = await startModel((request) => {
    request.kind = driver.kindOf(request);
    if (request.kind !== "main") return { text: driver.aside?.(request) ?? SUMMARY };
    if (typeof queue[0] === "function") queue.unshift(...queue.shift()(request));
    const reply = queue.shift() ?? { text: "Done." };
    request.part = reply.part;
    return reply;
  });
  context.after(() => {
    model.close();
    if (!process.env.KEEP_HOMES) return home.remove();
    home.write(
      "requests.json",
      model.requests.map(({ kind, part, body }) => ({ kind, part, body })),
    );
    context.diagnostic(home.dir);
  });
  await driver.setUp(home, model.url);
  if (settings) home.write(".config/shouldertap/settings.json", settings);
  if (installed) await home.npx("install", driver.name, "--yes");
  if (installed) await driver.afterInstall?.(home);
  return { home, model, queue };
}

/** For `queue`: the replies that write the list, once the tools on offer are known. */
export const planning = (driver) => (request) =>
  driver.plan(TASKS, request).map((calls) => ({ calls }));

/** Plays the story, and gives the requests of each part and what they show. */
export async function playStory(context, driver, { installed }) {
  const { home, model, queue } = await startHost(context, driver, { installed });
  let step = 0;
  const idle = (part, length) =>
    Array.from({ length }, () => ({ part, calls: [driver.idle(++step, home)] }));

  queue.push(planning(driver), ...idle("idle", IDLE_STEPS));
  if (driver.compact) {
    await driver.say(home, "Fix the shop.", {});
    await driver.compact(home);
    queue.push(...idle("compacted", COOLDOWN));
    await driver.say(home, "Go on.", { resume: true });
  } else if (driver.keepsCurrentTurn) {
    await driver.say(home, "Fix the shop.", {});
    queue.push({ calls: [driver.idle(++step, home)], tokens: driver.fullTokens });
    queue.push(...idle("compacted", COOLDOWN));
    await driver.say(home, "Go on.", { resume: true });
  } else {
    queue.at(-1).tokens = driver.fullTokens;
    queue.push(...idle("compacted", COOLDOWN));
    await driver.say(home, "Fix the shop.", {});
  }
  queue.push(...idle("resumed", IDLE_STEPS));
  await driver.say(home, "Carry on.", { resume: true });

  const part = (name) => model.requests.filter((request) => request.part === name);
  const parts = { idle: part("idle"), compacted: part("compacted"), resumed: part("resumed") };
  const seen = {
    /** The requests since the last write, from 1, that name the open tasks once more. */
    remindedAt: remindedAt(parts.idle[0], parts.idle),
    compactions: model.requests.filter(({ kind }) => kind === "summary").length,
    listAfterCompaction: TASKS.slice(1).every(({ subject }) =>
      parts.compacted[0]?.text.includes(subject),
    ),
    remindedAfterResume:
      JSON.stringify(parts.resumed[0].messages.at(-1)).includes(TASKS[1].subject) ||
      remindedAt(parts.resumed[0], parts.resumed).length > 0,
  };
  if (process.env.RESULTS) {
    const file = join(process.env.RESULTS, `${driver.title}.${installed ? "with" : "alone"}.json`);
    const later = model.requests.slice(model.requests.indexOf(parts.compacted[0]));
    const listBackAt = later.filter(({ kind }) => kind === "main").findIndex(mentions) + 1;
    writeFileSync(file, JSON.stringify({ title: driver.title, listBackAt, ...seen }));
  }
  return { home, requests: model.requests, ...parts, seen };
}

function remindedAt(before, requests) {
  const isReminded = (request, at) => mentions(request) > mentions(requests[at - 1] ?? before);
  return requests.flatMap((request, at) => (isReminded(request, at) ? [at + 1] : []));
}
