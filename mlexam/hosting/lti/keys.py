"""Our signing key, and each platform's public keys. Every server finds them in the database."""

import json
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jwt
import msgspec
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from mlexam.errors import InputError
from mlexam.hosting import logs
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import calls
from mlexam.hosting.lti.tables import KeySet, OwnKey
from mlexam.hosting.platforms import Platform
from mlexam.hosting.policy import DAY

ALGORITHM = "RS256"
PUBLISHED_FOR = 7 * DAY  # after a key is retired
SIGNED_FOR = 300  # seconds
ASK_AGAIN, REFRESH = 30, 3600  # seconds, for a key that is unknown, and for all of them
PATIENCE = 3  # seconds, since a request is waiting


class _Published(msgspec.Struct):
    keys: list[dict[str, Any]]


def rotate(db: Db) -> None:
    """Only the last key stays published, so doing this twice withdraws one that has leaked."""
    key = _new_key()
    with db.writing():
        db.execute(delete(OwnKey).where(OwnKey.retired.is_not(None)))
        db.execute(update(OwnKey).values(retired=db.now()))
        db.add(key)


def published(db: Db) -> dict[str, Any]:
    _signing_key(db)
    shown = OwnKey.retired.is_(None) | (OwnKey.retired > db.now() - PUBLISHED_FOR)
    keys = []
    for key in db.scalars(select(OwnKey).where(shown).order_by(OwnKey.id.desc())):
        public = RSAAlgorithm.to_jwk(_loaded(key.private).public_key(), as_dict=True)
        about = {"kid": key.kid, "alg": ALGORITHM, "use": "sig"}
        keys.append({name: public[name] for name in ("kty", "n", "e")} | about)
    return {"keys": keys}


def sign(db: Db, claims: Mapping[str, object]) -> str:
    """It is dated a little early, since an LMS refuses a token from its future."""
    key, now = _signing_key(db), int(db.now())
    times = {"iat": now - 5, "exp": now + SIGNED_FOR}
    return jwt.encode({**claims, **times}, _loaded(key.private), ALGORITHM, {"kid": key.kid})


def of_platform(db: Db, platform: Platform, kid: str) -> jwt.PyJWK:
    """A key that is unknown is asked for, but by all the servers only once in a while."""
    found = _stored(db, platform, kid)
    if not found and _may_ask(db, platform):
        _fetch(db, platform, PATIENCE)
        found = _stored(db, platform, kid)
    if not found:
        raise InputError("The launch is signed with an unknown key. Try again in a minute.")
    return jwt.PyJWK(found, ALGORITHM)


def due(db: Db) -> Iterable[int]:
    return db.scalars(select(KeySet.id).where(KeySet.asked <= db.now() - REFRESH))


def refresh(host: Host, db: Db, id: int) -> None:
    """So that a key which the platform has withdrawn stops working."""
    url = db.scalar(select(KeySet.url).where(KeySet.id == id))
    platform = next((one for one in host.settings.lms if one.keys_url == url), None)
    if not platform:
        with db.writing():
            db.execute(delete(KeySet).where(KeySet.id == id))
    elif _may_ask(db, platform):
        try:
            _fetch(db, platform)
        except calls.Failed as error:
            logs.log.warning("the keys at %s were not read: status %s", url, error.status)


def _signing_key(db: Db) -> OwnKey:
    """Two servers may each make a first one. Both are then published."""
    if not (key := db.scalar(select(OwnKey).order_by(OwnKey.id.desc()).limit(1))):
        key = _new_key()
        with db.writing():
            db.add(key)
    return key


def _new_key() -> OwnKey:
    private = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return OwnKey(kid=secrets.token_hex(8), private=private.decode())


@lru_cache(maxsize=4)
def _loaded(private: str) -> rsa.RSAPrivateKey:
    """We made it, so the slow check of its primes is left out."""
    key = serialization.load_pem_private_key(
        private.encode(), None, unsafe_skip_rsa_key_validation=True
    )
    assert isinstance(key, rsa.RSAPrivateKey)
    return key


def _stored(db: Db, platform: Platform, kid: str) -> dict[str, Any] | None:
    text = db.scalar(select(KeySet.keys).where(KeySet.url == platform.keys_url))
    return next((key for key in json.loads(text or "[]") if key.get("kid") == kid), None)


def _may_ask(db: Db, platform: Platform) -> bool:
    own, now = KeySet.url == platform.keys_url, db.now()
    with suppress(IntegrityError), db.writing():  # another server may be adding it
        if not db.scalar(select(KeySet.id).where(own)):
            db.add(KeySet(url=platform.keys_url, keys="[]", asked=0))
    with db.writing():
        claim = update(KeySet).where(own, KeySet.asked <= now - ASK_AGAIN).values(asked=now)
        return bool(db.scalar(claim.returning(KeySet.id)))


def _fetch(db: Db, platform: Platform, patience: float | None = None) -> None:
    keys = calls.call(platform, platform.keys_url, {}, patience=patience).read(_Published).keys
    with db.writing():
        own = KeySet.url == platform.keys_url
        db.execute(update(KeySet).where(own).values(keys=json.dumps(keys)))
