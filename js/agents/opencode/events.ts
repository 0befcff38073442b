/** A session of opencode 1 or 2 as events. */

import { CHECK_TAG, type EventLog, timeOf, within, wordsIn } from "../../history/event-log.js";
import type { Track } from "../../history/event-log.js";
import type { Call } from "../../history/events.js";
import { objectOf, objectsOf, stringOf, textsOf } from "../../history/reader.js";
import type { Json, Reader } from "../../history/reader.js";
import { opencode, session } from "./transcript.js";

const NOT_RUN =
  /^(The user (rejected permission|declined|has specified a rule|dismissed)|Permission (denied: \w+$|rejected)|The \w+ tool was called with invalid arguments)/;
const SHELLS = new Set(["bash", "shell"]);

export const cwdOf = (folder: string | undefined, { name, input }: Call) =>
  within(folder, SHELLS.has(name) && objectOf(input).workdir);

/** Whether a call that ended with this error did not run. A check's note is never in an error. */
export const isRefusal = (error = "") => error.startsWith(CHECK_TAG) || NOT_RUN.test(error);

function tellCall({ tool: name, callID, state }: Json, track: Track): void {
  if (typeof name !== "string") return;
  const { status, input, output, error, metadata, time } = objectOf(state);
  const { start, end } = objectOf(time);
  const [id, cwd] = [stringOf(callID), cwdOf(track.now.cwd, { name, input })];
  track.call({ id, name, input, cwd, time: timeOf(start) ?? track.now.time });
  const reason = stringOf(error)?.replace(/^Error: /, "");
  const isWaiting = status === "pending" || status === "streaming";
  const refused = isWaiting || isRefusal(reason);
  const failed = status !== "completed" || Boolean(objectOf(metadata).exit);
  track.result(id, { output: reason ?? output, failed, refused }, timeOf(end));
}

export function events(log: EventLog): Reader {
  let agent: string | undefined;
  const messages = session((info, parts) => {
    const track = log.track(agent);
    const cwd = stringOf(objectOf(info.path).cwd) ?? log.cwd;
    const { created, completed } = objectOf(info.time);
    log.cwd ??= cwd;
    track.now = { time: timeOf(created), cwd };
    if (info.role === "user") return void track.prompt(wordsIn(opencode, { info, parts }));
    if (info.summary === true) return info.error ? undefined : track.compaction(info.id);
    track.reply(info.id);
    for (const part of parts) if (part.type === "tool") tellCall(part, track);
    if (info.finish !== "stop" || info.error || parts.some(({ type }) => type === "tool")) return;
    track.now.time = timeOf(completed ?? created);
    track.reply(info.id, textsOf(parts.filter(({ type }) => type === "text")).join("\n"));
    track.stop();
  });
  return {
    read(record) {
      if (!("messages" in record)) return messages.read(record);
      const { id, parentID, directory, location, children } = objectOf(record.info);
      if (typeof parentID === "string") agent = stringOf(id);
      log.cwd ??= stringOf(directory ?? objectOf(location).directory);
      const ids = objectsOf(children).flatMap((child) => stringOf(child.id) ?? []);
      log.subAgents = (name) => ids.map((child) => name.replace(/#\w+$/, `#${child}`));
      messages.read({ ...record, info: { id } });
    },
  };
}
