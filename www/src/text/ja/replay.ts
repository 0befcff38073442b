import type { replay as en } from "../en/replay.js";

export const replay: typeof en = {
  replay: {
    title: "実際のセッションをリプレイ",
    about:
      "Claude Code や Codex の記録、またはメッセージの JSON 配列をドロップしてください。ブラウザの外には送られません。",
    choose: "ファイルを選ぶ",
    useChat: "このチャットを使う",
    thisChat: "このチャット",
    forget: "このファイルを消去",
    reading: "読み込み中",
    after: "リマインダーまでのリクエスト数",
    cooldown: "リマインダーの間隔",
    idleAxis: "最後のタスク更新からのリクエスト数",
    chart: (requests, writes, reminders) =>
      `${requests} リクエストの推移。うち ${writes} 回でタスクが更新され、sticky のリマインダーは ${reminders} 回です。`,
    series: {
      idle: "未完了あり",
      resting: "未完了なし",
      write: "タスク更新",
      sticky: "sticky のリマインダー",
      ephemeral: "ephemeral のリマインダー",
      compaction: "履歴の圧縮",
    },
    counts: (requests, writes) => `${requests} リクエスト、タスク更新 ${writes} 回`,
    costs: {
      reminders: "リマインダー",
      charsAdded: "追加した文字数",
      charsResent: "キャッシュからの再送",
      prefixLost: "失ったキャッシュ",
    },
    leftOpen: (tasks) => `未完了のタスク ${tasks} 件`,
    skipped: (all, lines) => `読めない行を ${all} 行とばしました: ${lines}`,
    failed: (reason) => `このファイルはリプレイできません: ${reason}`,
  },
};
