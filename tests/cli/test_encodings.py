"""A spec is read in the encoding that it was saved in, and written back in it byte for byte."""

import json

import pytest

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.encode import encode_like
from tests.support.reviews import APPROVE, ROOT, SPEC, answer, fix, point

CHINESE = "支付服务会一直等待网关的答复，退款由客服人员在稍后处理，失败的请求不会自动重试。"
JAPANESE = "決済サービスはゲートウェイの応答を待ちます。返金は後でサポートが処理します。"
POLISH = "Usługa płatności czeka na odpowiedź bramki, a zwroty są obsługiwane później przez zespół."
RUSSIAN = "Платёжный сервис ждёт ответа шлюза, а возвраты позже обрабатывает служба поддержки."
FRENCH = "Le café est fermé après la dernière réunion, et l’équipe règle les problèmes à côté."
NOT_UNICODE = [
    ("gbk", CHINESE, "gb18030"),
    ("shift_jis", JAPANESE, "cp932"),
    ("cp1250", POLISH, "cp1250"),
    ("cp1251", RUSSIAN, "cp1251"),
    ("cp1252", FRENCH, "cp1252"),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def with_sentence(sentence):
    return f"{SPEC}\n{sentence}\n"


def one_fix(replacement):
    return {"r1": point(), "i1": fix(replace=replacement), "r2": answer("R1-01", "RESOLVED")}


def fixed(text, replacement):
    return text.replace("waits until the gateway answers", replacement)


@pytest.mark.parametrize(("saved_as", "sentence", "taken"), NOT_UNICODE)
def test_another_encoding_is_named_and_kept(review, cli, spec, agent, saved_as, sentence, taken):
    text = with_sentence(sentence)
    spec.write_bytes(text.encode(saved_as))
    replacement = f"waits 30 s {sentence[:6]}"
    result = review(**one_fix(replacement))
    assert f"The spec is not Unicode, and was read as {taken}." in result.err
    assert sentence in agent.prompts("r1")[0]
    assert cli("apply", "last").code == 0
    assert spec.read_bytes() == fixed(text, replacement).encode(saved_as)
    assert cli("apply", "last", "--undo").code == 0
    assert spec.read_bytes() == text.encode(saved_as)


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_with_no_remark(review, cli, spec, encoding):
    text = with_sentence(CHINESE)
    spec.write_bytes(text.encode(encoding))
    assert "not Unicode" not in review(**one_fix("waits ≤ 30 s")).err
    cli("apply", "last")
    assert spec.read_bytes() == fixed(text, "waits ≤ 30 s").encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_the_byte_order_of_a_marked_file_is_kept(encoding):
    data = f"\ufeff{SPEC}".encode(encoding)
    assert encode_like(data, "New\n", "a.md") == "\ufeffNew\n".encode(encoding)


def test_the_flag_overrides_the_guess_and_is_remembered(review, cli, spec, agent):
    text = with_sentence("It takes ½ s.")
    spec.write_bytes(text.encode("cp437"))
    result = review("--encoding", "CP437", **one_fix("waits ± 30 s"))
    assert "not Unicode" not in result.err
    assert "It takes ½ s." in agent.prompts("r1")[0]
    assert json.loads(result.file("review.json"))["original"]["encoding"] == "cp437"
    edited = f"{text}Voilà.\n"
    spec.write_bytes(edited.encode("cp437"))
    cli("apply", "last")
    assert spec.read_bytes() == fixed(edited, "waits ± 30 s").encode("cp437")


def test_a_file_that_has_since_been_saved_as_utf_8_is_applied_to_as_that(review, cli, spec):
    text = with_sentence(FRENCH)
    spec.write_bytes(text.encode("cp1252"))
    review(**one_fix("waits ≤ 30 s"))
    assert "Save it as UTF-8" in cli("apply", "last").err
    spec.write_bytes(text.encode())
    assert cli("apply", "last").code == 0
    assert spec.read_bytes() == fixed(text, "waits ≤ 30 s").encode()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("klingon", "'klingon' is not an encoding"),
        ("base64", "'base64' is not an encoding"),
        ("idna", "'idna' is not an encoding"),
        ("utf-8", "is not valid utf-8 text"),
    ],
)
def test_a_wrong_encoding_is_refused_and_leaves_nothing(cli, spec, home, encoding, words):
    spec.write_bytes(with_sentence(FRENCH).encode("cp1252"))
    result = cli("review", spec, "--encoding", encoding)
    assert (result.code, home.exists()) == (2, False)
    assert words in result.err


def test_the_encoding_of_a_context_document_is_named(review, agent, tmp_path):
    related = tmp_path / "related.md"
    related.write_bytes(RUSSIAN.encode("cp1251"))
    result = review("--context", related, r1=APPROVE)
    assert "related.md is not Unicode, and was read as cp1251." in result.err
    assert RUSSIAN in agent.prompts("r1")[0]


@pytest.mark.parametrize(
    "text",
    [
        "BMC firmware\n============\n\nText.\n",
        "8BPS files\n",
        "# A\n\nIt works.\x01\n",
        "# Logs\n\n\x1b[31mred\x1b(B\x1b[m\a\n",
        '# Pages\n\nEach has <meta charset="shift_jis">.\n',
        "# Sums\n\nA+AGE-B, and ~{x~}.\n",
    ],
)
def test_ascii_that_looks_like_something_else_is_utf_8(text):
    spec = decode_spec(text.encode(), "a.md")
    assert (spec.text, spec.encoding) == (text, "utf-8")


def test_a_file_whose_bytes_would_change_is_not_written():
    # In cp932, these two bytes and 81 E0 are both "≒".
    data = JAPANESE.encode("cp932") + b"\x87\x90\n"
    with pytest.raises(InputError, match="same bytes"):
        encode_like(data, "New\n", "a.md", "cp932")


@pytest.mark.parametrize("sign", "½¼£€§°±×µ©…—’")
def test_one_sign_in_a_long_ascii_file_is_windows_1252(sign):
    text = (ROOT / "examples/payments.md").read_text().replace("§", "") + f"Refund {sign} of it.\n"
    assert decode_spec(text.encode("cp1252"), "a.md").text == text


def test_a_stray_byte_in_a_utf_8_file_stops_the_apply(review, cli, spec):
    spec.write_bytes(with_sentence(FRENCH).encode())
    review(**one_fix("waits 30 s ± 2"))
    mixed = spec.read_bytes() + b"The author\x92s note.\n"
    spec.write_bytes(mixed)
    result = cli("apply", "last")
    assert result.code == 2
    assert "was UTF-8 when it was reviewed" in result.err
    assert spec.read_bytes() == mixed


def test_an_apply_names_an_encoding_that_is_new_since_the_review(review, cli, spec):
    text = with_sentence(FRENCH)
    spec.write_bytes(text.encode())
    review(**one_fix("waits — 30 s"))
    spec.write_bytes(text.encode("cp1252"))
    assert "no longer Unicode, and was read as cp1252" in cli("apply", "last").err
    assert spec.read_bytes() == fixed(text, "waits — 30 s").encode("cp1252")


def test_a_file_with_a_few_control_characters_is_applied_to_and_restored(review, cli, spec):
    data = SPEC.encode() + b"\x01\x02\x03\x1a"
    spec.write_bytes(data)
    review(**one_fix("waits 30 s"))
    assert cli("apply", "last").code == 0
    assert cli("apply", "last", "--undo").code == 0
    assert spec.read_bytes() == data


def test_an_estimate_names_the_encoding_beside_its_answer(cli, spec):
    spec.write_bytes(with_sentence(FRENCH).encode("cp1252"))
    printed = cli("review", spec, "--estimate").out
    assert "was read as cp1252" in printed
    assert "cost nothing" in printed
