import type { requests as en } from "../en/requests.js";

export const requests: typeof en = {
  requests: {
    title: "モデルに届いた内容",
    none: "メッセージを送ると、リクエストがここに並びます。",
    request: "リクエスト",
    numbered: (number) => `リクエスト ${number}`,
    mode: "モード",
    about: {
      sticky:
        "リマインダーは末尾に付き、そのまま残ります。どのリクエストも直前のものから始まります。このチャットはこのモードです。",
      ephemeral:
        "リマインダーはあなたの直近のメッセージに一度だけ付きます。付けるときと外すときに、それ以降がすべて再処理されます。",
    },
    stored: "保存された履歴",
    sent: { sticky: "送った内容", ephemeral: "このモードで送る内容" },
    reminded: "新しいリマインダー",
    cache: { reused: "再利用できる先頭部分", lost: "失うキャッシュ", new: "新規" },
    unit: "単位は文字",
    waiting: "このリクエストは返答待ちです。",
    unanswered: "このリクエストには返答がありません。",
    lostInAll: (chars) =>
      `全リクエストを通して、このモードが失うキャッシュは ${chars.toLocaleString("ja")} 文字です。`,
  },
};
