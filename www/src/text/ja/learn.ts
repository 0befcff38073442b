import type { learn as en } from "../en/learn.js";

const figure = (number: number) => number.toLocaleString("ja");

export const learn: typeof en = {
  learn: {
    title: "繰り返し伝えているルールを探す",
    about:
      "プロジェクトの会話記録のフォルダと、CLAUDE.md や AGENTS.md などのメモリファイルをドロップしてください。自分のモデルに送ると決めない限り、ブラウザの外には出ません。",
    chooseMemory: "メモリファイルを選ぶ",
    counts: (conversations) =>
      conversations === 0
        ? "会話はまだありません。"
        : `${conversations} 件の会話を読みました。再開・分岐した会話は 1 件と数えます。`,
    memory: (name) =>
      name
        ? `メモリファイル: ${name}`
        : "メモリファイルは未選択です。選ぶと、記載済みのルールが分かり、新しい行をそこに追加できます。",
    isMemory: (files, project) =>
      `${files === 1 ? "これは" : "この中に"}${project ? ` ${project} ` : "プロジェクト"}のメモリファイル${files === 1 ? "ですか" : "はありますか"}？`,
    replaces: (name) => `使う場合は、先に選んだ ${name} と入れ替わります。`,
    takesLines: (lines) => `このプロジェクトに追加したルール ${lines} 件が、そのコピーに入ります。`,
    use: (path) => `${path} を使う`,
    notMemory: "いいえ",
    kept: "抜粋、モデルの回答、追加・却下したルールは、このブラウザに保存されます。メモリファイルは保存しないので、再読み込みのあとはもう一度ドロップしてください。",

    project: "プロジェクト",
    unnamed: "名前のないプロジェクト",
    join: "統合…",
    joinTitle: "2 つのプロジェクトを統合しますか？",
    joinAbout: (project) =>
      `下のフォルダが ${project} のワークツリー、サブフォルダ、またはコピーなら、会話、回答、追加・却下の結果をひとつのプロジェクトにまとめられます。元には戻せません。`,
    otherProject: "もう一方のプロジェクト",
    joinThem: "統合する",
    forget: "すべて消去",
    forgetTitle: "読み取った内容を消去しますか？",
    forgetAbout: (project) =>
      `${project} の抜粋、モデルの回答、追加・却下したルールを、このブラウザから削除します。モデルに尋ね直すと、もう一度トークンを消費します。`,
    forgetProject: "このプロジェクトを消去",
    forgetProjects: "すべてのプロジェクトを消去",

    noModel:
      "モデルを使うと、この一覧よりずっと多く見つかります。上のモデルボタンで自分のモデルを選んでください。送信の前には必ず確認します。",
    ask: "モデルにルールを選び出してもらいますか？",
    sends: "内容",
    excerpts: ({ passages, conversations }, memory) =>
      `${conversations} 件の会話からの抜粋 ${figure(passages)} 件${memory ? `、${memory}` : ""}、これまでに見つかったルールと却下したルール（秘密情報らしきものは伏せます）`,
    size: "量",
    tokens: (tokens, prompts) => `約 ${figure(tokens)} トークン、プロンプト ${prompts} 件`,
    to: "送信先",
    address: (model, address) => `${address} の ${model}`,
    readFirst: "送る内容を読む",
    part: (part, all) => `プロンプト ${part} / ${all}`,
    laterParts:
      "2 件目以降のプロンプトには、それまでにモデルが見つけたルールと、前のプロンプトの抜粋の一部も入ります。",
    promptSize: "プロンプトの最大トークン数",
    allJudged:
      "すべてモデルが回答済みです。もう一度尋ねることも、先に別のモデルを選ぶこともできます。見つかったルールと、追加・却下の結果は残ります。",
    askAgain: "もう一度尋ねる…",
    send: "送信する",
    sending: "モデルの回答待ち",
    waiting: (part, all) => `プロンプト ${part} / ${all} の回答を待っています`,
    unreadable: (answers) =>
      `${answers} 件の回答をルールの一覧として読めませんでした。残りをもう一度送るか、より高性能なモデルを選んでください。`,
    failed: (reason) => `${reason} 次は未回答の分だけを送ります。`,
    refused: (status) =>
      `サーバーがプロンプトを拒否しました（${status}）。モデル名を確認してください。コンテキストが小さいモデルなら、プロンプトを小さくしてください。`,
    length:
      "回答の途中で、モデルが長さの上限に達しました。プロンプトを小さくするか、サーバーの上限を上げてください。",
    silent: (minutes) =>
      `サーバーから ${minutes} 分間応答がありません。動いているか確認してください。遅いサーバーなら、プロンプトを小さくしてください。`,
    cut: (tokens, isSmaller) =>
      `サーバーがプロンプトを ${figure(tokens)} トークンまでしか読まなかったため、この回答は使いません。${isSmaller ? "残りを小さなプロンプトに分け直したので、もう一度送信してください。" : "モデルのコンテキストを大きくしてください。"}`,

    found: (suggestions) =>
      suggestions === 0 ? "新しい提案はありません" : `提案 ${suggestions} 件`,
    needsTwo: "提案になるのは、2 件以上の会話で伝えた内容です。",
    foundNone: (hasFoundBefore) =>
      `モデルは、繰り返し伝えているルールを${hasFoundBefore ? "ほかには" : ""}見つけませんでした。`,
    unjudged:
      "「未判定」は、モデルが確認していないという意味です。よく言った言葉というだけなので、書き直してから追加してください。",
    said: (conversations, judged) => `${conversations} 件の会話で発言${judged ? "" : "・未判定"}`,
    quotes: (quotes) => `ほかの引用 ${quotes} 件`,
    fromSummary: "要約より",
    against: {
      "repeated-despite-memory": "メモリにあるのに、伝え直しています:",
      undated: "メモリに記載済みです:",
      conflict: "次の行と矛盾します。追加しても、この行は残ります:",
    },
    more: "さらに表示",
    add: "メモリに追加…",
    wording: "追加する行",
    confirm: "この行を追加",
    alreadyThere: "この行はすでにメモリにあります。",
    badRule: "ルールは一行で、[secret] を含めずに書いてください。",
    added: "追加しました:",
    never: "今後は提案しない",
    dismissed: "今後は提案しません。",
    undo: "元に戻す",
    earlierDismissed: (rules) => `以前に却下したルール ${rules} 件`,

    changed: (lines, name) =>
      name
        ? `${name} のコピーにルールを ${lines} 件追加しました。置き換えるまで、元のファイルは変わりません。`
        : `新しいルールが ${lines} 件あります。メモリファイルを選ぶと、そのコピーに追加されます。`,
    download: "ダウンロード",
    copy: "テキストをコピー",
    copied: "コピーしました",
    cannotCopy: "このブラウザではコピーできません。ダウンロードしてください。",
  },
};
