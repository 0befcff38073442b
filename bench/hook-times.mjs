// The times that the request benchmarks compare.
import { createTap } from "shouldertap";
import { rebuilt } from "../tests/js/support/formats.mjs";
import { median, time } from "./measure.mjs";

const WARM_REQUESTS = 20;

/** The mean of the last requests of a conversation, each with one new step. */
function warm(arrays, context) {
  const tap = createTap();
  tap.onPreLlmRequest(arrays[0], context);
  const total = time(() => {
    for (let at = 1; at < arrays.length; at++) tap.onPreLlmRequest(arrays[at], context);
  });
  tap.dispose();
  return total / (arrays.length - 1);
}

function cold(history, context) {
  return time(() => {
    const tap = createTap();
    tap.onPreLlmRequest(history, context);
    tap.dispose();
  });
}

/** `requests` are the lengths of `history` at each request. */
function samplerOf({ history, requests }, context) {
  const arrays = requests.slice(-WARM_REQUESTS - 1).map((length) => history.slice(0, length));
  const newObjects = arrays.map(rebuilt);
  return () => ({
    stringify: time(() => JSON.stringify(history)),
    copy: time(() => arrays.map((array) => array.slice())) / arrays.length,
    cold: cold(history, context),
    warm: warm(arrays, context),
    warmRebuilt: warm(newObjects, context),
  });
}

/** Median microseconds for each of `conversations`, after as many rounds to warm up. */
export function hookTimes(conversations, context, rounds) {
  const samplers = conversations.map((conversation) => samplerOf(conversation, context));
  // They take turns, so that a busy moment of the machine weighs on all alike.
  const turns = Array.from({ length: 2 * rounds }, () => samplers.map((sample) => sample()));
  return samplers.map((_, at) => {
    const samples = turns.slice(rounds).map((turn) => turn[at]);
    const medianOf = (name) => [name, median(samples.map((sample) => sample[name]))];
    return Object.fromEntries(Object.keys(samples[0]).map(medianOf));
  });
}
