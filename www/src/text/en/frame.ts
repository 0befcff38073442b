export const frame = {
  nav: { chat: "Chat", project: "Project", requests: "Requests", replay: "Replay", learn: "Learn" },
  dark: "Dark theme",
  close: "Close",
  cancel: "Cancel",
  help: {
    title: "Help",
    topics: [
      [
        "The story",
        "The scripted model plays three turns: send each suggested message. Its replies and file tools are made up. The reminders, the task list and the checks on hints are the real library.",
      ],
      [
        "Reminders",
        "While open tasks go without an update, the agent is reminded at a telling moment: when you write, when several tasks are in progress or many are open, or after 32 requests. The meter counts down, and Requests shows the exact text.",
      ],
      [
        "Memory",
        "The summary is refreshed every second turn, and may bring a hint. Hints and remarks use your edits at once. The agent reads memory when a chat starts, which keeps its prompt cache.",
      ],
      [
        "Keyboard",
        "Enter sends and Shift+Enter adds a line. Arrow keys move through requests and sliders. Escape closes a dialog.",
      ],
      [
        "Privacy",
        "The chat and what Replay and Learn find are kept in this browser, until you choose Reset everything under New chat. Only a server that you choose is ever called, and Learn asks before it sends.",
      ],
    ],
  },
};
