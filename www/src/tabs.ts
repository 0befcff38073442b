/** Lets one tab at a time work on a chat. The browser frees the lock of a tab that dies. */

import type { Chat } from "./chat/chat.js";

export const isBusy = (chat: Chat) => chat.running || chat.summarising;

export function takeTurns(chat: Chat, name: string, onOtherTab: (busy: boolean) => void): void {
  // Only HTTPS and localhost have locks.
  if (!isSecureContext) return;
  const channel = new BroadcastChannel(name);
  let release: (() => void) | undefined;

  chat.addEventListener("change", () => {
    if (!isBusy(chat)) {
      release?.();
      release = undefined;
    } else if (!release) {
      const finished = new Promise<void>((resolve) => (release = resolve));
      void navigator.locks.request(name, () => {
        channel.postMessage("busy");
        return finished;
      });
    }
  });

  async function waitForOtherTab(): Promise<void> {
    const isFree = await navigator.locks.request(
      name,
      { mode: "shared", ifAvailable: true },
      Boolean,
    );
    if (isFree || isBusy(chat)) return;
    onOtherTab(true);
    await navigator.locks.request(name, { mode: "shared" }, () => onOtherTab(false));
  }
  channel.onmessage = waitForOtherTab;
  void waitForOtherTab();
}
