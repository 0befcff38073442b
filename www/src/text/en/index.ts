import { chat } from "./chat.js";
import { frame } from "./frame.js";
import { replay } from "./replay.js";
import { requests } from "./requests.js";

export const en = { ...frame, ...chat, ...requests, ...replay };
