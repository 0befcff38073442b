import type { ReplayReport, Warning } from "shouldertap/replay";
import { figure, t } from "../text/index.js";
import { type ChartData, chartView } from "./chart.js";
import { type Child, fill, h, table } from "./dom.js";
import { taskRow } from "./tasks.js";

const SERIES = ["idle", "resting", "write", "sticky", "ephemeral", "compaction"] as const;

export function reportView(report: ReplayReport & ChartData & { warnings: Warning[] }): Child[] {
  const { requests, taskWrites, skippedLines, warnings, openTasks, modes } = report;
  const chart = h("div", { class: "chart" });
  new ResizeObserver(() => {
    if (chart.clientWidth > 0) fill(chart, chartView(report, chart.clientWidth));
  }).observe(chart);

  const costs = (["reminders", "charsAdded", "charsResent", "prefixLost"] as const).map((key) => [
    t.replay.costs[key],
    figure(modes.sticky[key]),
    figure(modes.ephemeral[key]),
  ]);
  const keys = SERIES.map((name) => h("li", { class: name }, t.replay.series[name]));
  const lines = warnings.map(({ line }) => line).join(", ");
  const more = skippedLines > warnings.length ? ", …" : "";

  return [
    chart,
    h("ul", { class: "legend" }, ...keys),
    h(
      "div",
      { class: "findings" },
      table([[t.replay.counts(requests, taskWrites), "sticky", "ephemeral"], ...costs]),
      h(
        "div",
        {},
        h("h4", {}, t.replay.leftOpen(openTasks.length)),
        h("ul", { class: "tasks" }, ...openTasks.map(taskRow)),
      ),
    ),
    skippedLines > 0 && h("p", { class: "small" }, t.replay.skipped(skippedLines, lines + more)),
  ];
}
