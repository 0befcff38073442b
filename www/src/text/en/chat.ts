import { count } from "./count.js";

export const chat = {
  scripted: "Scripted model",
  welcome: {
    title: "A tap on the shoulder, only when it helps",
    points: [
      [
        "For the agent",
        "When it forgets its task list, one reminder rides along with a request. The stored history stays clean.",
      ],
      [
        "For you",
        "When a project rule keeps coming up, you get one gentle hint. Memory changes only if you say so.",
      ],
    ],
  },
  log: {
    title: "Conversation",
    you: "You: ",
    assistant: "Assistant: ",
    emptyReply: "(an empty reply)",
    copy: "Copy",
    copied: "Copied",
    steps: (calls: number) => count(calls, "tool call"),
    reminded: (chars: number) =>
      `Reminded the agent of its tasks, in ${count(chars, "character")}.`,
    seeRequest: (number: number) => `See request ${number}`,
  },
  composer: {
    message: "Message",
    scripted: "Message the scripted model",
    next: "Send next",
    send: "Send",
    stop: "Stop",
    resume: "Continue the reply",
  },
  hint: {
    title: "Memory hint",
    remark: "Consistency remark",
    evidence: "Evidence",
    rule: "Rule",
    save: "Save",
    edit: "Edit",
    later: "Not now",
    never: "Never",
    saved: "Saved to project memory.",
    alreadyThere: "Project memory already has this rule.",
    closed: {
      later: ["A hint is set aside.", "Show"] as [string, string],
      never: ["This will not be suggested again.", "Undo"] as [string, string],
    },
  },
  tasks: {
    title: "Tasks",
    none: "None yet",
    tally: (done: number, all: number) => `${done} of ${all} done`,
    status: {
      pending: "pending",
      in_progress: "in progress",
      blocked: "blocked",
      completed: "done",
      cancelled: "cancelled",
    },
  },
  meter: {
    title: "Next reminder",
    due: (requests: number) => `Next reminder in ${count(requests, "request")}`,
    quiet: "Quiet until the task list changes",
    nothingOpen: "No open task, so no reminder",
  },
  layers: {
    title: "Memory",
    foundation: "Foundation",
    memory: "Project memory",
    summary: "Summary",
    about: { foundation: "beyond this project", memory: "lasting rules", summary: "recent work" },
    empty: "Nothing yet",
    refresh: "Refresh summary",
    refreshing: "Refreshing…",
    fresh: "Summary is up to date",
    stale: (messages: number) => `${count(messages, "message")} behind`,
  },
  decisions: { title: "Decisions", saved: "Saved", undo: "Undo", none: "None yet" },
  usage: {
    title: "Usage",
    columns: ["Purpose", "Calls", "Tokens in", "Out"],
    purposes: {
      chat: "Chat",
      summary: "Summary",
      hint: "Hints",
      consistency: "Consistency",
      memory: "Wording",
    },
    failures: (calls: number) => `${count(calls, "background call")} failed.`,
    scripted: "The scripted model uses no tokens.",
  },
  model: {
    title: "Choose a model",
    named: (name: string) => `Model: ${name}`,
    about:
      "Any OpenAI-compatible server that allows requests from this page (CORS). It gets the chat, and the calls for summaries, hints and consistency.",
    address: "Base URL",
    addressRule: "An http or https address, without a password or a query",
    name: "Model name",
    key: "API key (optional)",
    keyNote: "The key is never stored. Enter it again after a reload.",
    connect: "Connect",
    useScripted: "Use the scripted model",
  },
  startOver: {
    title: "New chat",
    about: "This conversation and its tasks will be deleted. Memory and your decisions can stay.",
    keep: "Keep memory",
    forget: "Reset everything",
  },
  errors: {
    unreachable: (address: string) =>
      `Could not reach ${address}. Is the server running, and does it allow this page (CORS)?`,
    key: "The server wants a valid API key. Keys are not stored, so enter it again after a reload.",
    status: (status: number, body: string) => `The server answered ${status}: ${body}`,
    cutOff: "The server's stream ended before the reply did.",
    summary: (reason = "the model gave no new one") => `The summary was not refreshed: ${reason}`,
    storage:
      "This browser's storage is full or turned off, so a reload would lose the latest changes.",
    damaged: "The stored chat could not be read. It was set aside, and a new one was started.",
  },
};
