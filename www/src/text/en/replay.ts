import { count } from "./count.js";

export const replay = {
  replay: {
    title: "Replay a real session",
    about:
      "Drop a Claude Code or Codex transcript, or a JSON array of messages. It never leaves this browser.",
    choose: "Choose a file",
    useChat: "Use this chat",
    thisChat: "This chat",
    forget: "Forget this file",
    reading: "Reading",
    after: "Idle requests before a reminder",
    cooldown: "Requests between reminders",
    idleAxis: "Requests since the last task write",
    chart: (requests: number, writes: number, reminders: number) =>
      `Idle requests over ${count(requests, "request")}. Tasks were written in ${writes}, and sticky mode sent ${count(reminders, "reminder")}.`,
    series: {
      idle: "Tasks open",
      resting: "None open",
      write: "Task write",
      sticky: "Sticky reminder",
      ephemeral: "Ephemeral reminder",
      compaction: "Compaction",
    },
    counts: (requests: number, writes: number) =>
      `${count(requests, "request")}, ${count(writes, "task write")}`,
    costs: {
      reminders: "Reminders",
      charsAdded: "Characters added",
      charsResent: "Resent from cache",
      prefixLost: "Cached prefix lost",
    },
    leftOpen: (tasks: number) => `${tasks === 0 ? "No task" : count(tasks, "task")} left open`,
    skipped: (all: number, lines: string) => `Skipped ${count(all, "malformed line")}: ${lines}`,
    failed: (reason: string) => `This file cannot be replayed: ${reason}`,
  },
};
