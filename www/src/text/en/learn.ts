import type { Plan } from "shouldertap/learn";
import { count } from "./count.js";

export const learn = {
  learn: {
    title: "Find the rules that you keep repeating",
    about:
      "Drop a project's folder of transcripts and its memory file, such as CLAUDE.md or AGENTS.md. Nothing leaves this browser unless you send it to your own model.",
    chooseMemory: "Choose a memory file",
    counts: (conversations: number) =>
      conversations === 0
        ? "No conversation yet."
        : `${count(conversations, "conversation")} read. A resumed or forked conversation counts once.`,
    memory: (name: string | undefined) =>
      name
        ? `Memory file: ${name}`
        : "No memory file yet. With one, you see which rules it holds, and new lines go into it.",
    isMemory: (files: number, project: string) =>
      `Is ${files === 1 ? "this" : "one of these"} the memory file of ${project || "your project"}?`,
    replaces: (name: string) => `It would take the place of the ${name} that you gave before.`,
    takesLines: (lines: number) =>
      `What you added to this project (${count(lines, "rule")}) would go into a copy of it.`,
    use: (path: string) => `Use ${path}`,
    notMemory: "No",
    kept: "This browser keeps the excerpts, the model's answers and what you added or dismissed. It does not keep the memory file, so drop that again after a reload.",

    project: "Project",
    unnamed: "Unnamed project",
    join: "Join…",
    joinTitle: "Join two projects?",
    joinAbout: (project: string) =>
      `If the folder below is a worktree, a subfolder or a copy of ${project}, their conversations, answers and decisions can count as one project's. This cannot be undone.`,
    otherProject: "The other project",
    joinThem: "Join them",
    forget: "Forget all this",
    forgetTitle: "Forget what was learnt?",
    forgetAbout: (project: string) =>
      `The excerpts of ${project}, the model's answers, and what you added or dismissed will be deleted from this browser. Asking a model again costs tokens again.`,
    forgetProject: "Forget this project",
    forgetProjects: "Forget every project",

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
    failed: (reason: string) => `${reason} Only what is still unanswered will be sent again.`,
    refused: (status: number) =>
      `The server refused the prompt (${status}). Check the model's name. If its context is small, choose smaller prompts.`,
    length:
      "The model reached its length limit before it had answered. Choose smaller prompts, or raise the server's limit.",
    silent: (minutes: number) =>
      `The server did not answer for ${count(minutes, "minute")}. Check that it is working. If it is slow, choose smaller prompts.`,
    cut: (tokens: number, isSmaller: boolean) =>
      `The server read only ${count(tokens, "token")} of a prompt, so its answer was not used. ${isSmaller ? "What is left is now in smaller prompts, for you to send." : "Give its model a larger context."}`,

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
