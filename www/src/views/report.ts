import { hasList, type Report } from "../replay/transcripts.js";
import { figure, t } from "../text/index.js";
import { chartView, VERSIONS } from "./chart.js";
import { type Child, fill, h, table } from "./dom.js";
import { taskRow } from "./tasks.js";

const SERIES = ["idle", "stale", "write", "version2", "version1", "compaction"] as const;

function chartWithLegend(report: Report): Child[] {
  const chart = h("div", { class: "chart" });
  new ResizeObserver(() => {
    if (chart.clientWidth > 0) fill(chart, chartView(report, chart.clientWidth));
  }).observe(chart);
  const keys = SERIES.map((name) => h("li", { class: name }, t.replay.series[name]));
  return [chart, h("ul", { class: "legend" }, ...keys)];
}

function costsView({ versions, modes }: Report): HTMLElement {
  const keys = ["reminders", "staleCaught", "tokensAdded", "tokensResent"] as const;
  const rows = keys.map((key) => [
    t.replay.costs[key],
    ...VERSIONS.map((version) => {
      const value = versions[version][key];
      return figure(typeof value === "number" ? value : value.length);
    }),
  ]);
  return h(
    "div",
    { class: "stack" },
    table([[t.replay.timing, ...VERSIONS.map(t.replay.version)], ...rows]),
    modes.ephemeral.prefixLost > 0 &&
      h("p", { class: "small" }, t.replay.ephemeral(modes.ephemeral.prefixLost)),
  );
}

/** Version 2's reminders are in view, and version 1's a click away. */
function remindersView({ versions, gaps }: Report): HTMLElement {
  const isStale = (request: number) =>
    gaps.some(({ first, last, stale }) => stale && first <= request && request <= last);
  const lists = VERSIONS.map((version) => {
    const rows = versions[version].reminders.map(({ request, reason }) =>
      h(
        "li",
        {},
        h("small", {}, t.requests.numbered(request)),
        h("span", {}, t.replay.reasons[reason] ?? reason),
        isStale(request) && h("small", { class: "stale" }, t.replay.inStaleGap),
      ),
    );
    const summary = h("summary", {}, t.replay.sent(version, rows.length));
    if (rows.length === 0) return h("h4", {}, summary.textContent);
    return h("details", { open: version === 2 }, summary, h("ol", { class: "reasons" }, ...rows));
  });
  return h("div", { class: "stack" }, ...lists);
}

function leftOpenView({ openTasks }: Report): HTMLElement {
  const title = t.replay.leftOpen(openTasks.length);
  if (openTasks.length === 0) return h("h4", {}, title);
  const tasks = h("ul", { class: "tasks" }, ...openTasks.map(taskRow));
  return h("details", { open: true }, h("summary", {}, title), tasks);
}

export function reportView(report: Report): { chart: Child[]; findings: Child[] } {
  const { requests, taskWrites, listsLost, skippedLines, skipped } = report;
  const lines = skipped.join(", ") + (skippedLines > skipped.length ? ", …" : "");
  const damage =
    skippedLines > 0 && h("p", { class: "small" }, t.replay.skipped(skippedLines, lines));
  if (!hasList(report))
    return { chart: [h("p", {}, t.replay.noList(requests))], findings: [damage] };

  const counts = h("p", { class: "small" }, t.replay.counts(requests, taskWrites, listsLost));
  const costs = h("div", { class: "stack" }, costsView(report), leftOpenView(report));
  return {
    chart: [counts, ...chartWithLegend(report)],
    findings: [h("div", { class: "findings" }, remindersView(report), costs), damage],
  };
}
