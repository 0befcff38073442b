import { count } from "./count.js";

export const requests = {
  requests: {
    title: "What the model saw",
    none: "Send a message, and each request will be here.",
    request: "Request",
    numbered: (number: number) => `Request ${number}`,
    mode: "Mode",
    about: {
      sticky:
        "A reminder goes at the end and stays there, so every request begins with the one before. This chat runs in this mode.",
      ephemeral:
        "A reminder goes into your latest message, once. Everything after it is processed again, and again when it is removed.",
    },
    stored: "Stored history",
    sent: { sticky: "Sent", ephemeral: "Would have been sent" },
    reminded: "New reminder",
    cache: { reused: "Reusable prefix", lost: "Cache lost", new: "New" },
    unit: "in characters",
    waiting: "This request is waiting for its reply.",
    unanswered: "This request has no reply.",
    lostInAll: (chars: number) =>
      `Over all requests, this mode loses ${chars === 0 ? "no" : `${count(chars, "character")} of`} cache.`,
  },
};
