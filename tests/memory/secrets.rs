use serde_json::json;

use crate::session::Session;

fn in_prompt(text: &str) -> String {
    let prompt = Session::new(json!({})).prompt(text);
    prompt.split_once("# Session Summary\n").unwrap().1.into()
}

#[test]
fn h8_credentials_are_masked_in_their_usual_places() {
    for (text, masked) in [
        ("export API_TOKEN=FAKE0123456789abcdef", "export API_TOKEN=[secret]"),
        ("DB_PASSWORD='two fake words'", "DB_PASSWORD='[secret]'"),
        (r#"{"apiKey": "fakefakefake", "n": 1}"#, r#"{"apiKey": "[secret]", "n": 1}"#),
        ("\u{1b}[1;32mAPI_TOKEN\u{1b}[0m=FAKE0123456789abcdef", "API_TOKEN=[secret]"),
        ("password: fakeword", "password: [secret]"),
        ("The password is fake2fake.", "The password is [secret]."),
        ("**Token**: `fake0123fake`", "**Token**: `[secret]`"),
        ("deploy --token FAKE0123456789abcdef now", "deploy --token [secret] now"),
        ("Authorization: Bearer FAKE0123456789abcdef", "Authorization: Bearer [secret]"),
        ("postgres://app:fake@db:5432/app", "postgres://app:[secret]@db:5432/app"),
        ("Tried sk-FAKE0123456789abcdefFAKE.", "Tried [secret]."),
        ("パスワードは fake1234 です", "パスワードは [secret] です"),
        ("APIキー：FAKE0123456789を設定", "APIキー：[secret]を設定"),
        (
            "a\n-----BEGIN FAKE PRIVATE KEY-----\nZmFrZQ==\n-----END FAKE PRIVATE KEY-----\nb",
            "a\n[secret]\nb",
        ),
        (
            "FAKE0123456789abcdef failed. API_TOKEN=FAKE0123456789abcdef",
            "[secret] failed. API_TOKEN=[secret]",
        ),
        ("`token`=fake0123fake", "`token`=[secret]"),
        ("a -----BEGIN FAKE PRIVATE KEY-----\nZmFr", "a [secret]"),
        ("POSTGRES_PASSWORD=postgres, for postgres", "POSTGRES_PASSWORD=[secret], for postgres"),
    ] {
        assert_eq!(in_prompt(text), masked);
        assert_eq!(in_prompt(masked), masked);
    }
}

#[test]
fn talk_about_credentials_is_left_alone() {
    for text in [
        "The token is refreshed hourly, and the password must be long.",
        "Password: reset flow is done",
        "max_tokens=4096, sort_key=created_at, token = next_word",
        "API_KEY=$API_KEY or API_KEY=process.env.KEY or TOKEN=<your token>",
        "Commit 394f81f0a1b2c3d4e5f60718293a4b5c6d7e8f90 at https://example.com:8080/a@b",
        "Basic authentication with sk-learn and task-0123456789abcdefghij",
        "トークンは毎時更新する",
    ] {
        assert_eq!(in_prompt(text), text);
    }
}

#[test]
fn a_value_named_later_is_taken_out_of_what_was_kept() {
    let mut session = Session::new(json!({}));
    session
        .verdict("Always deploy with FAKE0123456789abcdef.", "Deploy with FAKE0123456789abcdef?");
    let prompt = session.prompt("API_TOKEN=FAKE0123456789abcdef");
    assert!(prompt.contains("Deploy with [secret]?"));
    assert!(!session.snapshot().to_string().contains("FAKE"));
}

fn assert_masked(cases: &[(&str, &str)]) {
    for (text, masked) in cases {
        assert_eq!(in_prompt(text), *masked);
        assert_eq!(in_prompt(masked), *masked);
    }
}

#[test]
fn x1_no_line_of_a_private_key_is_left() {
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE KEY-----"));
    let body = "ZmFrZQ+/\n".repeat(3);
    let pem = format!("{begin}\n{body}{end}");
    assert_masked(&[
        (&format!("PRIVATE_KEY=\"{pem}\"\nNext"), "PRIVATE_KEY=\"[secret]\"\nNext"),
        (&format!("API_KEY={pem} and {pem}."), "API_KEY=[secret] and [secret]."),
        (&format!("k: \"\\n{}\"", pem.replace('\n', "\\n")), "k: \"\\n[secret]\""),
        (&format!("> {}", pem.replace('\n', "\r\n> ")), "> [secret]"),
        (&format!("It ends so:\n{body}{end}\nNext"), "It ends so:\n[secret]\nNext"),
        (&format!("PRIVATE_KEY='{body}' Next"), "PRIVATE_KEY='[secret]' Next"),
    ]);
}

#[test]
fn x2_headers_urls_and_prose_are_masked() {
    let key = "Fake0123".repeat(3);
    assert_masked(&[
        (&format!("Clipped: ghp_{key}…"), "Clipped: [secret]…"),
        (
            &format!("https://chat.example/api/webhooks/1/{key} ok"),
            "https://chat.example/[secret] ok",
        ),
        (&format!("-H 'Cookie: a=1; sid={key}' -v"), "-H 'Cookie: [secret]' -v"),
        ("Set-Cookie: sid=\"fake\" was sent", "Set-Cookie: [secret] was sent"),
        ("redis://:f@ke!@cache.example", "redis://:[secret]@cache.example"),
        ("The passphrase was correct fake horse. Next", "The passphrase was [secret]. Next"),
        ("the passphrase was \"a fake one\" then", "the passphrase was \"[secret]\" then"),
        ("The password for the db is fakefish.", "The password for the db is [secret]."),
        ("the password was fake-fish today", "the password was [secret] today"),
        ("パスフレーズは「にせの ことば」です", "パスフレーズは「[secret]」です"),
        ("パスワードは fakefish でした", "パスワードは [secret] でした"),
    ]);
}

#[test]
fn x3_what_only_looks_like_a_secret_is_left_alone() {
    for text in [
        "token: use the design token",
        "Reverted 394f81f0a1b2c3d4e5f60718293a4b5c6d7e8f90 and fix-394f81f0a1b2c3d4e5f60718293a4b5c",
        "key: packages/design-system/src/components/v2/DatePicker/internal/useCalendarGrid.test.tsx",
        "SSH_KEY=~/.ssh/id_ed25519",
        "The passphrase is stored in the vault. The password was wrong, and the password is hashed.",
        "Cookie: the banner is done. See https://docs.example/webhooks/verifying-signatures",
        "パスワードは bcrypt でハッシュ化する",
    ] {
        assert_eq!(in_prompt(text), text);
    }
}

#[test]
fn what_follows_a_word_for_password_key_or_token_is_masked() {
    for sentence in [
        "set the password to § before you start",
        "Change the password for the db to §.",
        "my token is §",
        "token: §",
        "the password is § on staging",
        "my password's §",
        "password: §, user: kim",
        "use § as the password",
        "パスワード § でログイン",
        "パスワードは § を使って",
        "the API key is § and it works",
        "the password is `§` here",
        "log in with password §",
        "deploy --password § --force",
        "deploy --token § --force",
        "mysql -u root -p§ shop",
        "mysqldump -p'§' shop",
        "sshpass -p § ssh box",
        "curl -u admin:§ localhost",
        "DB_PASSWORD=§",
        "password for staging: §",
        "Passwort: §",
        "Das Passwort ist „§“",
        "Das Datenbankpasswort lautet §.",
        "Пароль: §",
        "мой пароль — §",
        "пароль от базы: «§»",
        "密码是§，请登录",
        "密码：§",
        "パスワードは§です",
        "パスワードは『§』",
        "パスワードを § に変更して",
        "ｐａｓｓｗｏｒｄ＝§",
    ] {
        for value in ["fakefish", "$akefish", "$ak3Fish", "fake42", "ｆａｋｅ４２"] {
            assert_masked(&[(&sentence.replace('§', value), &sentence.replace('§', "[secret]"))]);
        }
    }
    assert_masked(&[
        ("the password is correct fake horse staple.", "the password is [secret]."),
        ("password = fa(k3),fish", "password = [secret]"),
        ("пароль: рыбка", "пароль: [secret]"),
        ("パスワードはにせものです", "パスワードは[secret]です"),
    ]);
}

#[test]
fn rules_about_passwords_keys_and_tokens_are_left_alone() {
    for text in [
        "Use design tokens for colours. The design token is primary. Never log the API key.",
        "The primary key is id, the sort key is created_at, and the key is consistency.",
        "Set the key to name. Pass the token to fetch. Send the password to Kim.",
        "Set the password to something long, or set the token to $GITHUB_TOKEN.",
        "My token is expired, the token is stale, and the API key is OPENAI_API_KEY.",
        "Sign in with password authentication. Convert the API key to base64.",
        "mysql -u root -p shop, mysql -p$DB_PASS, mkdir -pv out, PASSWORD=$db_password",
        "Use mysql and then mkdir -pv out. The token is used for auth. The token is read-only.",
        "The password is case-sensitive. Keep the password `hash` private. What is the password?",
        "パスワードは argon2id でハッシュ化する。トークンは `color-primary` を使う。",
        "Use password managers. `OPENAI_API_KEY` - Required. `DB_PASSWORD` - Postgres login.",
        "Das Passwort ist falsch. Пароль нужно хешировать. 密码是必填的。",
        "パスワードは必須です。パスワードをログに出さない。主キーは id です。",
    ] {
        assert_eq!(in_prompt(text), text);
    }
}
