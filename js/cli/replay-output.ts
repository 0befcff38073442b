/** The two ways to print a replay. Both print the timeline as it comes, and keep none of it. */

import type { Mode, ModeCost, Moment, ReplayReport } from "../replay/index.js";
import { HOSTS } from "../transcripts/hosts.js";
import { printable } from "./printable.js";

/** Each member gives the text to print. */
export interface Output {
  begin(file: string, index: number): string;
  moment(moment: Moment, index: number): string;
  report(report: ReplayReport): string;
  failure(message: string): string;
  /** `shown` counts the failures too. */
  end(reports: ReplayReport[], shown: number): string;
}

const json = (value: unknown) => printable(JSON.stringify(value));

export const jsonOutput: Output = {
  begin: (file, index) => `${index === 0 ? "[" : ","}\n{"file":${json(file)},"timeline":[`,
  moment: (moment, index) => `${index === 0 ? "" : ","}\n  ${json(moment)}`,
  report: (report) => `\n],${json(report).slice(1)}`,
  failure: (message) => `\n],"error":${json(message)}}`,
  end: (_, shown) => (shown === 0 ? "[]\n" : "\n]\n"),
};

const MODES: Mode[] = ["sticky", "ephemeral"];
const COLUMNS: [keyof ModeCost, string][] = [
  ["reminders", "reminders"],
  ["charsAdded", "characters added"],
  ["charsResent", "resent from cache"],
  ["prefixLost", "cached prefix lost"],
];

const { format: figure } = new Intl.NumberFormat("en");
export const count = (number: number, noun: string) =>
  `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const lines = (list: string[]) => list.map((line) => `${printable(line)}\n`).join("");

function describe(moment: Moment): string {
  switch (moment.type) {
    case "compaction":
      return "compaction";
    case "task-write": {
      const times = new Map<string, number>();
      for (const tool of moment.tools) times.set(tool, (times.get(tool) ?? 0) + 1);
      const tools = [...times].map(([tool, n]) => (n === 1 ? tool : `${tool} x${n}`));
      return `write       ${tools.join(", ")}: ${moment.open} open`;
    }
    case "reminder": {
      const why = moment.reason === "idle" ? `${moment.idle} idle` : `after ${moment.reason}`;
      return `REMINDER    ${moment.mode}: ${why}, ${moment.open} open, ${count(moment.chars, "character")}`;
    }
  }
}

const sum = (reports: ReplayReport[], pick: (report: ReplayReport) => number) =>
  reports.reduce((total, report) => total + pick(report), 0);

function costTable(reports: ReplayReport[]): string[] {
  const row = (name: string, cell: (key: keyof ModeCost, title: string) => string) =>
    `  ${name.padEnd(9)}` +
    COLUMNS.map(([key, title]) => cell(key, title).padStart(title.length + 2)).join("");
  return [
    row("mode", (_, title) => title),
    ...MODES.map((mode) => row(mode, (key) => figure(sum(reports, (r) => r.modes[mode][key])))),
  ];
}

export const textOutput: Output = {
  begin: (file, index) => lines(index === 0 ? [file] : ["", file]),
  moment: (moment, index) =>
    lines([
      ...(index === 0 ? ["  request  event"] : []),
      `${String(moment.request).padStart(9)}  ${describe(moment)}`,
    ]),
  report(report) {
    const { source, requests, taskWrites, compactions, skippedLines, openTasks } = report;
    const facts = [count(requests, "request"), count(taskWrites, "task write")];
    if (compactions > 0) facts.push(count(compactions, "compaction"));
    if (skippedLines > 0) facts.push(`${count(skippedLines, "line")} skipped`);
    return lines([
      "",
      `  ${HOSTS.find(({ name }) => name === source)?.title}: ${facts.join(", ")}`,
      `  ${openTasks.length === 0 ? "No task" : count(openTasks.length, "task")} left open`,
      ...openTasks.map(({ id, status, subject }) => `    #${id} [${status}] ${subject}`),
      "",
      ...costTable([report]),
    ]);
  },
  failure: () => "",
  end(reports) {
    if (reports.length < 2) return "";
    const requests = sum(reports, (report) => report.requests);
    const title = `Total: ${count(reports.length, "file")}, ${count(requests, "request")}`;
    return lines(["", title, ...costTable(reports)]);
  },
};
