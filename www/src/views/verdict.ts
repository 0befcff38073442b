/** Whether shouldertap is worth installing, judged by all the transcripts together. */

import { type ReplayReport, verdict } from "shouldertap/replay";
import { t } from "../text/index.js";
import { VERSIONS } from "./chart.js";
import { type Child, h } from "./dom.js";

export function verdictView(reports: ReplayReport[]): Child[] {
  const found = verdict(reports);
  const { worthIt, withList, versions, stale } = found;
  const costs = VERSIONS.map((version) =>
    versions[version].reminders === 0
      ? t.verdict.silent(version)
      : t.verdict.cost(version, versions[version], stale),
  );
  const cautions = [t.verdict.proxy, ...(found.hostReminds ? [t.verdict.remindThemselves] : [])];
  return [
    h("h3", { class: worthIt }, t.verdict.worthIt[worthIt]),
    h("p", {}, t.verdict.sentences(t.verdict.lists(found), t.verdict.why(found))),
    withList > 0 && h("ul", {}, ...costs.map((cost) => h("li", {}, cost))),
    withList > 0 && h("p", { class: "small" }, t.verdict.sentences(...cautions)),
  ];
}
