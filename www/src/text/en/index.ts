import { chat } from "./chat.js";
import { files } from "./files.js";
import { frame } from "./frame.js";
import { learn } from "./learn.js";
import { replay } from "./replay.js";
import { requests } from "./requests.js";

export const en = { ...frame, ...chat, ...requests, ...files, ...replay, ...learn };
