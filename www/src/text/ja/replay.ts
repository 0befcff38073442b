import type { replay as en } from "../en/replay.js";

const figure = (number: number) => number.toLocaleString("ja");

export const replay: typeof en = {
  verdict: {
    worthIt: {
      yes: "タスクのリマインダーを導入する価値があります",
      no: "タスクのリマインダーを導入する必要はありません",
      unsure: "リマインダーが役立つかどうか、これだけでは分かりません",
    },
    why({ reason, versions }) {
      const { onTarget, reminders } = versions[2];
      const hits = `バージョン 2 のリマインダー ${reminders} 回のうち、リストの放置中か消失後に届くのは ${onTarget} 回`;
      return {
        "no-lists":
          "読み取れるタスクリストがないので、知らせることがありません。多くのエージェントは、タスク用のツールが有効なときだけリストを作ります。Copilot が SQL で管理するリストは読み取れません。",
        "lists-kept-current": "リストはほぼ常に最新に保たれています。",
        "too-few-lists":
          "判断するにはタスクリストが少なすぎます。フォルダ全体なら分かるかもしれません。",
        "stale-not-caught": `リストの放置はありますが、${reminders === 0 ? "バージョン 2 のリマインダーは届きません" : `${hits}で、少なすぎます`}。`,
        "stale-lists": `タスクリストの放置があります。${hits}です。`,
        "lost-lists": `履歴の圧縮で未完了のリストが消えています。${hits}です。`,
      }[reason];
    },
    sentences: (...sentences) => sentences.join(""),
    lists: ({ conversations, withList, gaps, stale, lost }) =>
      withList === 0
        ? `読み込んだ会話は ${conversations} 件です。`
        : `会話 ${conversations} 件のうち ${withList} 件にリストがありました。タスク更新のない区間 ${figure(gaps)} 個のうち ${stale} 個が放置に終わりました。${lost > 0 ? `圧縮で失われたリストは ${lost} 件です。` : ""}`,
    cost: (version, { reminders, tokensAdded, tokensResent, staleCaught }, stale) =>
      `タイミングのバージョン ${version} では、リマインダーは ${reminders} 回（約 ${figure(tokensAdded)} トークン、キャッシュからの再送 ${figure(tokensResent)}）${stale > 0 ? `で、放置 ${stale} 区間のうち ${staleCaught} 区間に届きます` : "です"}。`,
    silent: (version) => `タイミングのバージョン ${version} では、リマインダーは送られません。`,
    remindThemselves:
      "エージェントに実際に届くリマインダーだけを数えています。Claude Code と Qwen Code は、更新のないリストを自分でも知らせます。",
    proxy:
      "「放置」は代理指標です。あとで複数のタスクをまとめて閉じた場合と、リストを未完了のまま終えた場合を指します。作業を忘れたことや、リマインダーが役立つことを示すものではありません。",
  },
  replay: {
    title: "実際の会話をリプレイ",
    about:
      "コーディングエージェントの会話記録か、そのフォルダをドロップすると、リマインダーを導入する価値があるか分かります。ブラウザの外には送られません。",
    useChat: "このチャットを使う",
    thisChat: "このチャット",
    forget: "ファイルを消去",
    kept: (copies, lists, megabytes) =>
      copies === lists
        ? "この結果と、タスクリストのある記録のコピーは、再読み込み後もこのブラウザに残ります。"
        : `この結果は、再読み込み後もこのブラウザに残ります。コピーが残るのは、タスクリストのある記録 ${lists} 件のうち ${copies} 件（約 ${megabytes} MB まで）で、再読み込み後にスライダーを使えるのはその分だけです。`,
    outdated: (transcripts) =>
      `会話 ${transcripts} 件は、以前のページが別の方法で集計したもので、コピーも残っていません。集計し直すには、もう一度ドロップしてください。`,
    transcript: "会話",
    staleGaps: (gaps) => `放置 ${gaps} 区間`,
    noListShort: "タスクリストなし",
    noList: (requests) =>
      `この会話（${figure(requests)} リクエスト）ではタスクリストが使われていないため、リマインダーは送られません。`,
    after: "更新を待つリクエスト数",
    cooldown: "リマインダーの間隔",
    sliders:
      "バージョン 1 はこの回数だけ待ち、バージョン 2 は各しきい値をこれに比例させます。上の判定は既定値（8 と 8）によるものです。",
    dropAgain:
      "これは既定値（8 と 8）の結果です。この記録のコピーがないため、ほかの値を試すにはもう一度ドロップしてください。",
    idleAxis: "最後のタスク更新からのリクエスト数",
    chart: (requests, stale, second, first) =>
      `${figure(requests)} リクエストの推移。放置は ${stale} 区間、リマインダーはバージョン 2 で ${second} 回、バージョン 1 で ${first} 回です。`,
    series: {
      idle: "未完了で更新なし",
      stale: "放置に終わった区間",
      write: "タスク更新",
      version2: "バージョン 2 のリマインダー",
      version1: "バージョン 1 のリマインダー",
      compaction: "履歴の圧縮",
    },
    counts: (requests, writes, lost) =>
      `${figure(requests)} リクエスト、タスク更新 ${writes} 回${lost > 0 ? `、圧縮で失われたリスト ${lost} 件` : ""}`,
    timing: "タイミング",
    version: (version) => `バージョン ${version}`,
    costs: {
      reminders: "リマインダー",
      staleCaught: "届いた放置区間",
      tokensAdded: "追加トークン",
      tokensResent: "キャッシュからの再送",
    },
    ephemeral: (chars) =>
      `トークン数は sticky モードでの推定です。ephemeral モードでは、バージョン 2 は ${figure(chars)} 文字のキャッシュを失います。`,
    sent: (version, reminders) =>
      `バージョン ${version}: リマインダー${reminders === 0 ? "なし" : ` ${reminders} 回`}`,
    reasons: {
      "person-spoke": "更新がないまま、あなたが発言した",
      "sub-agent-returned": "サブエージェントが戻った",
      "several-in-progress": "複数のタスクが進行中だった",
      "long-list": "未完了のタスクが多かった",
      idle: "長いあいだ更新がなかった",
      compaction: "履歴の圧縮でリストが隠れた",
    },
    inStaleGap: "放置区間",
    leftOpen: (tasks) => `未完了のタスク ${tasks} 件`,
    skipped: (all, lines) => `読めない行を ${all} 行とばしました: ${lines}`,
  },
};
