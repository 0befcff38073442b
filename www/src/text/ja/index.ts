import { chat } from "./chat.js";
import { files } from "./files.js";
import { frame } from "./frame.js";
import { learn } from "./learn.js";
import { replay } from "./replay.js";
import { requests } from "./requests.js";

export const ja = { ...frame, ...chat, ...requests, ...files, ...replay, ...learn };
