export const frame = {
  nav: { chat: "Chat", project: "Project", requests: "Requests", replay: "Replay" },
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
        "After 8 requests with open tasks and no task write, the agent is reminded. The meter counts down, and Requests shows the exact text.",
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
        "The chat and a replayed file are kept in this browser. Only a server that you choose is ever called.",
      ],
    ],
  },
};
