"""Sends people their links, through the operator's mail server."""

import smtplib
import ssl
from collections.abc import Iterable, Sequence
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import urlsplit

from sqlalchemy import select

from mlexam.hosting import accounts, courses
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.settings import Mail
from mlexam.hosting.tables import Member
from mlexam.records.students import Student

WANTED, SENT = "wanted", "sent"
PATIENCE = 10  # seconds for the server to answer
BATCH = 20


def email_of(student: Student) -> str:
    """A roster may give it only as a login or an id."""
    return next((text for text in (student.email, student.login, student.id) if "@" in text), "")


def address_of(member: Member) -> Address | None:
    details = member.details
    try:
        address = Address(member.name, addr_spec=email_of(details))
    except (ValueError, IndexError, HeaderParseError):
        return None
    return address if address.domain else None


def ask(db: Db, some: Sequence[Member]) -> int:
    """Have the worker send each a new link. Return how many of them have an address."""
    wanted = [one for one in some if address_of(one) and courses.is_ours(db, one)]
    with db.writing():
        for member in wanted:
            member.mail = WANTED
    return len(wanted)


def due(db: Db) -> Iterable[int]:
    return db.scalars(select(Member.course_id).where(Member.mail == WANTED).distinct())


def send(host: Host, db: Db, course: int) -> None:
    """A link is made as it is sent, so none is stored. The instructor is shown any failure."""
    waiting = select(Member).where(Member.course_id == course, Member.mail == WANTED)
    left = list(db.scalars(waiting.order_by(Member.id).limit(BATCH)))
    try:
        with _connected(host.settings.mail) as server:
            while left:
                _send_one(host, db, server, left[0])
                del left[0]
    except (OSError, UnicodeError) as error:  # which includes smtplib's own
        with db.writing():
            for member in left:
                member.mail = f"Not sent: {error}"[:300]


def _send_one(host: Host, db: Db, server: smtplib.SMTP, member: Member) -> None:
    """The link is stored only once it has gone, so a failure leaves their last one working."""
    assert host.settings.mail
    secret, message, outcome = accounts.new_secret(), EmailMessage(), SENT
    message["From"], message["To"] = host.settings.mail.sender, address_of(member)
    message["Subject"] = f"Your link to {member.course.title}"
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=urlsplit(host.url).hostname)
    message.set_content(
        f"Hello {member.name},\n\nThis link signs you in to {member.course.title}:\n\n"
        f"{host.url}{accounts.JOIN}{secret}\n\n"
        "Keep it, and do not share it: anyone who has it can work in your name.\n"
        "Any link that you had before no longer works.\n"
    )
    try:
        server.send_message(message)
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPNotSupportedError):
        outcome = "Not sent: the mail server refused this address."
    with db.writing(member):
        member.mail = outcome
        if outcome == SENT:
            accounts.new_link(member.person, secret)


def _connected(mail: Mail | None) -> smtplib.SMTP:
    if not mail:
        raise OSError("the operator has set no mail server.")
    secure = ssl.create_default_context()
    server: smtplib.SMTP
    if mail.security == "tls":
        server = smtplib.SMTP_SSL(mail.host, mail.port, timeout=PATIENCE, context=secure)
    else:
        server = smtplib.SMTP(mail.host, mail.port, timeout=PATIENCE)
    try:
        if mail.security == "starttls":
            server.starttls(context=secure)
        if mail.user:
            server.login(mail.user, mail.password)
    except BaseException:
        server.close()
        raise
    return server
