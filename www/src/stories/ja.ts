import { create, pretend, type Story, testsBeforeCommit, update } from "./story.js";

const first = "予約フォームにキャンセル待ちを追加してください。テストと案内メールも。";
const second = "また日付が一日ずれています。予約一覧や定休日のときと同じく、日本時間で判定して。";
const third = "案内メールの文面は、くだけた口調でいきましょう。";

const rule = "日付の判定は必ず日本時間で行う。";
const testFirst = "コミットの前に必ずテストを実行する。";
const commit = pretend("bash", 'git commit -am "キャンセル待ちを追加"', "4 ファイルを変更");
const evidence = "予約一覧、定休日に続いて三度目も、日付の判定を日本時間に直した";
const started = "- キャンセル待ちの登録を実装し、テストを書いた。";
const recurred = `${started}\n- ${evidence}。`;

export const ja: Story = {
  foundation: "- 変更は小さく、レビューしやすくする。\n- 自信がないときは、そう伝える。",
  memory: `- お客様向けの文面は敬語で書く。\n- パッケージ管理は pnpm を使う。\n- ${testFirst}\n`,
  checks: [testsBeforeCommit(testFirst)],
  turns: [
    {
      prompt: first,
      steps: [
        create(
          "三つに分けて進めます。",
          "キャンセル待ちの登録を作る",
          "順番と日付をテストする",
          "案内メールを用意する",
        ),
        update({ 1: "in_progress" }),
        pretend("read", "src/booking/form.tsx", "168 行"),
        pretend("read", "src/booking/slots.ts", "74 行"),
        pretend("edit", "src/booking/waitlist.ts", "52 行を追加"),
        update({ 2: "in_progress" }),
        pretend("edit", "src/booking/waitlist.test.ts", "80 行を追加"),
        pretend("bash", "pnpm test", "11 件成功"),
        pretend("bash", "pnpm lint", "問題なし"),
        update({ 1: "completed" }),
        { text: "登録は `waitlist.ts` にできました。**日付**の表示を確認していただけますか。" },
      ],
    },
    {
      prompt: second,
      steps: [
        pretend("read", "src/booking/list.ts", "45 行"),
        pretend("read", "src/booking/holidays.ts", "31 行"),
        pretend("edit", "src/booking/waitlist.ts", "7 行を変更"),
        pretend("bash", "pnpm test", "13 件成功"),
        pretend("read", "src/mail/templates.ts", "96 行"),
        { text: "日本時間で判定するように直しました。残りは案内メールだけです。" },
      ],
    },
    {
      prompt: third,
      steps: [
        update({ 2: "completed", 3: "in_progress" }),
        pretend("edit", "src/mail/templates.ts", "18 行を追加"),
        update({ 3: "completed" }),
        commit,
        pretend("bash", "pnpm test", "13 件成功"),
        commit,
        { text: "やわらかい言い回しで案内メールを用意しました。これで三つとも完了です。" },
      ],
    },
  ],
  offScript:
    "私は台本どおりに答えるモデルなので、それにはお答えできません。メモリとの照合もできないため、食い違いがあっても指摘は出ません。候補のメッセージを送るか、上のモデルボタンからサーバーを指定してください。",
  answers: {
    summary: [
      { when: third, reply: `${recurred}\n- 案内メールを用意した。` },
      { when: second, reply: `${recurred}\n- 案内メールはこれから。` },
      { when: first, reply: started },
    ],
    hint: [
      {
        when: evidence,
        reply: `HINT: 日本時間での判定が何度か出ていますね。プロジェクトメモリに残しておきますか。\nRULE: ${rule}\nQUOTE: ${evidence}`,
      },
    ],
    consistency: [
      {
        when: third,
        reply:
          "REMARK: 念のためですが、お客様向けの文面は敬語にしていたようです。\nCONFLICT: お客様向けの文面は敬語で書く。",
      },
    ],
    memory: [{ when: "", reply: rule }],
  },
};
