/** Says what would go to the person's model, lets them read it, and sends it on their word. */

import { type Model, PROMPT_TOKENS } from "shouldertap/learn";
import { CutPrompt, showsCut } from "../../../js/learn/cut-prompt.js";
import type { Chat } from "../chat/chat.js";
import type { Queue } from "../files/queue.js";
import type { Learning } from "../learn/learning.js";
import { PATIENCE_MINUTES } from "../models/model.js";
import { figure, t } from "../text/index.js";
import { button, type Child, fill, h } from "./dom.js";
import { announce } from "./notices.js";

const PROMPT_SIZES = [4_000, 8_000, 16_000, 32_000, PROMPT_TOKENS];

/** The model of this moment. One that is chosen later has not been agreed to. */
function modelOf({ model }: Chat): Model {
  return async (content, signal) => {
    const messages = [{ role: "user" as const, content }];
    const reply = await model.llm({ purpose: "hint", messages, signal });
    if (typeof reply === "string") return reply;
    const tokens = Number(Object(reply.usage).inputTokens);
    if (showsCut(content, tokens)) throw new CutPrompt(tokens);
    return reply.text;
  };
}

/** A model's advice is worded for the chat. Learn has its own where the size may be at fault. */
function adviceOn({ message }: Error): string {
  const advice = [
    ...[400, 413, 422].map(
      (status) => [t.server.refused(status), t.learn.refused(status)] as const,
    ),
    [t.server.length, t.learn.length] as const,
    [t.server.silent(PATIENCE_MINUTES), t.learn.silent(PATIENCE_MINUTES)] as const,
  ];
  return advice.reduce((text, [forChat, forLearn]) => text.replace(forChat, forLearn), message);
}

/** The answer to a cut prompt is not taken. What is left is offered again in smaller prompts. */
async function shrinkPrompts(learning: Learning, cut: CutPrompt): Promise<string> {
  const before = learning.promptTokens;
  learning.promptTokens = cut.smallerThan(before);
  await learning.refresh();
  return t.learn.cut(cut.tokens, learning.promptTokens < before);
}

function promptsView(learning: Learning): HTMLElement {
  const { prompts } = learning.plan;
  const body = h("div", { class: "prompts", tabindex: 0, role: "group" });
  body.ariaLabel = t.learn.readFirst;
  const ontoggle = () => {
    const parts = Array.from({ length: prompts }, (_, part) => [
      prompts > 1 && h("h4", {}, t.learn.part(part + 1, prompts)),
      h("pre", {}, learning.prompt(part)),
    ]);
    fill(body, ...parts.flat());
  };
  return h("details", { ontoggle }, h("summary", {}, t.learn.readFirst), body);
}

export function consentView(chat: Chat, queue: Queue, onChange: () => void) {
  const element = h("div", { class: "consent", hidden: true, tabindex: -1 });
  let shown: Learning | undefined;
  let offered: Chat["model"] | undefined;
  let isSending = false;
  /** How the last attempt ended, if not well. */
  let problem = "";

  async function send(learning: Learning): Promise<void> {
    const [model, agreed] = [modelOf(chat), learning.plan];
    const bar = h("progress", { "aria-label": t.learn.sending });
    const status = h("span", { class: "small", role: "status" });
    const stop = button(t.files.stop, () => queue.stop());
    fill(element, h("div", { class: "progress" }, bar, status, stop)).focus();
    [isSending, problem] = [true, ""];
    onChange();
    await queue.run(async (signal) => {
      // Files that were dropped just before the click have made another plan.
      if (learning !== shown || learning.plan !== agreed) return;
      const onPart = (part: number) =>
        (status.textContent = t.learn.waiting(part + 1, agreed.prompts));
      try {
        const unread = await learning.judge(model, signal, onPart);
        if (unread > 0) problem = t.learn.unreadable(unread);
        announce(t.learn.found(learning.listing.suggestions.length));
      } catch (error) {
        if (error instanceof CutPrompt) problem = await shrinkPrompts(learning, error);
        else if (!signal.aborted) problem = t.learn.failed(adviceOn(error as Error));
      }
    });
    isSending = false;
    onChange();
  }

  function sizeView(learning: Learning): HTMLElement {
    const sizes = [...new Set([...PROMPT_SIZES, learning.promptTokens])].sort((a, b) => a - b);
    const options = sizes.map((value) =>
      h("option", { value, selected: value === learning.promptTokens }, figure(value)),
    );
    const select = h("select", {}, ...options);
    select.onchange = async () => {
      learning.promptTokens = Number(select.value);
      await queue.run(() => learning.refresh());
      draw();
      element.querySelector("select")?.focus();
    };
    return h("label", { class: "small" }, t.learn.promptSize, " ", select);
  }

  function askAgainView(learning: Learning): Child[] {
    async function askAgain(): Promise<void> {
      await queue.run(() => learning.askAgain());
      draw();
      element.focus();
    }
    const again = h("div", { class: "heading" }, button(t.learn.askAgain, askAgain));
    return [h("p", { class: "small" }, t.learn.allJudged), again];
  }

  function offer(learning: Learning): Child[] {
    const { server } = chat.state;
    if (!server) return [h("p", {}, t.learn.noModel)];
    const { plan, memoryFile } = learning;
    if (plan.prompts === 0) return askAgainView(learning);
    const facts = [
      [t.learn.sends, t.learn.excerpts(plan, memoryFile?.name)],
      [t.learn.size, t.learn.tokens(Number(plan.tokens.toPrecision(2)), plan.prompts)],
      [t.learn.to, t.learn.address(server.model, server.baseUrl)],
    ];
    const agree = button(t.learn.send, () => send(learning), "primary");
    return [
      h("h3", {}, t.learn.ask),
      h("dl", {}, ...facts.flatMap(([term, text]) => [h("dt", {}, term), h("dd", {}, text)])),
      promptsView(learning),
      plan.prompts > 1 && h("p", { class: "small" }, t.learn.laterParts),
      problem !== "" && h("p", { class: "failed", role: "alert" }, problem),
      h("div", { class: "heading" }, agree, sizeView(learning)),
    ];
  }

  function draw(): void {
    if (isSending) return;
    offered = chat.model;
    element.hidden = !shown || (shown.plan.prompts === 0 && !(shown.isJudged && chat.state.server));
    fill(element, ...(shown && !element.hidden ? offer(shown) : []));
  }
  chat.addEventListener("change", () => offered !== chat.model && draw());

  function show(learning: Learning | undefined): void {
    if (learning !== shown) problem = "";
    shown = learning;
    draw();
  }
  return { element, show, isSending: () => isSending };
}
