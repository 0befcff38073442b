/** Idle requests over time. Each series is one path, so a long transcript is as light as a short. */

import type { Moment } from "shouldertap/replay";
import { figure, t } from "../text/index.js";
import { svg } from "./dom.js";

export interface ChartData {
  requests: number;
  timeline: Moment[];
  after: number;
}

const HEIGHT = 300;
const MARGIN = { left: 44, right: 16, top: 28, bottom: 56 };

/** The stretches between task writes, over each of which the idle count climbs from 0. */
function stretchesOf({ requests, timeline }: ChartData) {
  const writes = timeline.filter((moment) => moment.type === "task-write");
  return writes.map(({ request, open }, at) => ({
    from: request,
    to: writes[at + 1]?.request ?? requests,
    open: open > 0,
  }));
}

/** About `count` round numbers from 0 to `max`. */
function ticks(max: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, max / count)));
  const step = power * ([1, 2, 5].find((factor) => max / (factor * power) <= count) ?? 10);
  return Array.from({ length: Math.floor(max / step) + 1 }, (_, at) => at * step);
}

export function chartView(data: ChartData, width: number): Element {
  const { requests, timeline, after } = data;
  const stretches = stretchesOf(data);
  const reminders = timeline.filter((moment) => moment.type === "reminder");
  // Idling with nothing open is harmless and can last long, so it does not set the scale.
  const top = stretches.reduce((max, s) => Math.max(max, s.open ? s.to - s.from : 0), after) * 1.15;
  const [floor, right] = [HEIGHT - MARGIN.bottom, width - MARGIN.right];
  const x = (request: number) => MARGIN.left + (request / requests) * (right - MARGIN.left);
  const y = (idle: number) => floor - (Math.min(idle, top) / top) * (floor - MARGIN.top);

  const path = (style: string, pieces: string[]) =>
    svg("path", { class: style, d: pieces.join("") });
  const label = (x: number, y: number, anchor: string, text: string) =>
    svg("text", { x, y, "text-anchor": anchor }, text);
  const across = (idle: number) => `M${MARGIN.left} ${y(idle)}H${right}`;
  const climbs = (open: boolean) =>
    stretches
      .filter((stretch) => stretch.open === open)
      .map(({ from, to }) => {
        const peak = `${x(Math.min(to, from + top))} ${y(to - from)}`;
        return `M${x(from)} ${floor}L${peak}H${x(to)}V${floor}`;
      });
  const dots = (mode: string, r: number) =>
    reminders
      .filter((reminder) => reminder.mode === mode)
      .map(({ request, idle }) => `M${x(request) - r} ${y(idle)}`)
      .map((start) => `${start}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`);
  const uprights = (type: Moment["type"], from: number, to: number) =>
    timeline.filter((moment) => moment.type === type).map((m) => `M${x(m.request)} ${from}V${to}`);

  const levels = ticks(top, 5);
  const description = t.replay.chart(requests, stretches.length, dots("sticky", 0).length);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": description },
    path("grid", levels.map(across)),
    ...levels.map((idle) => label(MARGIN.left - 8, y(idle) + 4, "end", figure(idle))),
    ...ticks(requests, width / 90).map((n) => label(x(n), floor + 34, "middle", figure(n))),
    label(8, 14, "start", t.replay.idleAxis),
    label(right, HEIGHT - 4, "end", t.requests.request),
    path("resting", climbs(false)),
    path("idle", climbs(true)),
    path("threshold", [across(after)]),
    path("compaction", uprights("compaction", MARGIN.top, floor)),
    path("write", uprights("task-write", floor + 5, floor + 16)),
    path("ephemeral", dots("ephemeral", 7.5)),
    path("sticky", dots("sticky", 4.5)),
  );
}
