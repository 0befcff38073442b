"use client";
// The page for route.mjs: the chat, and beside it the agent's task list.
import { useChat } from "@ai-sdk/react";

export default function Page() {
  const { messages, sendMessage, status, stop, error } = useChat();
  const parts = messages.flatMap((message) => message.parts);
  const tasks = parts.findLast(({ type }) => type === "data-tasks")?.data ?? [];
  const isBusy = status === "submitted" || status === "streaming";

  function send(event) {
    event.preventDefault();
    sendMessage({ text: event.target.elements.text.value });
    event.target.reset();
  }

  return (
    <main aria-busy={isBusy}>
      {parts.map((part, at) => part.type === "text" && <p key={at}>{part.text}</p>)}
      {error && <p role="alert">{error.message}</p>}
      <ul aria-label="Tasks">
        {tasks.map(({ id, subject, status }) => (
          <li key={id}>
            {subject} ({status})
          </li>
        ))}
      </ul>
      <form onSubmit={send}>
        <input name="text" aria-label="Message" required disabled={isBusy} />
        <button disabled={isBusy}>Send</button>
        <button type="button" onClick={stop} disabled={!isBusy}>
          Stop
        </button>
      </form>
    </main>
  );
}
