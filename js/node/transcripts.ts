/** Transcripts on this machine: finding them, and opening them for `js/history`. */

export {
  conversationsIn,
  findConversations,
  findTranscripts,
  type Found,
} from "./transcripts/find.js";
export { transcriptsIn } from "./transcripts/folders.js";
export { openTranscript } from "./transcripts/open.js";
