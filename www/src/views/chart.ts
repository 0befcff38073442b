/**
 * Idle requests over time, above a lane for task writes and one for each version's reminders.
 * Each series is one path, so a long transcript is as light as a short.
 */

import type { Gap, RuleVersion } from "shouldertap/replay";
import type { Report } from "../replay/transcripts.js";
import { figure, t } from "../text/index.js";
import { svg } from "./dom.js";

/** The rule versions, in the order that they are shown. */
export const VERSIONS = [2, 1] as const;

const HEIGHT = 300;
const [TOP, FLOOR] = [28, 196];
const LANES = { write: FLOOR + 15, 2: FLOOR + 35, 1: FLOOR + 55 };
/** The right one has room for half of a number such as 10,000. */
const MARGIN = { left: 44, right: 22 };

/** About `count` round numbers from 0 to `max`. */
function ticks(max: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, max / count)));
  const step = power * ([1, 2, 5].find((factor) => max / (factor * power) <= count) ?? 10);
  return Array.from({ length: Math.floor(max / step) + 1 }, (_, at) => at * step);
}

export function chartView({ requests, timeline, gaps, versions }: Report, width: number): Element {
  const lengthOf = ({ first, last }: Gap) => last - first + 1;
  const highest = gaps.reduce((max, gap) => Math.max(max, lengthOf(gap)), 8) * 1.05;
  const right = width - MARGIN.right;
  const x = (request: number) => MARGIN.left + (request / requests) * (right - MARGIN.left);
  const y = (idle: number) => FLOOR - (idle / highest) * (FLOOR - TOP);

  const path = (style: string, pieces: string[]) =>
    svg("path", { class: style, d: pieces.join("") });
  const label = (x: number, y: number, anchor: string, text: string) =>
    svg("text", { x, y, "text-anchor": anchor }, text);
  const side = (y: number, text: string) => label(MARGIN.left - 8, y + 4, "end", text);
  const across = (y: number) => `M${MARGIN.left} ${y}H${right}`;
  const climbs = (stale: boolean) =>
    gaps
      .filter((gap) => gap.stale === stale)
      .map((gap) => `M${x(gap.first - 1)} ${FLOOR}L${x(gap.last)} ${y(lengthOf(gap))}V${FLOOR}`);
  const uprights = (type: string, from: number, to: number) =>
    timeline.filter((moment) => moment.type === type).map((m) => `M${x(m.request)} ${from}V${to}`);
  // A line of no length with round ends is a dot.
  const dots = (version: RuleVersion) =>
    versions[version].reminders.map(({ request }) => `M${x(request)} ${LANES[version]}h0`);

  const levels = ticks(highest, 4);
  const stale = climbs(true);
  const description = t.replay.chart(requests, stale.length, dots(2).length, dots(1).length);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": description },
    path("grid", [...levels.map(y), LANES[2], LANES[1]].map(across)),
    ...levels.map((idle) => side(y(idle), figure(idle))),
    ...VERSIONS.map((version) => side(LANES[version], `v${version}`)),
    ...ticks(requests, width / 90).map((n) => label(x(n), LANES[1] + 24, "middle", figure(n))),
    label(0, 14, "start", t.replay.idleAxis),
    label(right, HEIGHT - 5, "end", t.requests.request),
    path("idle", climbs(false)),
    path("stale", stale),
    path("compaction", uprights("compaction", TOP, LANES[1])),
    path("write", uprights("task-write", LANES.write - 6, LANES.write + 6)),
    ...VERSIONS.map((version) => path(`version${version}`, dots(version))),
  );
}
