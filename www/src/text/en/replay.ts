import type { Verdict } from "shouldertap/replay";
import { count } from "./count.js";

const reasons: Record<string, string> = {
  "person-spoke": "You spoke while the list lay idle",
  "sub-agent-returned": "A sub-agent returned",
  "several-in-progress": "Several tasks were in progress",
  "long-list": "Many tasks were open",
  idle: "The list had been idle for long",
  compaction: "A compaction hid the list",
};

export const replay = {
  verdict: {
    worthIt: {
      yes: "Task reminders are worth installing here",
      no: "Task reminders are not worth installing here",
      unsure: "It is too early to tell whether reminders would help",
    },
    why({ reason, versions }: Verdict): string {
      const { onTarget, reminders } = versions[2];
      const hits = `${onTarget} of version 2's ${count(reminders, "reminder")} would have come when a list was stale or lost.`;
      return {
        "no-lists":
          "The agent never kept a task list that shouldertap can read. Most agents keep one only if their task tools are turned on, and Copilot's SQL list is not read.",
        "lists-kept-current": "The lists were nearly always kept up to date.",
        "too-few-lists": "There are too few task lists to judge by. A whole folder may tell more.",
        "stale-not-caught": `Lists went stale, but ${reminders === 0 ? "version 2 would have sent your agent nothing." : `too few were noticed: ${hits}`}`,
        "stale-lists": `Task lists go stale: ${hits}`,
        "lost-lists": `Compactions hide open task lists: ${hits}`,
      }[reason];
    },
    sentences: (...sentences: string[]) => sentences.join(" "),
    lists: ({ conversations, withList, gaps, stale, lost }: Verdict) =>
      withList === 0
        ? `${count(conversations, "conversation")} read.`
        : `${withList} of ${count(conversations, "conversation")} kept a list. Of ${count(gaps, "gap")} between task writes, ${stale} ended stale.${lost > 0 ? ` Compactions hid ${count(lost, "open list")}.` : ""}`,
    cost: (version: number, cost: Verdict["versions"][2], stale: number) =>
      `Timing version ${version} would have sent ${count(cost.reminders, "reminder")} ${stale > 0 ? `and caught ${cost.staleCaught} of ${count(stale, "stale gap")} ` : ""}(about ${count(cost.tokensAdded, "token")}, and ${cost.tokensResent.toLocaleString("en")} resent from cache).`,
    silent: (version: number) => `Timing version ${version} would have sent no reminder.`,
    remindThemselves:
      "Only the reminders that your agent would get are counted. Claude Code and Qwen Code remind of idle lists themselves.",
    proxy:
      "“Stale” is a proxy: the agent then closed several tasks at once, or left the list unfinished. It does not show that work was forgotten, or that a reminder would have helped.",
  },
  replay: {
    title: "Replay real conversations",
    about:
      "Drop your coding agent's transcripts, or a project's folder of them, to see whether reminders are worth installing. They never leave this browser.",
    useChat: "Use this chat",
    thisChat: "This chat",
    forget: "Forget these files",
    kept: (copies: number, lists: number, megabytes: number) =>
      copies === lists
        ? "This browser keeps these results over a reload, with a copy of each transcript that has a task list."
        : `This browser keeps these results over a reload, with copies of ${copies} of the ${count(lists, "transcript")} that have a task list (up to about ${megabytes} MB). After a reload, the sliders work only on those.`,
    outdated: (transcripts: number) =>
      `An earlier version of this page counted ${count(transcripts, "conversation")} differently, and kept no copy. Drop the files again to have them counted anew.`,
    transcript: "Conversation",
    staleGaps: (gaps: number) => count(gaps, "stale gap"),
    noListShort: "no task list",
    noList: (requests: number) =>
      `The agent kept no task list in this conversation's ${count(requests, "request")}, so no reminder would have been sent.`,
    after: "Patience, in idle requests",
    cooldown: "Requests between reminders",
    sliders:
      "Version 1 waits just that long, and version 2 scales its thresholds with it. The verdict uses the defaults, 8 and 8.",
    dropAgain:
      "This is the result for the defaults, 8 and 8. The page holds no copy of this transcript, so drop it again to try others.",
    idleAxis: "Requests since the last task write",
    chart: (requests: number, stale: number, second: number, first: number) =>
      `Idle requests over ${count(requests, "request")}, with ${count(stale, "stale gap")}. Version 2 sends ${count(second, "reminder")}, and version 1 sends ${first}.`,
    series: {
      idle: "Tasks open, no write",
      stale: "Ended stale",
      write: "Task write",
      version2: "Version 2 reminder",
      version1: "Version 1 reminder",
      compaction: "Compaction",
    },
    counts: (requests: number, writes: number, lost: number) =>
      `${count(requests, "request")}, ${count(writes, "task write")}${lost > 0 ? `, ${count(lost, "list")} lost at a compaction` : ""}`,
    timing: "Timing",
    version: (version: number) => `Version ${version}`,
    costs: {
      reminders: "Reminders",
      staleCaught: "Stale gaps caught",
      tokensAdded: "Tokens added",
      tokensResent: "Tokens resent from cache",
    },
    ephemeral: (chars: number) =>
      `Tokens are estimates, for sticky mode. In ephemeral mode, version 2 would lose ${count(chars, "character")} of cache.`,
    sent: (version: number, reminders: number) =>
      `Version ${version}: ${reminders === 0 ? "no reminder" : count(reminders, "reminder")}`,
    reasons,
    inStaleGap: "in a stale gap",
    leftOpen: (tasks: number) => `${tasks === 0 ? "No task" : count(tasks, "task")} left open`,
    skipped: (all: number, lines: string) => `Skipped ${count(all, "malformed line")}: ${lines}`,
  },
};
