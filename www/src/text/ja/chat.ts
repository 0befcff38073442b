import type { chat as en } from "../en/chat.js";

const FAILED = {
  summary: "要約を更新できませんでした。",
  hint: "ヒントを探せませんでした。",
  consistency: "メッセージをメモリと照合できませんでした。",
  memory: "ルールの文面を作れませんでした。",
};

export const chat: typeof en = {
  scripted: "台本モデル",
  welcome: {
    title: "必要なときだけ、そっと肩をたたく",
    points: [
      [
        "エージェントに",
        "タスクリストを忘れていたら、リクエストにリマインダーを一つ添えます。保存される履歴は変わりません。",
      ],
      [
        "あなたに",
        "同じルールが何度も出てきたら、一度だけそっと提案します。メモリが変わるのは、あなたが決めたときだけです。",
      ],
    ],
  },
  log: {
    title: "会話",
    you: "あなた: ",
    assistant: "アシスタント: ",
    emptyReply: "（空の返答）",
    copy: "コピー",
    copied: "コピーしました",
    steps: (calls) => `ツール呼び出し ${calls} 件`,
    reminded: (chars, why) => `${why}ため、エージェントにタスクを知らせました（${chars} 文字）。`,
    reasons: {
      "person-spoke": "リストが更新されないまま新しいメッセージが届いた",
      "several-in-progress": "複数のタスクが進行中のまま更新されていない",
      "long-list": "多くのタスクが未完了のまま更新されていない",
      idle: "リストが長いあいだ更新されていない",
    },
    paused: (rule) => `呼び出しを一度止めて、エージェントにルールを伝えました:「${rule}」`,
    seeRequest: (number) => `リクエスト ${number} を見る`,
    waiting: "モデルの応答に時間がかかっています。このまま待つか、「停止」を押してください。",
    cut: {
      stopped: "返答は途中までです（停止しました）。",
      failed: "返答は途中までです（続きが届きませんでした）。",
      length: "返答は途中までです（長さの上限に達しました）。",
      filter: "返答は途中までです（サーバーのフィルターが止めました）。",
      ended: "返答は途中までです（サーバーが打ち切りました）。",
    },
    limit: (requests) =>
      `モデルがツールを呼び続けていて、そのたびにトークンを使うため、${requests} リクエストで一時停止しました。続けてよければ「返答を続ける」を押してください。`,
  },
  composer: {
    message: "メッセージ",
    scripted: "台本モデルへのメッセージ",
    next: "次を送る",
    send: "送信",
    stop: "停止",
    resume: "返答を続ける",
    edit: "メッセージを編集",
    takeBack: "送信を取り消す",
    elsewhere: "別のタブがこのチャットを進めています。終わると送信できます。",
  },
  hint: {
    title: "メモリのヒント",
    remark: "食い違いの指摘",
    message: "あなたの発言",
    evidence: "根拠",
    rule: "ルール",
    save: "保存",
    edit: "編集",
    later: "あとで",
    never: "今後は不要",
    saved: "プロジェクトメモリに保存しました。",
    alreadyThere: "このルールはすでにプロジェクトメモリにあります。",
    problems: {
      empty: "ルールを入力するか、「キャンセル」を押してください。",
      long: (limit) => `ルールは ${limit.toLocaleString("ja")} 文字以内にしてください。`,
      masked: "[secret] は伏せた秘密情報の印です。これを含まない文面にしてください。",
      notSaved: "ルールを保存できませんでした。ご自分の言葉で入力して、もう一度保存してください。",
    },
    closed: {
      later: ["ヒントを保留しています。", "表示"],
      never: ["この提案は今後しません。", "元に戻す"],
    },
  },
  tasks: {
    title: "タスク",
    none: "まだありません",
    tally: (done, all) => `${all} 件中 ${done} 件完了`,
    status: {
      pending: "未着手",
      in_progress: "進行中",
      blocked: "保留",
      completed: "完了",
      cancelled: "中止",
    },
  },
  meter: {
    title: "次のリマインダー",
    due: (requests) => `次のリマインダーは、遅くとも ${requests} リクエスト後`,
    quiet: "タスクが更新されるまで通知しません",
    nothingOpen: "未完了のタスクがないので通知しません",
  },
  layers: {
    title: "メモリ",
    foundation: "基本方針",
    memory: "プロジェクトメモリ",
    summary: "要約",
    about: { foundation: "どの仕事にも共通", memory: "長く使うルール", summary: "最近の作業" },
    empty: "まだありません",
    refresh: "要約を更新",
    refreshing: "更新中…",
    fresh: "要約は最新です",
    stale: (messages) => `未反映のメッセージ ${messages} 件`,
  },
  decisions: {
    title: "これまでの判断",
    none: "まだありません",
    waiting: (hints) => `未決定 ${hints} 件`,
    status: {
      pending: "未決定",
      accepted: "保存済み",
      removed: "今はメモリにありません",
      dismissed: "今後は不要",
    },
    offer: { pending: "ヒントを表示", removed: "もう一度提案する", dismissed: "元に戻す" },
  },
  usage: {
    title: "使用量",
    columns: ["用途", "回数", "入力トークン", "出力"],
    purposes: {
      chat: "チャット",
      summary: "要約",
      hint: "ヒント",
      consistency: "整合性",
      memory: "文面",
    },
    failures: (calls) => `バックグラウンドの呼び出しが ${calls} 回失敗しました。`,
    scripted: "台本モデルはトークンを使いません。",
  },
  model: {
    title: "モデルを選ぶ",
    named: (name) => `モデル: ${name}`,
    about:
      "このページからの接続（CORS）を許可している OpenAI 互換サーバーを使えます。チャットのほか、要約、ヒント、整合性の確認にも使います。",
    address: "ベース URL",
    addressFormat: "パスワードやクエリを含まない http または https のアドレス",
    name: "モデル名",
    nameFormat: "サーバーでのモデルの名前を入力してください。空白だけにはできません",
    key: "API キー（任意）",
    keyFormat: "半角の英数字と記号で入力してください",
    keyNote: "キーは保存しません。再読み込みのあとは入力し直してください。",
    connect: "接続",
    useScripted: "台本モデルを使う",
  },
  startOver: {
    title: "新規チャット",
    about:
      "この会話とタスクを削除します。メモリとこれまでの判断は残せます。「すべて初期化」では、リプレイと学習の保存内容（モデルの回答を含む）も消えます。",
    behind: (messages) =>
      `要約に未反映のメッセージが ${messages} 件あります。先に更新しないと、その内容は次のチャットに引き継がれません。`,
    keep: "メモリを残す",
    forget: "すべて初期化",
  },
  server: {
    unreachable: (address) =>
      `${address} に接続できません。サーバーが起動しているか、このページ（CORS）を許可しているか確認してください。`,
    silent: (minutes) =>
      `サーバーから ${minutes} 分間応答がありません。動いているか確認するか、もっと速いモデルを選んでください。`,
    key: "有効な API キーが必要です。キーは保存されないため、再読み込みのあとは入力し直してください。",
    credit: "サーバーが支払いを求めています（402）。アカウントの残高を確認してください。",
    forbidden:
      "アクセスを拒否されました（403）。この API キーでこのモデルを使えるか確認してください。",
    notFound: (status, address) =>
      `${address} にそのモデルかチャット API が見つかりません（${status}）。モデル名とベース URL（多くは末尾が /v1）を確認してください。`,
    rateLimit:
      "リクエストが制限されています（429）。少し待ってからやり直すか、利用枠を確認してください。",
    down: (status) =>
      `サーバーか、その手前のゲートウェイで障害が起きています（${status}）。少し待ってからやり直してください。`,
    refused: (status) =>
      `リクエストが受け付けられませんでした（${status}）。モデル名と、ツール呼び出しに対応しているかを確認してください。会話が長すぎる場合は、新規チャットを始めてください。`,
    notStreamed:
      "サーバーの応答がストリームではありません。ベース URL と、ストリーミングに対応しているかを確認してください。",
    unreadable:
      "サーバーの応答を読み取れませんでした。やり直すか、OpenAI 互換のサーバーか確認してください。",
    reported: "返答の途中でサーバーがエラーを返しました。少し待ってからやり直してください。",
    dropped: "返答が終わる前に接続が切れました。サーバーを確認して、やり直してください。",
    length:
      "モデルが答える前に長さの上限に達しました。サーバーの上限を上げるか、新規チャットを始めてください。",
    filter: "サーバーのフィルターが返答を止めました。言い方を変えてみてください。",
    ended: "サーバーが返答を途中で打ち切りました。やり直してください。",
    quoted: (advice, words) => `${advice}サーバーからのメッセージ:「${words}」`,
  },
  errors: {
    background: (purpose, cause) => FAILED[purpose] + cause,
    noText: "モデルから使える答えが返りませんでした。やり直すか、別のモデルを選んでください。",
    backoff: "照合が続けて失敗したため、回数を減らしています。",
    storage: "ブラウザの保存領域がいっぱいか無効です。再読み込みすると最近の変更が失われます。",
    damaged: "保存されたチャットを読めませんでした。別に退避して、新しいチャットを始めました。",
  },
};
