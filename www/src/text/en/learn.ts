import type { Plan } from "shouldertap/learn";
import { count } from "./count.js";

export const learn = {
  learn: {
    title: "Find the rules that you keep repeating",
    about:
      "Drop a project's folder of transcripts and its memory file, such as CLAUDE.md or AGENTS.md. Nothing leaves this browser unless you send it to your own model.",
    chooseMemory: "Choose a memory file",
    read: (conversations: number) =>
      conversations === 0 ? "No conversation yet" : `${count(conversations, "conversation")} read`,
    countedOnce: "A resumed or forked conversation counts once.",
    memory: (name: string | undefined) =>
      name
        ? `Memory file: ${name}`
        : "No memory file yet. With one, you see which rules it holds, and new lines go into it.",
    forget: "Forget all this",
    kept: "This browser keeps the excerpts, the model's answers and what you dismissed. A reload or a change of language forgets the memory file and the lines added to it.",

    noModel:
      "A model finds far more than this list does. Choose your own with the model button at the top. You will be asked before anything is sent.",
    ask: "Have your model pick out the rules?",
    sends: "Sends",
    excerpts: ({ passages, conversations }: Plan, memory: string | undefined) =>
      `${count(passages, "excerpt")} from ${count(conversations, "conversation")}${memory ? `, ${memory}` : ""} and the rules found or dismissed so far; likely secrets are masked`,
    size: "Size",
    tokens: (tokens: number, prompts: number) =>
      `About ${count(tokens, "token")} in ${count(prompts, "prompt")}`,
    to: "To",
    address: (model: string, address: string) => `${model} at ${address}`,
    readFirst: "Read it first",
    part: (part: number, all: number) => `Prompt ${part} of ${all}`,
    laterParts:
      "A later prompt also holds the rules that the model has found by then, and some excerpts from earlier prompts.",
    promptSize: "Most tokens in a prompt",
    allJudged:
      "A model has answered about all of this. You can ask again, or choose another model first. The rules that were found and your decisions stay.",
    askAgain: "Ask again…",
    send: "Send it",
    sending: "Waiting for the model",
    waiting: (part: number, all: number) => `Waiting for the answer to prompt ${part} of ${all}`,
    unreadable: (answers: number) =>
      `${count(answers, "answer")} could not be read as a list of rules. Send what is left again, or choose a stronger model.`,
    failed: (reason: string) =>
      `${reason} Only what is still unanswered will be sent again. If the model's context is small, choose smaller prompts.`,

    found: (suggestions: number) =>
      suggestions === 0 ? "Nothing new to suggest" : count(suggestions, "suggestion"),
    needsTwo: "A suggestion needs the same request in at least two conversations.",
    foundNone: (hasFoundBefore: boolean) =>
      `Asked for rules that you repeat, the model found ${hasFoundBefore ? "no others" : "none"}.`,
    unjudged:
      "“Unjudged” means that no model checked it. It is only something that you said often, so reword it before you add it.",
    said: (conversations: number, judged: boolean) =>
      `Said in ${count(conversations, "conversation")}${judged ? "" : " · unjudged"}`,
    quotes: (quotes: number) => count(quotes, "more quote"),
    fromSummary: "from a summary",
    against: {
      "repeated-despite-memory": "Memory holds this, yet you had to say it:",
      undated: "Memory already holds this:",
      conflict: "It contradicts this line, which adding does not remove:",
    },
    more: "Show more",
    add: "Add to memory…",
    wording: "The line to add",
    confirm: "Add this line",
    alreadyThere: "Memory holds that line already.",
    badRule: "Write the rule on one line, with no [secret] in it.",
    added: "Added:",
    never: "Never",
    dismissed: "This will not be suggested again.",
    undo: "Undo",
    earlierDismissed: (rules: number) => `${count(rules, "rule")} dismissed earlier`,

    changed: (lines: number, name: string | undefined) =>
      name
        ? `A copy of ${name} has ${count(lines, "new rule")}. Your own file is unchanged until you replace it.`
        : `${count(lines, "new rule")}. Choose a memory file, and they go into a copy of it.`,
    download: "Download",
    copy: "Copy the text",
    copied: "Copied",
    cannotCopy: "This browser does not let the page copy. Download the text instead.",
  },
};
