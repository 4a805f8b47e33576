"""Authenticode signatures by a fictional vendor."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from deskcheck_installers.windows.software import tools

_VALID_FOR = timedelta(days=30)
_LONG_VALID = (datetime(2020, 1, 1, tzinfo=UTC), datetime(2099, 1, 1, tzinfo=UTC))
_EXPONENT = 65537
_KNOWN_PRIMES = ((3 << 1022) + 1037, (7 << 1021) + 309)
_STUB_TEXT = b"This program cannot be run"


class Vendor:
    """A self-signed certificate for code signing alone.

    Args:
        name: The vendor's.
        trusted_at: When a machine will be made to trust it. Its key is then new, and is lost
            afterwards. Otherwise the key is one that anybody knows, so that a program is always
            signed to the same bytes: no machine may trust that one.
    """

    def __init__(self, name: str, *, trusted_at: datetime | None) -> None:
        if trusted_at:
            key = rsa.generate_private_key(_EXPONENT, key_size=2048)
            serial = x509.random_serial_number()
            self._since, until = trusted_at - timedelta(days=1), trusted_at + _VALID_FOR
        else:
            key, serial = _known_key(), 1
            self._since, until = _LONG_VALID
        subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CODE_SIGNING])
        self.certificate = (
            x509.CertificateBuilder(subject, subject, key.public_key(), serial)
            .not_valid_before(self._since)
            .not_valid_after(until)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(usage, critical=False)
            .sign(key, hashes.SHA256())
            .public_bytes(Encoding.PEM)
        )
        self.serial = f"{serial:040x}"
        self._key = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())

    def sign(self, program: bytes) -> bytes:
        """Return a program with the vendor's signature on it. No time server is asked."""
        files = {"cert": self.certificate, "key": self._key, "in": program}
        signed_at = int(self._since.timestamp())
        arguments = f"sign -certs cert -key key -h sha256 -time {signed_at} -in in -out out"
        return tools.run("osslsigncode", files, arguments.split(), "out")


def _known_key() -> rsa.RSAPrivateKey:
    p, q = _KNOWN_PRIMES
    d = pow(_EXPONENT, -1, (p - 1) * (q - 1))
    public = rsa.RSAPublicNumbers(_EXPONENT, p * q)
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
    return numbers.private_key(unsafe_skip_rsa_key_validation=True)


def tampered(program: bytes) -> bytes:
    """Change a signed part that never runs, so that size, signer and behaviour stay the same."""
    if _STUB_TEXT not in program:
        raise ValueError("the program has no DOS stub to change")
    return program.replace(_STUB_TEXT, _STUB_TEXT.upper(), 1)
