/**
 * The demo's scripted model. It answers the real prompts of `learn` and `audit` as a capable model
 * might, by looking for a few words of the sample in their numbered lines.
 */

import type { Choice } from "../learn/models.js";

const RULES = [
  { sign: /pnpm/, rule: "Use pnpm, not npm." },
  { sign: /UTC/, rule: "日時は UTC で保存する。" },
  { sign: /linter/, rule: "Run `pnpm lint` before you commit.", memory: /^- (.*lint.*)/m },
];

const CHECKS = [
  {
    sign: /lint/i,
    when: { run: "git commit" },
    after: { edit: "src/**" },
    needs: [{ run: "pnpm lint" }],
  },
  { sign: /draft/i, when: { run: "gh pr create" }, unless: { run: "gh pr create --draft" } },
  { sign: /pnpm/i, when: { run: "npm install" } },
];

const numberedLines = (prompt: string) =>
  [...prompt.matchAll(/^\[(\d+)\] (.*)/gm)].map(([, number, text = ""]) => ({
    number: Number(number),
    text,
  }));

function findRules(prompt: string): string[] {
  return RULES.flatMap(({ sign, rule, memory }) => {
    const said = numberedLines(prompt).filter(({ text }) => sign.test(text));
    const held = memory?.exec(prompt)?.[1];
    const numbers = said.map(({ number }) => number).join(", ");
    return [`RULE: ${rule}`, `SAID: ${numbers}`, ...(held ? [`MEMORY: ${held}`] : [])];
  });
}

function writeChecks(prompt: string): string[] {
  const judgement: number[] = [];
  const checks = numberedLines(prompt).flatMap(({ number, text }) => {
    const { sign, ...check } = CHECKS.find(({ sign }) => sign.test(text)) ?? {};
    if (sign) return { rule: number, ...check };
    if (!text.includes("made-up shop")) judgement.push(number);
    return [];
  });
  return [...checks, { judgement }].map((it) => JSON.stringify(it));
}

const keepChecks = (prompt: string) =>
  numberedLines(prompt).map(({ number }) => JSON.stringify({ rule: number, verdict: "keep" }));

function answer(prompt: string): string[] {
  if (prompt.includes("\n# Messages\n")) return findRules(prompt);
  return prompt.includes("\n# Checks\n") ? keepChecks(prompt) : writeChecks(prompt);
}

export const SCRIPTED_MODEL: Choice = {
  title: "the demo's scripted model, so nothing leaves this machine",
  model: async (prompt) => answer(prompt).join("\n"),
};
