import { files as en } from "../en/files.js";

export const files: typeof en = {
  files: {
    chooseFolder: "フォルダを選ぶ",
    chooseFiles: "ファイルを選ぶ",
    where: "エージェントが記録を保存する場所",
    places: en.files.places,
    reading: "読み込み中",
    progress: (file, all) => `${all} 件中 ${file} 件目`,
    stop: "中止",
    stopped: "途中で中止しました。読み込めた分を表示しています。",
    refused: (name, cause) => `${name} は読み込めませんでした。${cause}`,
    causes: {
      empty: "空のファイルです。",
      "not-text":
        "UTF-8 のテキストではありません。画像、アーカイブ、データベース、または別の文字コードのようです。",
      "not-json": "JSON ではないため、会話の記録として読めません。",
      "broken-json": "JSON が壊れているか、途中で切れています。",
      "too-long": "長すぎて読めないレコードがあります。",
      "unknown-format":
        "JSON ですが、対応するエージェントの記録でもメッセージの配列でもありません。",
      "no-replies": "モデルの最初の返答より前で終わっています。",
      "sub-agents-only": "サブエージェントの会話しかありません。",
      changed: "ディスク上で変更されたか、開けません。もう一度ドロップしてください。",
      "broken-archive": "Zstandard のデータが壊れているか、途中で切れています。",
      "too-many": "保持できる抜粋の上限に達しました。消去してから、記録を減らしてください。",
      "long-memory": "メモリファイルは 1,000,000 文字までです。",
    },
    leftOut: (files) => `読み込まなかったファイル ${files} 件`,
    noneFound: "このフォルダには会話の記録（.jsonl、.json、.jsonl.zst）がありません。",
    notKept: "ブラウザの保存領域がいっぱいか無効のため、再読み込みするとこの結果は失われます。",
    damaged: "このブラウザに保存した内容を読めませんでした。もう一度ドロップしてください。",
  },
};
