/** The two ways to print a replay. */

import {
  type Mode,
  type ModeCost,
  type Moment,
  type ReplayReport,
  verdict,
} from "../../replay/index.js";
import { HOSTS } from "../../history/readers.js";
import { count, figure } from "../figures.js";
import { printable } from "../printable.js";
import { type Replayed, verdictLines, worstFiles } from "./verdict.js";

/** Each member gives the text to print. A file's moments come before its report or failure. */
export interface Output {
  moment(file: string, moment: Moment): string;
  report(file: string, report: ReplayReport): string;
  failure(file: string, message: string): string;
  end(): string;
}

const json = (value: unknown) => printable(JSON.stringify(value));

/** Prints the timeline as it comes, and keeps none of it. */
export function jsonOutput(): Output {
  let [entries, moments] = [0, 0];
  const opening = (file: string) =>
    `${entries === 0 ? "[" : ","}\n{"file":${json(file)},"timeline":[`;
  function ending(file: string, fields: object): string {
    const text = `${moments === 0 ? opening(file) : ""}\n],${json(fields).slice(1)}`;
    [entries, moments] = [entries + 1, 0];
    return text;
  }
  return {
    moment: (file, moment) => `${moments++ === 0 ? opening(file) : ","}\n  ${json(moment)}`,
    report: ending,
    failure: (file, error) => ending(file, { error }),
    end: () => (entries === 0 ? "[]\n" : "\n]\n"),
  };
}

/** Coding agents get the first mode, so the other is shown only when the person asks for both. */
const MODES: Mode[] = ["sticky", "ephemeral"];
const COLUMNS: [keyof ModeCost, string][] = [
  ["reminders", "reminders"],
  ["charsAdded", "characters added"],
  ["charsResent", "resent from cache"],
  ["prefixLost", "cached prefix lost"],
];

const lines = (list: string[]) => list.map((line) => `${printable(line)}\n`).join("");

const SIGNS: Record<string, [string]> = {
  compaction: ["after compaction"],
  "person-spoke": ["the person spoke"],
  "sub-agent-returned": ["a sub-agent returned"],
  "several-in-progress": ["several in progress"],
  "long-list": ["a long list"],
};

function describe(moment: Moment, withModes: boolean): string {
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
      const why = [...(SIGNS[moment.reason] ?? []), `${moment.idle} idle`].join(", ");
      const mode = withModes ? `${moment.mode}: ` : "";
      return `REMINDER    ${mode}${why}, ${moment.open} open, ${count(moment.chars, "character")}`;
    }
  }
}

const sum = (reports: ReplayReport[], pick: (report: ReplayReport) => number) =>
  reports.reduce((total, report) => total + pick(report), 0);

function costTable(reports: ReplayReport[], withModes: boolean): string[] {
  const row = (name: string, cell: (key: keyof ModeCost, title: string) => string) =>
    (withModes ? `  ${name.padEnd(9)}` : "") +
    COLUMNS.map(([key, title]) => cell(key, title).padStart(title.length + 2)).join("");
  const modes = withModes ? MODES : MODES.slice(0, 1);
  return [
    row("mode", (_, title) => title),
    ...modes.map((mode) => row(mode, (key) => figure(sum(reports, (r) => r.modes[mode][key])))),
  ];
}

function findings(report: ReplayReport): string[] {
  const { source, requests, taskWrites, compactions, skippedLines, openTasks, gaps } = report;
  const facts = [count(requests, "request"), count(taskWrites, "task write")];
  if (compactions > 0) facts.push(count(compactions, "compaction"));
  if (skippedLines > 0) facts.push(`${count(skippedLines, "line")} skipped`);
  const stale = gaps.filter((gap) => gap.stale).map(({ first, last }) => `${first} to ${last}`);
  return [
    `  ${HOSTS.find(({ name }) => name === source)?.title}: ${facts.join(", ")}`,
    ...(stale.length > 0 ? [`  Stale in requests ${stale.join(", ")}`] : []),
    `  ${openTasks.length === 0 ? "No task" : count(openTasks.length, "task")} left open`,
    ...openTasks.map(({ id, status, subject }) => `    #${id} [${status}] ${subject}`),
  ];
}

/** Prints at the end, since the verdict comes first. Only a file in `named` gets its timeline. */
export function textOutput(named: ReadonlySet<string>, withModes: boolean): Output {
  const replayed: Replayed[] = [];
  const details: string[] = [];
  const timeline: string[] = [];
  return {
    moment(file, moment) {
      const isShown = withModes || moment.type !== "reminder" || moment.mode === MODES[0];
      if (isShown && named.has(file))
        timeline.push(`${String(moment.request).padStart(9)}  ${describe(moment, withModes)}`);
      return "";
    },
    report(file, report) {
      replayed.push({ file, report });
      if (!named.has(file)) return "";
      const heading = ["", `${file}, with timing version ${report.rules}`];
      if (verdict([report]).hostReminds) {
        heading.push(
          "  Every reminder that was due is shown. This agent would get only those counted above.",
        );
      }
      if (timeline.length > 0) heading.push("  request  event");
      details.push(
        lines([
          ...heading,
          ...timeline.splice(0),
          "",
          ...findings(report),
          "",
          ...costTable([report], withModes),
        ]),
      );
      return "";
    },
    failure() {
      timeline.length = 0;
      return "";
    },
    end() {
      if (replayed.length === 0) return "";
      const reports = replayed.map(({ report }) => report);
      const others = worstFiles(replayed.filter(({ file }) => !named.has(file)));
      const text = lines([...verdictLines(reports), ...others]) + details.join("");
      if (details.length < 2) return text;
      const requests = sum(reports, (report) => report.requests);
      const title = `Total: ${count(reports.length, "file")}, ${count(requests, "request")}`;
      return text + lines(["", title, ...costTable(reports, withModes)]);
    },
  };
}
