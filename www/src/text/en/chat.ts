import type { Purpose } from "shouldertap";
import { count } from "./count.js";

const FAILED: Record<Purpose, string> = {
  summary: "The summary was not refreshed.",
  hint: "The search for a hint failed.",
  consistency: "Your message was not checked against memory.",
  memory: "The rule could not be worded.",
};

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
    reminded: (chars: number, why: string) =>
      `Reminded the agent of its tasks (${count(chars, "character")}), because ${why}.`,
    reasons: {
      "person-spoke": "a new message came while the list lay idle",
      "several-in-progress": "several stayed in progress with no update",
      "long-list": "many stayed open with no update",
      idle: "the list had not been updated for a long while",
    },
    paused: (rule: string) => `Paused a call once, and showed the agent the rule: “${rule}”`,
    seeRequest: (number: number) => `See request ${number}`,
    waiting: "The model is taking a while. You can keep waiting, or press Stop.",
    cut: {
      stopped: "Cut off: the reply was stopped.",
      failed: "Cut off: the rest of the reply did not arrive.",
      length: "Cut off: the model reached its length limit.",
      filter: "Cut off by the server's content filter.",
      ended: "Cut off: the server ended the reply early.",
    },
    limit: (requests: number) =>
      `Paused after ${count(requests, "request")} in a row, because the model keeps calling tools and each request costs tokens. Continue the reply if it should go on.`,
  },
  composer: {
    message: "Message",
    scripted: "Message the scripted model",
    next: "Send next",
    send: "Send",
    stop: "Stop",
    resume: "Continue the reply",
    edit: "Edit my message",
    takeBack: "Take it back",
    elsewhere: "Another tab is working on this chat. You can send when it has finished.",
  },
  hint: {
    title: "Memory hint",
    remark: "Consistency remark",
    message: "Your message",
    evidence: "Evidence",
    rule: "Rule",
    save: "Save",
    edit: "Edit",
    later: "Not now",
    never: "Never",
    saved: "Saved to project memory.",
    alreadyThere: "Project memory already has this rule.",
    problems: {
      empty: "Write the rule in a few words, or press Cancel.",
      long: (limit: number) => `Shorten the rule to ${limit.toLocaleString("en")} characters.`,
      masked: "Word the rule without [secret], which stands for a secret that was hidden.",
      notSaved: "The rule was not saved. Write it in your own words, and save again.",
    },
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
    due: (requests: number) => `Next reminder in ${count(requests, "request")} at the latest`,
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
  decisions: {
    title: "Decisions",
    none: "None yet",
    waiting: (hints: number) => `${count(hints, "hint")} undecided`,
    status: {
      pending: "Undecided",
      accepted: "Saved",
      removed: "No longer in memory",
      dismissed: "Never",
    },
    offer: { pending: "Show the hint", removed: "Offer it again", dismissed: "Undo" },
  },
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
    addressFormat: "An http or https address, without a password or a query",
    name: "Model name",
    nameFormat: "The name that the server knows the model by. It cannot be blank",
    key: "API key (optional)",
    keyFormat: "Only plain letters, digits and signs, without full-width characters",
    keyNote: "The key is never stored. Enter it again after a reload.",
    connect: "Connect",
    useScripted: "Use the scripted model",
  },
  startOver: {
    title: "New chat",
    about:
      "This conversation and its tasks will be deleted. Memory and your decisions can stay. Reset everything also deletes what Replay and Learn have kept, including your model's answers.",
    behind: (messages: number) =>
      `The summary is ${count(messages, "message")} behind. Refresh it first, or the next chat will not know what was said since.`,
    keep: "Keep memory",
    forget: "Reset everything",
  },
  server: {
    unreachable: (address: string) =>
      `Could not reach ${address}. Check that the server is running and allows this page (CORS).`,
    silent: (minutes: number) =>
      `The server did not answer for ${count(minutes, "minute")}. Check that it is working, or choose a faster model.`,
    key: "The server wants a valid API key. Keys are not stored, so enter it again after a reload.",
    credit: "The server asks for payment (402). Check the credit of your account.",
    forbidden: "The server denied access (403). Check that your API key may use this model.",
    notFound: (status: number, address: string) =>
      `No such model or chat API was found at ${address} (${status}). Check the model name and the base URL, which usually ends in /v1.`,
    rateLimit:
      "The server is limiting your requests (429). Wait a moment and try again, or check your quota.",
    down: (status: number) =>
      `The server, or a gateway in front of it, failed (${status}). Try again in a moment.`,
    refused: (status: number) =>
      `The server refused the request (${status}). Check that the model exists and can call tools, or start a new chat if this one is too long.`,
    notStreamed:
      "The server's answer was not a stream. Check the base URL, and that the server supports streaming.",
    unreadable:
      "The server sent something that could not be read. Try again, or check that it is OpenAI-compatible.",
    reported: "The server reported an error in place of a whole reply. Try again in a moment.",
    dropped: "The connection ended before the reply did. Check the server, and try again.",
    length:
      "The model reached its length limit before it had answered. Raise the server's limit, or start a new chat.",
    filter: "The server's content filter held the answer back. Try other words.",
    ended: "The server ended the reply before it was whole. Try again.",
    quoted: (advice: string, words: string) => `${advice} The server said: “${words}”`,
  },
  errors: {
    background: (purpose: Purpose, cause: string) => `${FAILED[purpose]} ${cause}`,
    noText: "The model gave no usable answer. Try again, or choose another model.",
    backoff: "Several checks in a row have failed, so the next ones are made less often.",
    storage:
      "This browser's storage is full or turned off, so a reload would lose the latest changes.",
    damaged: "The stored chat could not be read. It was set aside, and a new one was started.",
  },
};
