import socket
from contextlib import closing
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.servers.smtp import PASSWORD, SENDER, Smtp
from unemp.delivery.mail import Mailer, RefusedError, parse_address, parse_server
from unemp.delivery.webhook import post
from unemp.errors import DeliveryError, SettingsError

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


def send(url, to="reader@example.org", timeout=20, sender=SENDER):
    message = EmailMessage()
    message["Subject"] = "Chômage: 4.2% " + "and so on " * 12 + "to the end"
    message.set_content("Hello\n.\nworld", cte="quoted-printable")
    with closing(Mailer(parse_server(url), parse_address(sender, "from"), timeout)) as mailer:
        mailer.send(message.as_bytes(), parse_address(to, "to"), "abc123")


def test_a_message_is_addressed_and_otherwise_unchanged(smtp):
    sender = "a" * 60 + "@sender.example"
    send(smtp.url, "Zoë Reader <reader@example.org>", sender=f"Économie <{sender}>")
    (message,) = smtp.to("reader@example.org")
    assert message["To"] == "Zoë Reader <reader@example.org>"
    assert message["Message-ID"] == "<abc123@sender.example>"
    assert dict(message.raw_items())["List-Unsubscribe"] == f"<mailto:{sender}?subject=unsubscribe>"
    assert message["Subject"] == "Chômage: 4.2% " + "and so on " * 12 + "to the end"
    assert message.get_content().split() == ["Hello", ".", "world"]


@pytest.mark.parametrize(("tls", "password"), [("starttls", PASSWORD), ("smtps", "pässwörd")])
def test_a_login_goes_over_verified_tls(tls, password, tmp_path, export):
    with Smtp(tls, password, tmp_path) as server:
        with pytest.raises(DeliveryError, match="certificate that cannot be trusted"):
            send(server.url)
        assert server.logins == []
        export(server.variables)
        with pytest.raises(DeliveryError, match="refused the login"):
            send(server.url.replace("postmaster:", "postmaster:wrong"))
        with pytest.raises(DeliveryError, match="wants a login"):
            send(server.url.partition("postmaster")[0] + f"127.0.0.1:{server.port}")
        send(server.url)
        assert len(server.messages) == 1


def test_a_password_never_travels_in_clear():
    with Smtp(password=PASSWORD) as server, pytest.raises(DeliveryError, match="offers no TLS"):
        send(server.url)
    assert (server.logins, server.messages) == ([], [])


def test_a_silent_server_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"smtp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(DeliveryError, match="did not take the mail"):
            send(url, timeout=0.05)


@pytest.mark.parametrize(
    "url", ["mail.example", "http://mail.example", "smtp://u:planted/x@mail.example", "smtp://a..b"]
)
def test_a_bad_server_url_is_refused_without_being_quoted(url):
    with pytest.raises(SettingsError, match="UNEMP_SMTP_URL must be") as caught:
        parse_server(url)
    assert "planted" not in str(caught.value)


@pytest.mark.parametrize(
    "text", ["", "reader", "reader@", "a@b.org c@d.org", "a@b.org;c@d.org", "a@b.org\nBcc: c@d.org"]
)
def test_what_is_not_one_address_is_refused(text):
    with pytest.raises(SettingsError, match="is not a mail address"):
        parse_address(text, "It")


@given(st.text('ab@.<>"(),;:[]\\ \n=?é', max_size=12))
def test_any_text_is_an_address_or_a_clear_error(text):
    try:
        address = parse_address(text, "It").addr_spec
    except SettingsError:
        return
    assert "@" in address
    assert address.isprintable()


def test_a_webhook_gets_text_and_not_mentions(webhook):
    post(webhook.variables["UNEMP_WEBHOOK_URL"], "<!channel> R&D", 20)
    assert webhook.texts == ["&lt;!channel&gt; R&amp;D"]


@pytest.mark.parametrize("fault", [500, 302, "hang", "drop"])
def test_a_failed_webhook_is_named_but_its_url_is_not(webhook, fault):
    webhook.fail(fault)
    with pytest.raises(DeliveryError, match="Check UNEMP_WEBHOOK_URL") as caught:
        post(webhook.variables["UNEMP_WEBHOOK_URL"], "text", 0.1)
    assert "planted" not in str(caught.value)


@pytest.mark.parametrize(("code", "temporary"), [(451, True), (554, False)])
def test_a_message_refused_after_its_content_is_not_taken_for_sent(code, temporary):
    with Smtp() as server:
        server.after_data = code
        with pytest.raises(RefusedError, match=str(code)) as refusal:
            send(server.url)
    assert refusal.value.temporary is temporary
